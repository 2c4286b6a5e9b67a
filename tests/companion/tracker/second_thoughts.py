"""A random evening in which anything may be voided, corrected, edited, removed, undone or redone, at any place.

The suite plays one short evening of each kind. For more, and longer:

    python -m tests.companion.tracker.second_thoughts --seeds 20 --steps 300
"""

import argparse
import asyncio
import contextlib
import re
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from pydantic_core import from_json, to_json

from companion.engine import Chance, Refused
from companion.engine.bots import random_input
from companion.engine.game import adapter
from companion.engine.history import at_once, replay
from companion.engine.ledger import Unanswered
from companion.engine.prompts import random_die
from companion.engine.stand_ins import STAND_INS
from companion.shelf import all_games
from companion.store import inputs, lines, rolls
from companion.tracker.match import WouldLose
from companion.tracker.taps.base import Stale
from companion.tracker.taps.facts import facts
from companion.tracker.taps.undoing import may_redo, may_undo
from drivers.dice import dice_text
from tests.companion.games.sitting import NAMES
from tests.companion.tracker.evening import TABLE, Evening

OWN_GAMES = {"free-play": {"add_rolls": True}, "pig": {}, "omens": {}}
KINDS_OF_EVENING = [
    *((game.id, False) for game in all_games().values() if game.full),
    *((game.id, True) for game in all_games().values() if game.dice_only),
    *((game, True) for game in OWN_GAMES),
    *((game, False) for game in ("five-dice", "shut-the-box")),
]
RUNNING_COUNTS = re.compile(r"^Card \d+|^The deck is whole again.$|^\w+'s turn.$")
"""What a later roll may say differently at a dice-only table. Which card it turns up, say, must stay."""
CHANGES = ["void", "void", "correct", "correct", "unvoid", "edit", "edit", "remove", "undo", "redo"]


@dataclass
class Standing:
    game: tuple
    """The state, scores, turn and open questions."""
    moves: dict
    """Each input that stands, by its id."""
    said: dict
    """What each of them said."""
    rolls: dict

    def is_back_at(self, then):
        """Rolls thrown since stay in the log, as undone."""
        assert self.game == then.game
        assert list(self.moves.items()) == list(then.moves.items()) and self.said == then.said
        assert {roll: self.rolls[roll] for roll in then.rolls} == then.rolls
        assert all(self.rolls[roll][0] != "applied" for roll in self.rolls.keys() - then.rolls.keys())


def game_of(play):
    asked = sorted((str(seat), prompt.key, prompt.text) for seat, prompt in play.waiting.items())
    table = play.table
    state = adapter(play.rules.state).dump_json(play.state)
    return state, list(play.scores()), table.result, table.active, table.turn_number, table.chance.state, asked


def standing(evening):
    """As the database has it, once it is checked that this is the game on the table and the one in the log."""
    match, db = evening.match, evening.tracker.db
    record = inputs.record_from(db, match.stored.id, 0)
    from_the_start = replay(match.play.game, match.stored.setup, record)
    assert not from_the_start.lost and game_of(from_the_start.play) == game_of(match.play)

    written = defaultdict(list)
    for line in at_once(lines.after(db, match.stored.id, 0)):
        if not line.struck:
            written[line.position].append((line.said.text, line.said.trigger or ""))
    moves, said = {}, {}
    for position, (given, (step, _)) in enumerate(zip(record.inputs, from_the_start.steps, strict=True), 1):
        assert sorted(written.pop(position, [])) == sorted((s.text, s.trigger or "") for s in step.said)
        if not given.struck_by:
            moves[given.id], said[given.id] = given, [(s.text, s.trigger) for s in step.said]
    assert not written

    log = {roll.id: (roll.status, roll.dice, roll.reading) for roll in rolls.latest(db, "main", 10**6)}
    played = [(given.roll, dice_text(given.dice)) for given in moves.values() if given.roll]
    thrown = [(roll, dice_text(dice)) for roll, (status, dice, _) in log.items() if status == "applied"]
    assert sorted(played) == sorted(thrown)
    return Standing(game_of(match.play), moves, said, log)


def runs(moves, begins):
    """For each input, the ids of its run: those from one that begins a run up to the next."""
    of, run = {}, []
    for given in moves:
        run = [] if begins(given) else run
        run.append(given.id)
        of[given.id] = run
    return of


def is_named(given, warning):
    if given.action in ("agree", "withdraw"):
        return "agreement" in warning or "change of answer" in warning
    return ("secret" if given.context.secret else dice_text(given.dice) or given.context.answer) in warning


def check_that_it_cost_only_itself(before, after, do, target, warning, *, dice_only, keeps_totals):
    entries = runs(before.moves.values(), lambda given: given.opens_entry)
    own, entry = [], []
    if target in before.moves:
        seat = before.moves[target].seat
        die = runs((given for given in before.moves.values() if given.seat == seat), lambda g: g.joins != "die")
        own = {"void": die[target], "remove": entries[target]}.get(do, [target])
        entry = entries[target] if dice_only else runs(before.moves.values(), lambda g: not g.joins)[target]
    for number, was in before.moves.items():
        now = after.moves.get(number)
        if number in own or (do == "edit" and number in entry and now):
            continue
        if now is None:
            assert is_named(was, warning), f"{was} went in silence"
            continue
        assert (now.seat, now.dice, now.choice, now.key) == (was.seat, was.dice, was.choice, was.key)
        if number in entry or is_named(was, warning) or do == "unvoid":
            continue
        said = before.said[number], after.said[number]
        if keeps_totals or (dice_only and was.action != "roll"):
            said = [[trigger for _, trigger in side if trigger] for side in said]
        elif dice_only:
            said = [[kept for text, _ in side if (kept := RUNNING_COUNTS.sub("", text))] for side in said]
        assert said[0] == said[1], f"{was} turned out differently in silence: {said}"


def a_change(evening, do, chance):
    """The tap's fields, and the id of the input that it is aimed at."""
    match, db = evening.match, evening.tracker.db
    if do in ("edit", "remove"):
        if not (entered := [fact for fact in facts(match)["facts"] if fact["answers"] or do == "remove"]):
            raise Stale
        fact = chance.choice(entered)
        if do == "remove":
            return {"entry": fact["id"]}, fact["id"]
        answer = chance.choice(fact["answers"])["id"]
        return {"answer": answer, "choices": []}, answer
    wanted = {"void": ["applied"], "unvoid": ["voided"]}.get(do, ["applied", "voided", "undone"])
    if not (logged := [roll for roll in rolls.latest(db, "main", 10**6) if roll.status in wanted]):
        raise Stale
    roll = chance.choice(logged)
    text = dice_text(random_die(die.kind, chance) for die in roll.dice) if do == "correct" else None
    placed = [given for _, given in inputs.of_roll(db, match.stored.id, roll.id) if not given.struck_by]
    return {"roll": roll.id, "text": text}, placed[0].id if placed else None


def make_change(evening, do, fields, chance, before):
    """Returns the warning that it gave, if any."""
    warning, version = "", evening.match.version
    while True:
        try:
            evening.tap(do, **fields, force=bool(warning))
            if evening.match.version == version:
                raise Stale  # An edit that gave the same answer again.
            return warning
        except Unanswered as asked:
            given = random_input(asked.prompt, chance)
            if given.action == "roll":
                raise Stale from None
            fields["choices"].append(from_json(to_json(given.choice)))
        except WouldLose as would:
            warning = "\n".join(would.losses)
            assert warning and game_of(evening.match.play) == before.game


async def play_an_evening(data, game, dice_only, seed, steps):
    chance, counts, evening = Chance(seed), Counter(), Evening(data)
    evening.tracker.db.execute("PRAGMA synchronous=OFF")
    known = all_games().get(game)
    keeps_totals = dice_only and not (known and known.full)
    lacking = [kind for kind in known.dice if kind in STAND_INS] if known and seed % 2 else []
    with patch("companion.shelf.secrets.randbits", lambda _: seed):
        names = NAMES[: max(2, known.players[0]) if known else 2 + seed % 2]
        evening.start(game, names, dice_only=dice_only, stand_ins=lacking, options=OWN_GAMES.get(game, {}))
    now, to_undo, to_redo = standing(evening), [], []

    def step(do):
        source, target = (to_undo, to_redo) if do == "undo" else (to_redo, to_undo)
        evening.step(do)
        target.append(now)
        (after := standing(evening)).is_back_at(source.pop())
        return after

    for _ in range(steps):
        do = "move" if evening.match.play.waiting and chance.below(10) < 7 else chance.choice(CHANGES)
        if do in ("undo", "redo"):
            if (may_undo if do == "undo" else may_redo)(evening.match, TABLE):
                now, counts[do] = step(do), counts[do] + 1
            continue
        with contextlib.suppress(Refused, Stale):
            if do == "move":
                evening.move(chance, rarely=("end", "complete", "points", "wiki-tiki"), like_a_bot=True)
                after = standing(evening)
            else:
                fields, target = a_change(evening, do, chance)
                warning = make_change(evening, do, fields, chance, now)
                after = standing(evening)
                came_back = "unvoid" if now.rolls.get(fields.get("roll"), [0])[0] == "voided" else do
                check_that_it_cost_only_itself(
                    now, after, came_back, target, warning, dice_only=dice_only, keeps_totals=keeps_totals
                )
                counts["warned"] += bool(warning)
            to_undo.append(now)
            now, to_redo[:], counts[do] = after, [], counts[do] + 1
            if do != "move" and chance.below(2):
                now = step("undo")
                now, counts["redo"] = step("redo"), counts["redo"] + 1

    shown, evening = evening.screen(), evening.restarted()
    evening.tracker.db.execute("PRAGMA synchronous=OFF")
    assert (evening.screen(), evening.spoken) == (shown, [])
    # All the way back, past the reveals at which Undo stops for players.
    with patch("companion.tracker.secrecy.may_take_back", lambda *_, **__: True):
        while to_undo:
            now = step("undo")
        assert not may_undo(evening.match, TABLE)
    evening.tracker.close()
    return counts


async def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--steps", type=int, default=200)
    asked = parser.parse_args()
    for game, dice_only in KINDS_OF_EVENING:
        if game not in (asked.games or [game]):
            continue
        counts, kind = Counter(), f"{game}, {'dice only' if dice_only else 'full'}"
        for seed in range(asked.first, asked.first + asked.seeds):
            with tempfile.TemporaryDirectory() as folder:
                try:
                    counts += await play_an_evening(Path(folder), game, dice_only, seed, asked.steps)
                except Exception as error:
                    error.add_note(f"In {kind}, with seed {seed}.")
                    raise
        print(f"{kind}: {', '.join(f'{count} {what}' for what, count in counts.most_common())}", flush=True)


if __name__ == "__main__":
    asyncio.run(main())
