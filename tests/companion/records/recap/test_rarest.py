from collections import Counter
from itertools import product

import pytest

from companion.records.recap.rarest import rarest
from companion.records.throws import Throw
from drivers.dice import parse_dice


def throw(dice, position=0, is_by_hand=False):
    return Throw(position, "throw", position, None, parse_dice(dice), False, is_by_hand, False)


@pytest.mark.parametrize(
    ("dice", "text"),
    [
        ("6/6", "A total of 12 on 2d6 comes up once in 36 throws."),
        ("3 3 3 3 3", "Five of a kind on 5d6 comes up once in 1,296 throws."),
        ("3 3 3 3 5", "Four or more of a kind on 5d6 comes up about once in 50 throws."),
        ("d20:20", "On a d20, 20 comes up once in 20 throws."),
        ("d20:19 6", "A total of 25 or more on 1d6 + 1d20 comes up once in 40 throws."),
        ("d%:00 d10:10", "On a d100, 100 comes up once in 100 throws."),
        ("d10:4 d%:00", "On a d100, 4 or less comes up once in 25 throws."),
        ("1/4", "A total of 5 or less on 2d6 comes up in 5 of 18 throws."),
    ],
)
def test_it_names_the_very_thing_whose_odds_it_gives(dice, text):
    assert rarest([throw(dice)]).text == text


def test_the_odds_are_those_of_counting_every_throw():
    falls = list(product(range(1, 7), repeat=4))
    totals, alike = Counter(map(sum, falls)), Counter(max(Counter(fall).values()) for fall in falls)
    for fall in {tuple(sorted(fall)) for fall in falls}:
        total, most = sum(fall), max(Counter(fall).values())
        ways = [
            sum(count for other, count in totals.items() if other >= total),
            sum(count for other, count in totals.items() if other <= total),
            sum(count for other, count in alike.items() if other >= most),
        ]
        assert rarest([throw(" ".join(map(str, fall)))]).chance == pytest.approx(min(ways) / len(falls))


def test_the_first_of_the_rarest_is_named_and_a_face_set_by_hand_is_no_chance():
    assert rarest([throw("6/6", 0, is_by_hand=True), throw("1/2", 2), throw("6/5", 1), throw("3/4", 3)]).seat == 1
    assert rarest([]) is None and rarest([throw("d%:60 d8:1")]) is None
