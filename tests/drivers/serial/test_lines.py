from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drivers.dice import DiceError, checked, dice_text
from drivers.serial.lines import LineSplitter, plain_throw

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
