"""The tests' validity and power, and what counts. tests/benchmarks/fairness.py has the longer simulation."""

import json
import math
from itertools import product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.records.fairness import evidence
from companion.records.fairness.words import in_words
from tests.companion.records.fairness.simulated import TOO_COMMON, first_alarm, throws
from tests.companion.records.history.logbook import double, json_lines


def sheet(rolled):
    return "outer,inner\n" + "".join(f"{outer},{inner}\n" for outer, inner in rolled)


@given(st.lists(st.integers(0, 300), min_size=4, max_size=20))
def test_the_evidence_of_bias_is_a_martingale_for_an_even_die(counts):
    """This is what makes it safe to look after every roll."""
    after = [evidence.bias([n + (face == rolled) for face, n in enumerate(counts)]) for rolled in range(len(counts))]
    assert sum(math.exp(weight - evidence.bias(counts)) for weight in after) / len(counts) == pytest.approx(1)
    assert evidence.bias([0] * len(counts)) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("inner_odds", [(1 / 3, 1 / 3, 1 / 3), (0.8, 0.15, 0.05)])
def test_the_evidence_of_dependence_averages_at_most_1_for_any_independent_inner_die(inner_odds):
    outers, expectation = [0, 1, 2, 0, 0, 1], 0
    for inners in product(range(3), repeat=len(outers)):
        pairs = [[list(zip(outers, inners, strict=True)).count((o, i)) for i in range(3)] for o in range(3)]
        expectation += math.prod(inner_odds[i] for i in inners) * math.exp(evidence.dependence(pairs))
    assert 0 < expectation <= 1


@given(st.lists(st.integers(0, 200), min_size=6, max_size=6))
def test_an_interval_leaves_out_an_even_share_only_where_there_is_a_finding(counts):
    for hits in counts:
        low, high = evidence.interval(hits, sum(counts), 6, needed=5)
        assert low * sum(counts) <= hits <= high * sum(counts)
        assert low <= 1 / 6 <= high or evidence.bias(counts) >= 5


def test_constant_looking_seldom_raises_a_false_alarm():
    assert sum(first_alarm(throws(Random(seed), 150)) is not None for seed in range(40)) <= 2


@pytest.mark.parametrize(
    ("fault", "parts"),
    [
        ({}, []),
        ({"outer": TOO_COMMON}, ["outer"]),
        ({"inner": TOO_COMMON}, ["inner"]),
        ({"copies": 0.15}, ["pairs"]),
        ({"outer": [1, 1, 1, 1, 1, 6], "inner": [1, 1, 1, 1, 1, 6]}, ["outer", "inner"]),
    ],
)
def test_1200_rolls_find_the_fault_and_no_other(book, fault, parts):
    book.add(sheet(throws(Random(1), 1200, **fault)))
    stats = book.stats()
    assert (stats["rolls"], [finding["part"] for finding in stats["findings"]]) == (1200, parts)
    assert "fair" not in (json.dumps(stats) + "".join(in_words(stats))).lower()
    if not parts:
        assert stats["summary"] == "No sign of bias so far." and 1.2 < stats["dice"][0]["outer"]["could_hide"] < 1.6


def test_an_inner_die_that_shows_the_opposite_face_is_found_too(book):
    book.add(sheet((outer, 7 - inner) for outer, inner in throws(Random(2), 1200, copies=0.2)))
    (finding,) = book.stats()["findings"]
    assert "depends on the outer" in finding["text"]


def test_what_chance_did_not_choose_is_left_out(book):
    book.add(
        json_lines(
            *[{"dice": [double(6, 6)], "voided": True}, {"dice": [double(6, 6)], "simulated": True}] * 50,
            *[{"dice": [double(6, 6, sure=False)]}] * 50,
            *({"dice": [double(6, turn % 6 + 1, set_by_hand=True)]} for turn in range(60)),
            {"dice": [double(1, 2)], "reading": [double(6, 6)]},
        )
    )
    stats = book.stats()
    assert (stats["rolls"], stats["findings"]) == (61, [])
    assert stats["left_out"] == {"voided": 50, "simulated": 50, "unconfirmed": 50, "faces_set_by_hand": 60}
    assert [stats["dice"][0][part]["rolls"] for part in ("outer", "inner", "pairs")] == [1, 61, 1]


def test_dice_go_by_id_or_colour_and_lookalikes_are_marked(book):
    throw = [double(6, 6, die_id="Ruby"), double(1, 2, colour="red"), double(2, 1, colour="Red")]
    book.add(json_lines({"dice": throw, "player": "Ann"}, {"dice": [double(1, 1, colour="blue")], "player": "Bo"}))
    stats = book.stats()
    assert [(die["name"], die["rolls"], die["pooled"]) for die in stats["dice"]] == [
        ("Ruby (double die)", 1, False),
        ("Red double die", 2, True),
        ("Blue double die", 1, True),
    ]
    assert "Lookalikes were thrown together" in stats["dice"][1]["note"]
    assert [(row["name"], row["average"], row["matches"]) for row in stats["players"]] == [("Ann", 3, 1), ("Bo", 1, 1)]
    assert [die["name"] for die in book.stats(die="Ruby")["dice"]] == ["Ruby (double die)"]
