"""What must hold of every board game. Each brings a <folder>/checks.py here: see docs/adding-a-game.md."""

import copy
import functools
import importlib
import json
import os
import re
import tomllib
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic_core import to_json

from companion.engine import BEARINGS, Chance, Option, PickOne, Refused
from companion.engine.bots import bot_input, play_out, random_input, simulate
from companion.engine.game import adapter
from companion.engine.history import Record, replay
from companion.engine.play import Input, Play, Snapshot, roll_awaited
from companion.engine.referee import decide
from companion.engine.stand_ins import STAND_INS
from companion.shelf import _folders, content_of, find_game, game_file, new_setup
from companion.shelf.groups import gives_way
from drivers.dice import dice_text
from tests.companion.games.sitting import NAMES
from tests.support import ROOT

HERE = Path(__file__).parent
pytestmark = pytest.mark.parametrize("game_id", [name for name in _folders() if not gives_way(name)])


def checks(game_id):
    return importlib.import_module(f"{__package__}.{game_id.replace('-', '_')}.checks")


def begin(game_id, seed, *, dice_only=False, **choices):
    """Seed 0 has the fewest players and the recommended rules, 1 the most; other seeds draw house rules at random."""
    game, chance = find_game(game_id), Chance(seed)
    players = game.players[seed] if seed < 2 else chance.between(*game.players)
    options = {r.id: chance.choice(list(r.choices) or [False, True]) for r in game.house_rules if seed >= 2}
    return Play(game, new_setup(game, NAMES[:players], dice_only=dice_only, options=options, seed=seed, **choices))


def steps(play, limit, chance, randomness=2):
    """Play on, one input in `randomness` at random and the rest by the bot, so that play gets far and also astray."""
    while play.waiting and play.position < limit:
        seat = chance.choice(list(play.waiting))
        at_random = chance.below(randomness) == 0
        yield play.submit(random_input(play.waiting[seat], chance) if at_random else bot_input(play, seat, chance))


def standing(play):
    prompts = [(seat, prompt.key, prompt.describe(True)) for seat, prompt in play.waiting.items()]
    return copy.deepcopy((play.state, play.table.chance.state, play.table.result, prompts))


def boards_and_cards(view):
    boards = [board for board in (view.board, *(panel.board for panel in view.panels)) if board]
    return boards, [card for panel in view.panels for card in panel.cards]


def symbols(game):
    return {symbol.get("id") for symbol in ElementTree.fromstring(game_file(game.package, "art.svg"))}


def icons_in(value):
    return set(re.findall(r'"icon":"(.*?)"', to_json(value).decode()))


def check_drawable(play, seat, art):
    """Every move that the seat is offered can be found on its screen."""
    prompt, scenes = play.waiting[seat], [stage.scene() for stage in play.table.stages[-1:] if stage.scene]
    ids = []
    for view in (play.view(seat), *scenes):
        boards, cards = boards_and_cards(view)
        ids += [thing.id for board in boards for thing in (*board.spaces, *board.tokens)] + [card.id for card in cards]
        for board in boards:
            ends = {t.space for t in board.tokens} | {end for link in board.links for end in (link.start, link.end)}
            assert ends <= {space.id for space in board.spaces}
        assert icons_in(view) <= art
    assert len(ids) == len(set(ids)), "two things on screen share an id"
    described = json.loads(json.dumps(prompt.describe(True)))
    choices = described.get("options", described.get("parts", []))
    assert icons_in(described) <= art
    assert {choice["spot"] for choice in choices} - {None} <= set(ids), prompt.key
    assert sum(choice["spot"] is None for choice in choices) <= 16, "a long list of buttons"
    assert described["text"]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("dice_only", [False, True])
def test_random_play_meets_no_dead_end_and_conserves_its_pieces(game_id, dice_only, seed):
    play = begin(game_id, seed, dice_only=dice_only)
    art = symbols(play.game)
    for step in steps(play, 600, Chance(seed), randomness=1 + seed % 2):
        assert play.waiting or play.table.result
        assert len(play.scores()) == len(play.table.seats)
        assert {said.trigger for said in step.said} <= {None, *play.game.minigames}
        for picture in filter(None, (said.picture for said in step.said)):
            marks = [mark for strip in picture.strips for mark in strip.marks]
            assert icons_in(picture) | {mark.text for mark in marks if mark.kind == "icon"} <= art
            assert {needle.bearing for needle in picture.needles} <= set(BEARINGS)
            assert marks or picture.needles
        if step.snapshot and not dice_only:
            checks(game_id).invariant(play.table, adapter(play.rules.state).validate_json(step.snapshot.state))
        if play.waiting and play.position % 5 == seed:
            check_drawable(play, next(iter(play.waiting)), art)
            play.view(None)


@pytest.mark.parametrize("dice_only", [False, True])
def test_replay_from_any_snapshot_equals_play_so_any_point_can_be_undone_to(game_id, dice_only):
    play = begin(game_id, 2, dice_only=dice_only)
    first = snapshot = play.snapshot
    inputs = []
    for step in steps(play, 250, Chance(5)):
        stored = json.loads(json.dumps(step.input.choice))
        inputs.append(Input(step.input.seat, step.input.action, stored, step.input.dice, key=step.input.key))
        if step.snapshot:
            snapshot = Snapshot(
                step.snapshot.position, step.snapshot.state, json.loads(json.dumps(step.snapshot.table))
            )
        again = replay(play.game, play.setup, Record(snapshot, inputs[snapshot.position :]))
        assert not again.lost, again.cause
        assert standing(again.play) == standing(play)
    assert standing(replay(play.game, play.setup, Record(first, inputs)).play) == standing(play)


def public_face(play, seat):
    prompts = [prompt.describe(s == seat) for s, prompt in play.waiting.items() if s == seat or not prompt.secret]
    said = [said for said in play.first_step.said if said.to in (None, seat)]
    return play.sight(seat), play.view(seat), play.scores(), prompts, said


def test_what_a_seat_may_not_know_changes_nothing_that_it_is_shown(game_id):
    play, chance, changed = begin(game_id, 1), Chance(9), 0
    shape = adapter(play.rules.state)
    for step in steps(play, 400, chance):
        if play.table.result:
            break
        seat, true_state = chance.choice([None, *play.table.seats]), play.state
        seen = copy.deepcopy((play.sight(seat), play.scores()))
        play.state = copy.deepcopy(true_state)
        checks(game_id).scramble_secrets(play.table, play.state, seat, chance)
        changed += play.state != true_state
        assert (play.sight(seat), play.scores()) == seen
        play.state = true_state
        if step.snapshot:
            other = shape.validate_json(step.snapshot.state)
            checks(game_id).scramble_secrets(play.table, other, seat, chance)
            twins = [step.snapshot, Snapshot(step.snapshot.position, shape.dump_json(other), step.snapshot.table)]
            true, scrambled = (Play(play.game, play.setup, snapshot) for snapshot in twins)
            if not true.table.result and not getattr(checks(game_id), "TURN_OPENS_WITH_A_REVEAL", False):
                assert public_face(true, seat) == public_face(scrambled, seat)
    assert changed, "the check scrambles nothing"


def test_the_public_history_names_no_secret(game_id):
    play = begin(game_id, 1)
    unsayable = checks(game_id).unsayable
    before = unsayable(play.table, play.state)
    for step in steps(play, 600, Chance(3), randomness=4):
        after = unsayable(play.table, play.state)
        public = [f"{said.text} {said.then}" for said in step.said if said.to is None]
        public += [json.dumps(p.describe(False), ensure_ascii=False) for p in play.waiting.values() if not p.secret]
        if not play.table.result:
            assert not [word for word in before & after if any(word in line for line in public)], public
        before = after


def test_bots_finish_at_every_player_count(game_id):
    game = find_game(game_id)
    for players in range(game.players[0], game.players[1] + 1):
        assert simulate(game, new_setup(game, NAMES[:players], seed=players), games=2).finished == 2


def test_a_bot_beats_a_random_player(game_id):
    game, games = find_game(game_id), 8
    setup = new_setup(game, NAMES[: game.players[0]], seed=4)
    tally = simulate(game, setup, games, at_random=[0])
    assert tally.finished == games
    assert tally.wins[0] <= 1 + (game.players[0] == 2)


def test_one_double_d6_is_enough(game_id):
    game = find_game(game_id)
    play, chance = begin(game_id, 0, stand_ins=[kind for kind in game.dice if kind in STAND_INS]), Chance(0)
    while play.waiting:
        seat, prompt = next(iter(play.waiting.items()))
        given = bot_input(play, seat, chance)
        if given.action == "roll" and not roll_awaited(prompt).by_companion:
            given.dice = given.dice[:1]
            assert given.dice[0].kind == "double_d6"
        play.submit(given)
    assert play.table.result


def test_dice_only_reaches_an_end_with_one_double_d6(game_id):
    game = find_game(game_id)
    play = begin(game_id, 0, dice_only=True, stand_ins=[kind for kind in game.dice if kind in STAND_INS])
    play_out(play, Chance(0), at_random=[None, *play.table.seats], limit=20_000)
    assert play.table.result


def transcript(game_id):
    play, chance = begin(game_id, 0), Chance(0)
    lines = [f"    {said.text}" for said in play.first_step.said]
    while play.waiting and play.position < 60:
        seat, prompt = next(iter(play.waiting.items()))
        step = play.submit(bot_input(play, seat, chance))
        options = prompt.options if isinstance(prompt, PickOne) else [Option(step.input.choice, "")]
        label = next((option.label for option in options if option.value == step.input.choice), "")
        answer = dice_text(step.input.dice) or f"{label} {json.dumps(step.input.choice)}".strip()
        lines += [f"{'Table' if seat is None else NAMES[seat]} | {prompt.text} | {answer}"]
        lines += [f"    {said.text} {said.then or ''}".rstrip() for said in step.said]
    play_out(play, chance)
    totals = [score.total for score in play.scores()]
    return "\n".join([*lines, f"… after {play.position} inputs: {play.table.result}, scores {totals}", ""])


def test_play_matches_the_committed_transcript(game_id):
    path = HERE / game_id.replace("-", "_") / "transcript.txt"
    if os.environ.get("DOUBLEDICE_REWRITE_TRANSCRIPTS"):
        path.write_text(transcript(game_id), encoding="utf-8")
    assert transcript(game_id) == path.read_text(encoding="utf-8")


def test_every_rule_has_a_test_that_names_it(game_id):
    folder = HERE / game_id.replace("-", "_")
    sources = "".join(path.read_text(encoding="utf-8") for path in folder.glob("test_*.py"))
    names = "_".join(re.findall(r"^def test(_\w+)", sources, re.MULTILINE)) + "_"
    assert [rule for rule in rule_ids(game_id) if f"_{rule.replace('-', '_')}_" not in names] == []


def rule_ids(game_id):
    return re.findall(
        r"^- \*\*([A-Z]{2}(?:-R)?\d+)\*\* ", game_file(find_game(game_id).package, "rules.md"), re.MULTILINE
    )


@functools.cache
def citations():
    """Whatever looks like a rule's id, with where it stands. In a test's name, AQ-R8 is written AQ_R8."""
    patterns = ("companion/**/*.py", "companion/games/*/*.[tm]*", "docs/*.md", "tests/**/*.py")
    return {
        (cited.replace("_", "-"), str(path.relative_to(ROOT)))
        for pattern in patterns
        for path in ROOT.glob(pattern)
        for cited in re.findall(r"(?<![^\W_])[A-Z]{2}(?:[-_]R)?\d+(?![^\W_])", path.read_text(encoding="utf-8"))
    }


def test_every_rule_that_is_cited_is_in_the_games_list_once(game_id):
    listed = rule_ids(game_id)
    assert len(set(listed)) == len(listed)
    cited = {(rule, path) for rule, path in citations() if rule[:2] == listed[0][:2]}
    assert cited and [(rule, path) for rule, path in cited if rule not in listed] == []


def referee_cases(game_id):
    lines = (HERE / game_id.replace("-", "_") / "cases.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def test_the_referee_answers_its_cases(game_id):
    game, cases = find_game(game_id), referee_cases(game_id)
    assert {case["minigame"] for case in cases} == set(game.minigames)
    for case in cases:
        result = decide(game, content_of(game.package), case["minigame"], case)
        assert json.dumps(result, sort_keys=True) == json.dumps(case["result"], sort_keys=True), case


ODD_VALUES = st.sampled_from(
    [None, True, -1, 0, 1, 2, 7, 10**9, 1.5, "", "x", "9/9", "3/4", [], [0], [[0]], {}, {"x": 1}]
)


@settings(max_examples=150)
@given(data=st.data())
def test_the_referee_answers_or_refuses_a_mangled_case_and_never_crashes(game_id, data):
    game = find_game(game_id)
    case = data.draw(st.sampled_from(referee_cases(game_id)))
    holder, key = case, data.draw(st.sampled_from(["setup", "inputs"]))
    while isinstance(inner := holder[key], dict | list) and inner and data.draw(st.integers(0, 5)):
        holder, key = inner, data.draw(st.sampled_from(list(inner) if isinstance(inner, dict) else range(len(inner))))
    holder[key] = copy.deepcopy(data.draw(ODD_VALUES))
    try:
        assert json.dumps(decide(game, content_of(game.package), case["minigame"], case)).startswith("{")
    except Refused as refusal:
        assert str(refusal)


def test_it_has_a_guide_art_and_a_kit_to_print(game_id):
    game = find_game(game_id)
    guide = tomllib.loads(game_file(game.package, "guide.toml"))
    assert guide["credit"] and guide["dice"] and guide["rulings"]
    assert all(section["title"] and isinstance(section["text"], list) for section in guide["sections"])
    assert {"cover", *game.minigames} <= symbols(game)
    sheets = game.printables(begin(game_id, 0).table.content)
    assert sheets and all(sheet.board or sheet.cards or sheet.counters for sheet in sheets)
    assert icons_in(sheets) <= symbols(game)
