"""Events come after the commit, in order, once, and without secrets."""

import contextlib
from collections import Counter

import pytest

from companion.engine import Chance, Die
from companion.engine.prompts import random_die
from companion.shelf import all_games
from companion.store import rolls
from companion.tracker.tracker import CannotWrite
from drivers.dice import dice_text, parse_dice
from drivers.event import RollEvent
from drivers.refusal import Refusal

GIST = ("text", "voided", "player", "score", "change", "trigger", "stage", "winners", "resumed", "revised")


class Ear:
    def __init__(self, evening):
        self.all, self._taken = [], 0
        self.listen(evening)

    def listen(self, evening):
        evening.tracker.listeners.append(lambda news: self.all.extend(event.to_json() for event in news.events))
        return evening

    def new(self):
        events, self._taken = self.all[self._taken :], len(self.all)
        return events

    def gist(self):
        """What is new, each event as a line."""
        events = [event | {"text": None} if event["type"] == "minigame" else event for event in self.new()]
        told = [[name if e[name] is True else str(e[name]) for name in GIST if e.get(name) is not None] for e in events]
        return [" ".join([event["type"], *words]) for event, words in zip(events, told, strict=True)]


@pytest.fixture
def ear(evening):
    evening.tracker.db.execute("PRAGMA synchronous=OFF")
    return Ear(evening)


def bank(evening, sixes):
    for _ in range(sixes):
        evening.throw("6")
    evening.answer("pass")


async def test_a_whole_game_from_any_source(evening, ear):
    evening.start("pig", ["Ann", "Bo"]).tap("roll", text="4")
    start, _, roll = ear.all
    assert start.items() >= {"table": "main", "game": "pig", "players": ["Ann", "Bo"]}.items()
    assert roll.items() >= {"source": "keypad", "total": 4, "dice": [{"kind": "d6", "outer": 4, "inner": []}]}.items()
    assert evening.roll(roll["roll"]).status == "applied"
    evening.answer("pass").throw("1")
    assert ear.gist() == [
        *("start", "turn Ann", "roll 4 Ann", "score Ann 4 4", "turn Bo"),
        *("roll 1 Bo", "minigame bust start", "minigame bust end", "turn Ann"),
    ]
    bank(evening, 16)
    assert ear.gist()[-2:] == ["score Ann 100 96", "finish ['Ann']"]
    assert ear.all[-1]["scores"] == [100, 0] and len({event["id"] for event in ear.all}) == len(ear.all)


async def test_rolls_that_share_a_commit_keep_their_order_and_a_failed_commit_tells_nothing(evening, ear):
    evening.start("pig", ["Ann", "Bo"])
    ear.new()

    def throw_three(then):
        with evening.tracker.changing():
            for number, face in enumerate("113"):
                evening.tracker.table("main").take(RollEvent(parse_dice(face), "tray", f"r{number}"))
            assert ear.new() == []
            evening.tracker.db.execute(then)

    with pytest.raises(CannotWrite):
        throw_three("SELECT * FROM no_such_table")
    assert ear.new() == []
    throw_three("SELECT 1")
    told = [line for line in ear.gist() if "bust" not in line]
    assert told == ["roll 1 Ann", "turn Bo", "roll 1 Bo", "turn Ann", "roll 3 Ann"]
    throw_three("SELECT 1")
    assert ear.new() == []


async def test_an_undo_tells_only_how_things_now_stand_and_a_restart_nothing(evening, ear):
    evening.start("pig", ["Ann", "Bo"]).throw("1")
    ear.new()
    evening.step("undo").step("redo")
    assert ear.gist() == ["turn Ann revised", "turn Bo revised"]
    bank(evening, 17)
    assert ear.gist()[-1] == "finish ['Bo']"
    evening = ear.listen(evening.step("undo").restarted())
    evening.step("redo")
    assert ear.gist() == ["score Bo 0 -102 revised", "turn Bo revised", "score Bo 102 102 revised"]
    ear.listen(evening.restarted()).throw("3/4")
    assert ear.gist() == ["roll 3/4"]


async def test_a_correction_that_wins_the_game_tells_the_win(evening, ear):
    misread = evening.start("pig", ["Ann", "Bo"]).throw("2")
    bank(evening, 16)
    evening.tap("correct", roll=misread.id, text="5", force=True)
    assert ear.gist()[-3:] == ["correction 5 Ann", "score Ann 101 3 revised", "finish ['Ann'] revised"]


async def test_a_roll_is_told_once_it_is_sure_and_then_only_when_it_changes(evening, ear):
    unsure, misread = (evening.throw((Die("d6", 2, sure=False),)) for _ in range(2))
    evening = ear.listen(evening.tap("void", roll=misread.id).restarted())
    assert ear.new() == []
    evening.tap("correct", roll=unsure.id, text="3").tap("correct", roll=unsure.id, text="5")
    evening.tap("void", roll=unsure.id).tap("unvoid", roll=unsure.id)
    assert ear.gist() == ["roll 3", "correction 5", "correction voided", "correction 5"]

    late = evening.start("pig", ["Ann", "Bo"]).throw("4", late=True)
    assert ear.new()[-1]["status"] == "late"
    evening.tap("use", roll=late.id).answer("pass").tap("correct", roll=late.id, text="6", force=True)
    assert ear.gist() == ["score Ann 4 4", "turn Bo", "correction 6 Ann", "score Ann 6 2 revised"]
    evening.step("undo")
    assert ear.gist() == ["correction 4 Ann", "score Ann 4 -2 revised"]


async def test_every_mini_game_that_starts_ends_once(evening, ear):
    evening.start().play_on(lambda: evening.state["minigame"])
    name, play = evening.state["minigame"], evening.match.stored.id
    assert ear.gist()[-1] == f"minigame {name} start"
    evening = ear.listen(evening.restarted())
    evening.step("undo").step("redo").tap("shelve").tap("resume", play=play)
    assert [line for line in ear.gist() if not line.startswith(("turn", "score"))] == [
        f"minigame {name} end revised",
        "start resumed",
    ]


async def test_secret_rolls_and_throws_that_stray_among_them_wait_for_the_reveal(evening, ear):
    evening.start("secret-society")
    evening.play_on(lambda: evening.match.play.together and evening.prompt.key == "word")
    ear.new()
    first = evening.throw("SEARCH/4")
    evening.tap("correct", roll=first.id, text="TRADE/4").throw("3/4")
    evening = ear.listen(evening.restarted())
    evening.throw("BOAT/2")
    assert ear.new() == []
    evening.throw("GUESS/6")
    assert ear.gist()[:4] == ["roll TRADE/4 Ann", "roll 3/4", "roll BOAT/2 Bo", "roll GUESS/6 Cy"]


def meddle(evening, chance):
    recent, do = (
        rolls.latest(evening.tracker.db, "main", 4),
        chance.choice(["undo", "redo", "correct", "void", "unvoid"]),
    )
    if do in ("undo", "redo"):
        evening.step(do)
    elif recent:
        roll = chance.choice(recent)
        text = dice_text(random_die(die.kind, chance) for die in roll.dice)
        evening.tap(do, roll=roll.id, text=text if do == "correct" else None, force=True)


@pytest.mark.parametrize("game", all_games().values(), ids=lambda game: game.id)
async def test_a_listener_always_knows_what_the_table_shows_and_no_more(evening, ear, game, seed=0, steps=100):
    evening.start(game.id, [f"Player {seat}" for seat in range(max(2, game.players[0]))])
    chance, dice, running, turn = Chance(seed), {}, Counter(), None
    scores = dict(zip(ear.all[0]["players"], (score or 0 for score in ear.all[0]["scores"]), strict=True))
    for _ in range(steps):
        if evening.match.play.waiting and chance.below(5):
            evening.move(chance)
        else:
            with contextlib.suppress(Refusal):
                meddle(evening, chance)
        state = evening.state
        shown = dict(zip(state["players"], state["scores"], strict=True))
        for event in ear.new():
            if event["type"] in ("roll", "correction"):
                assert (event["roll"] in dice) == (event["type"] == "correction")
                assert not evening.roll(event["roll"]).hidden
                assert event["roll"] not in evening.match.play.secret_rolls()
                dice[event["roll"]] = event.get("text")
            elif event["type"] == "score":
                scores[event["player"]] += event["change"]
                assert event["score"] == shown[event["player"]]
            elif event["type"] == "minigame":
                running[event["trigger"]] += 1 if event["stage"] == "start" else -1
            turn = event["player"] if event["type"] == "turn" else turn
        assert all(score in (None, scores[name]) for name, score in shown.items())
        assert state["turn"] in (None, turn)
        assert min(running.values(), default=0) >= 0
        assert running <= Counter(stage.minigame for stage in evening.match.play.table.stages)
    public = [roll for roll in rolls.latest(evening.tracker.db, "main", 10**6) if not roll.hidden]
    standing = {roll.id: dice_text(roll.dice) for roll in public if roll.status == "applied"}
    assert standing.items() <= dice.items()
    assert not any(dice.get(roll.id) for roll in public if roll.status == "voided")
