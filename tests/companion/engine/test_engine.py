"""The engine by itself, under a toy game."""

import itertools
from collections import Counter
from dataclasses import dataclass, field

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.engine import (
    D6,
    DOUBLE_D6,
    Chance,
    Game,
    Option,
    Part,
    Refused,
    Rules,
    Score,
    View,
    pick_one,
    pick_several,
    roll,
    roll_one,
    shake,
    split,
    together,
)
from companion.engine.history import Record, replay
from companion.engine.ledger import corrected, struck
from companion.engine.play import Input, Play, RulesFault, Runner, Setup
from companion.engine.prompts import Surplus
from companion.engine.rolling import pick_or
from companion.engine.table import Setting, Table
from drivers.dice import Die, dice_text, parse_dice


@dataclass
class Notes:
    heard: list[str] = field(default_factory=list)


def toy(turn):
    rules = Rules(
        state=Notes,
        set_up=lambda _: Notes(),
        turn=turn,
        scores=lambda *_: [Score(0)] * 2,
        see=lambda *_: None,
        draw=lambda *_: View(),
    )
    game = Game(
        id="toy",
        title="Toy",
        blurb="",
        players=(2, 2),
        minutes=(1, 1),
        dice={},
        package="",
        content=dict,
        full=rules,
        dice_only=rules,
    )
    return Play(game, Setup(("Ann", "Bo"), 7, "{}"))


def thrown(text, seat=0, roll_id=None):
    return Input(seat, "roll", dice=parse_dice(text), roll=roll_id)


def test_the_shuffle_is_splitmix64_whatever_the_python():
    chance = Chance(1234567)
    assert [chance.below(2**64) for _ in range(2)] == [6457827717110365317, 3203168211198807973]


def test_dice_come_in_several_throws_and_a_surplus_is_refused():
    def turn(table, notes):
        notes.heard.append(dice_text((yield from roll(table, 0, "k", "Roll", [DOUBLE_D6] * 3 + [D6]))))

    play = toy(turn)
    play.submit(thrown("5 1/2"))
    assert (len(play.waiting[0].thrown), play.waiting[0].wanted) == (2, "2 × double die")
    with pytest.raises(Surplus):
        play.submit(thrown("1/1 2/2 3/3"))
    with pytest.raises(Refused, match="not for 4"):
        play.submit(thrown("4"))
    play.submit(thrown("3/4 5/6"))
    assert play.state.heard == ["1/2 3/4 5/6 5"]


@pytest.mark.parametrize("beside_a_pick", [False, True])
@pytest.mark.parametrize(
    ("kinds", "throws", "heard"),
    [
        ([D6], ["3/4"], "3"),
        ([D6] * 3, ["3/4", "5/6"], "3 4 5"),
        ([D6] * 3, ["3/4 5/6"], "3 4 5"),
        ([D6, "d20", D6], ["d20:17 3/4"], "3 d20:17 4"),
        ([DOUBLE_D6, D6], ["1/2", "3/4"], "1/2 3"),
    ],
)
def test_a_double_die_is_two_plain_dice_or_the_last_one_unless_it_is_awaited(kinds, throws, heard, beside_a_pick):
    def turn(table, notes):
        throwing = roll(table, 0, "k", "Roll", kinds)
        flow = pick_or(0, "k", "Roll or hold", [Option("hold", "Hold")], throwing) if beside_a_pick else throwing
        notes.heard.append(dice_text((yield from flow)))

    play = toy(turn)
    for throw in throws:
        play.submit(thrown(throw))
    assert play.state.heard == [heard]


def test_the_referee_takes_no_double_die_for_a_plain_one():
    table = Table(Setting(("Ann",), None, {}), 0)
    table.whole_rolls = True
    with pytest.raises(Refused, match="not for 3/4"):
        Runner(table, roll_one(table, 0, "k", "Roll", D6)).accept(thrown("3/4"))


def test_a_shake_with_the_wrong_outer_face_says_what_to_set():
    play = toy(lambda table, notes: shake(0, "k", "Shake", 2))
    with pytest.raises(Refused, match="set it to 2"):
        play.submit(thrown("3/4"))


def test_secret_answers_can_be_withdrawn_until_the_reveal_and_come_in_seat_order():
    def turn(table, notes):
        answers = yield from together([1, 0], "Roll", lambda seat: roll_one(table, seat, "k", "Roll"))
        notes.heard.append(f"{list(answers)} {dice_text(answers.values())}")

    play = toy(turn)
    asked = play.asked_at(0)
    play.submit(thrown("1/1", 1, "first"))
    assert (list(play.waiting), play.secret_rolls(), play.asked_at(0)) == ([0], ["first"], asked)
    play.submit(Input(1, "withdraw"))
    play.submit(thrown("2/2", 1))
    play.submit(thrown("3/3", 0))
    assert (play.state.heard, play.secret_rolls()) == (["[0, 1] 3/3 2/2"], [])


def counting_turn(table, notes):
    die = yield from roll_one(table, 0, "k", "Roll")
    notes.heard.append(str(die))
    if die.shell == 6:
        notes.heard.append(str(1 // (yield from pick_one(0, "bonus", "Pick", [Option(0, "0"), Option(1, "1")]))))


def test_a_fault_in_the_rules_leaves_the_play_as_it_was():
    play = toy(counting_turn)
    play.submit(thrown("6/1"))
    with pytest.raises(RulesFault, match="ZeroDivision"):
        play.submit(Input(0, choice=0))
    with pytest.raises(Refused):
        play.submit(Input(0, choice=True))
    play.submit(Input(0, choice=1))
    assert (play.state.heard, play.position) == (["6/1", "1"], 2)


def test_correcting_voiding_and_undoing_replay_and_name_what_is_lost():
    play = toy(counting_turn)
    start, inputs = (
        play.snapshot,
        [thrown("1/1", 0, "a"), thrown("6/1", 0, "b"), Input(0, choice=1), thrown("2/2", 0, "c")],
    )
    record = Record(start, [play.submit(given).input for given in inputs])

    def outcome(changed):
        replayed = replay(play.game, play.setup, changed)
        return replayed.play.state.heard, len(replayed.lost)

    assert outcome(corrected(record, 0, parse_dice("4/4"), None)) == (["4/4", "6/1", "1", "2/2"], 0)
    assert outcome(corrected(record, 1, parse_dice("5/1"), None)) == (["1/1", "5/1"], 2)
    assert outcome(struck(record, [3], "void")) == (["1/1", "6/1", "1"], 0)
    assert outcome(struck(record, [0], "void")) == ([], 3)  # No later roll answers for it.
    assert outcome(Record(start, record.inputs[:2])) == (["1/1", "6/1"], 0)


ALL_THROWS = [Die(DOUBLE_D6, outer, (inner,)) for outer in range(1, 7) for inner in range(1, 7)]


def stood_in(kind, throws):
    """The die that these throws make, or None if one of them had to be thrown again."""
    table = Table(Setting(("Ann",), None, {}), 0, [kind])
    runner = Runner(table, roll_one(table, 0, "k", "Roll", kind))
    if kind == "action":
        runner.answer(0, "BOAT")
    for die in throws:
        runner.answer(0, (die,))
    return runner.outcome


@pytest.mark.parametrize(
    ("kind", "throws", "outcomes"), [("d6", 1, 6), ("action", 1, 6), ("double_d10", 2, 100), ("triple_d6", 2, 6**4)]
)
def test_a_stand_in_gives_every_outcome_equally_often(kind, throws, outcomes):
    counts = Counter(filter(None, (stood_in(kind, dice) for dice in itertools.product(ALL_THROWS, repeat=throws))))
    assert len(counts) == outcomes and len(set(counts.values())) == 1


def test_a_stand_in_sonar_has_even_numbers_and_even_bearings():
    one = ALL_THROWS[0]
    numbers = Counter(
        stood_in("sonar", [*pair, one, one, one]).inner for pair in itertools.product(ALL_THROWS, repeat=2)
    )
    pairs = (stood_in("sonar", [one, one, one, *pair]) for pair in itertools.product(ALL_THROWS, repeat=2))
    bearings = Counter(die.bearings for die in pairs if die)
    assert (len(numbers), set(numbers.values())) == (216, {6})
    assert (len(bearings), set(bearings.values())) == (64, {16})


def test_a_triple_die_serves_as_a_sonar_die_once_its_bearings_are_given():
    def turn(table, notes):
        notes.heard.append(str((yield from roll_one(table, 0, "k", "Roll", "sonar"))))

    play = toy(turn)
    for step in (thrown("5/1,2,3"), *(Input(0, choice=way) for way in ("N", "E", "SW"))):
        play.submit(step)
    assert play.state.heard == ["DOT/1@N,2@E,3@SW"]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 4)), min_size=1, max_size=6), st.integers(0, 2**32))
def test_a_prompts_random_answer_is_one_that_it_accepts(limits, seed):
    chance = Chance(seed)
    parts = [Part(str(n), "", least + room, least) for n, (least, room) in enumerate(limits)]
    total = chance.between(sum(part.least for part in parts), sum(part.most for part in parts))
    prompt = next(split(0, "k", "", parts, total=total))
    assert sum(prompt.accept(prompt.random_answer(chance)).values()) == total
    prompt = next(pick_several(0, "k", "", [Option((n, n), "") for n in range(len(limits))], least=1, most=3))
    assert 1 <= len(prompt.accept([list(value) for value in prompt.random_answer(chance)])) <= 3
