from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drivers.dice import DiceError, checked, dice_text
from drivers.serial.lines import LineSplitter, ThrowReader, plain_throw

BOOT_NOISE = [
    "ets Jun  8 2016 00:22:57",
    "rst:0x1 (POWERON_RESET),boot:0x13 (SPI_FAST_FLASH_BOOT)",
    "load:0x3fff0030,len:1184",
    "0x40078000",
    "2nd boot version : 1.7",
    "3 sensors found",
    "12:00:01 ready",
    "192.168.1.20",
    "I (31) boot: ESP-IDF v5.1",
    ">>> ",
    "\ufffd\ufffd4",
    "4\ufffd\ufffd",
    "3/\ufffd4",
]


@given(st.binary(max_size=200), st.lists(st.integers(0, 200)))
def test_lines_do_not_depend_on_how_the_bytes_are_split(data, cuts):
    splitter, edges = LineSplitter(), [0, *sorted(cuts), 200]
    pieces = [data[start:end] for start, end in pairwise(edges)]
    assert [line for piece in pieces for line in splitter.feed(piece)] == LineSplitter().feed(data)


@given(st.text() | st.text("0123456789/,: d@\0"))
def test_any_line_is_real_dice_or_noise_or_refused(line):
    try:
        throw = plain_throw(line)
    except DiceError as error:
        assert str(error)
    else:
        assert throw is None or all(map(checked, throw[1]))


@pytest.mark.parametrize("line", BOOT_NOISE)
def test_a_boards_chatter_is_passed_over(line):
    assert plain_throw(line) is None


@pytest.mark.parametrize(
    ("line", "dice"), [(" 3 / 4 ", "3/4"), ("\0\0" + "3/4 6/1", "3/4 6/1"), ("5", "5"), ("search/4", "SEARCH/4")]
)
def test_plain_lines(line, dice):
    assert dice_text(plain_throw(line)[1]) == dice


def test_the_tail_of_a_line_is_no_die():
    assert plain_throw("4", may_be_a_tail=True) is None
    assert plain_throw("4 6/1", may_be_a_tail=True) is None
    assert plain_throw("3/4", may_be_a_tail=True)


@pytest.mark.parametrize(
    ("line", "kind", "cause"),
    [("3/11", None, "no inner face 11"), ("0", None, "no outer face 0"), ("7/2", "double_d6", "rolls a double_d6")],
)
def test_impossible_values_are_refused_with_the_cause(line, kind, cause):
    with pytest.raises(DiceError, match=cause):
        plain_throw(line, kind)


def read(printed, kind=None):
    throws, doubts = [], []
    reader = ThrowReader(kind, lambda throw: throws.append(dice_text(throw[1])), doubts.append)
    for line in printed.splitlines():
        reader.feed(line)
    reader.finish()
    return throws, doubts


@pytest.mark.parametrize(
    ("printed", "kind", "throws"),
    [
        ("Dice 1: 3\nDice 2: 5\nTally\n0,0,0,0,0,0,1,0,0,0,0,\nDice 1: 6\nDice 2: 2", None, ["3 5", "6 2"]),
        ("Dice 1: 3\nDice 2: 5\nDice 1: 3\nDice 2: 5\n1,2,1,3,1,1,\n6", "double_d6", ["3/5", "3/5"]),
        ("Dice 2: 5\nDice 1: 6\nDice 2: 2\nTotal: 8", None, ["6 2"]),
        ("DIE A = 17, Die B = 4 | Sum: 21", "d20", ["d20:17 d20:4"]),
        ("dice1:2\tdice2:4\n--\nDie: 6\nDie: 6", None, ["2 4", "6", "6"]),
        ("Inner: 4\nOuter: 3\nOuter die: 6 Inner die: 1", None, ["3/4", "6/1"]),
        ("You rolled 5\nRoll: 3/4\nRoll: 2\nDice: 1 2 3", None, ["5", "3/4", "1 2 3"]),
        ("\n".join(BOOT_NOISE), None, []),
    ],
)
def test_dice_with_labels(printed, kind, throws):
    assert read(printed, kind) == (throws, [])


@pytest.mark.parametrize(
    ("printed", "cause"),
    [("Wurf = 4", "is not read as a throw"), ("Dice 1: 9", "no outer face 9"), ("Outer: 3", "one inner face")],
)
def test_a_board_that_is_not_understood_is_told_why(printed, cause):
    throws, (doubt,) = read(printed)
    assert cause in doubt and not throws


@pytest.mark.parametrize(("line", "kind"), [("d%:00", None), ("00", "d00")])
def test_a_board_may_roll_a_percentile_die(line, kind):
    assert [(die.kind, die.outer) for die in plain_throw(line, kind)[1]] == [("d00", 0)]
