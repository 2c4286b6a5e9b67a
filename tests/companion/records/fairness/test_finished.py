"""The fixed-sample tests, against SciPy and a published experiment, and the logs that could mislead any test."""

from collections import Counter
from itertools import permutations, product
from random import Random
from statistics import mean, pvariance

import pytest
from scipy import stats

from companion.records.fairness import fixed
from companion.records.fairness.cells import cells_of
from companion.records.fairness.words import in_words
from companion.store.rolls import COUNTS
from tests.companion.records.fairness.simulated import throws
from tests.companion.records.history.logbook import Logbook, double, json_lines
from tests.companion.tracker.evening import Evening

LABBY = [53222, 52118, 52465, 52338, 52244, 53285]
"""Zacariah Labby, "Weldon's Dice, Automated" (2009), as statistics courses reprint it: 26,306 throws of 12 dice."""


def plain(kind, faces, die_id=None, **more):
    return json_lines(*({"dice": [{"kind": kind, "outer": face, "die_id": die_id}], **more} for face in faces))


def thrown(seed, count, sides=6, weights=None):
    return Random(seed).choices(range(1, sides + 1), weights, k=count)


def kinds_found(report):
    return [(finding["type"], finding["part"]) for finding in report["findings"]]


def test_the_chi_square_distribution_is_scipys():
    for statistic, df in product((0, 0.3, 4, 11.07, 90, 1200), (1, 2, 5, 19, 25, 81, 99, 300)):
        assert fixed.chi_square_tail(statistic, df) == pytest.approx(stats.chi2.sf(statistic, df), rel=1e-9, abs=0)


def test_labbys_dice_give_the_published_figure():
    test = fixed.faces(LABBY, [1 / 6] * 6)
    assert (test.statistic, test.df) == (pytest.approx(24.73, abs=0.02), 5)
    assert test.p == pytest.approx(stats.chisquare(LABBY).pvalue) and test.p < 0.0002


def test_a_double_dies_figures_are_scipys(book):
    rolled = throws(Random(3), 1000, outer=[1, 1, 1, 1, 1, 1.4])
    book.add(json_lines(*({"dice": [double(*pair)]} for pair in rolled)))
    report = book.stats(finished=True)
    (die,) = report["dice"]
    table = stats.contingency.crosstab(*zip(*rolled, strict=True)).count
    theirs = stats.chisquare(table.sum(1)), stats.chisquare(table.sum(0)), stats.chi2_contingency(table)
    for part, df, test in zip(("outer", "inner", "pairs"), (5, 5, 25), theirs, strict=True):
        ours = [die[part][name] for name in ("statistic", "df", "p_alone")]
        assert ours == pytest.approx([test.statistic, df, test.pvalue], rel=1e-4)
    six = die["outer"]["faces"][5]
    wilson = stats.binomtest(six["count"], 1000).proportion_ci(1 - 0.05 / 6, "wilsoncc")
    assert (six["low"], six["high"]) == pytest.approx(wilson, abs=1e-5)
    assert die["outer"]["size"]["low"] > 1 and kinds_found(report) == [("bias", "outer")]
    assert f"Chi-square {theirs[0].statistic:.2f}, 5 df" in "".join(in_words(report))


def test_the_runs_and_the_matches_have_the_mean_and_variance_of_every_shuffle(monkeypatch):
    monkeypatch.setattr(fixed, "LEAST_FOR_NORMAL", 0)
    outer, inner = (1, 1, 1, 2, 2, 3, 3), (1, 1, 1, 1, 2, 3, 3)

    def chi_square(count):
        every = [count(shuffle) for shuffle in permutations(inner)]
        return (abs(count(inner) - mean(every)) - 0.5) ** 2 / pvariance(every)

    table = stats.contingency.crosstab(outer, inner).count.tolist()
    assert fixed.order(inner)[0].statistic == pytest.approx(chi_square(lambda f: sum(map(int.__eq__, f, f[1:]))))
    assert fixed.pairs(table)[1].statistic == pytest.approx(chi_square(lambda f: sum(map(int.__eq__, f, outer))))


def test_too_few_rolls_are_said_to_be_and_get_the_exact_p(book):
    every = [sum(count**2 for count in Counter(faces).values()) for faces in product(range(4), repeat=6)]
    few = fixed.faces([5, 1, 0, 0], [1 / 4] * 4)
    assert (few.p, few.rolls_needed) == (pytest.approx(mean(squares >= 26 for squares in every), abs=0.004), 20)
    assert fixed.pairs([[4, 0], [0, 4]])[0].p == pytest.approx(stats.fisher_exact([[4, 0], [0, 4]]).pvalue, abs=0.01)
    book.add(json_lines({"dice": [double(3, 4)]}) + plain("d20", [20, 3, 20]))
    report = book.stats(finished=True)
    assert report["findings"] == [] and "too few rolls" in report["dice"][1]["outer"]["figures"]


def test_holms_correction():
    assert fixed.corrected([(0.04, 1), (0.01, 1), (0.03, 1), (0.5, 1)]) == pytest.approx([0.09, 0.04, 0.09, 0.5])
    assert fixed.corrected([(0.01, 1), (0.004, 0.1)]) == pytest.approx([0.011, 0.011])


def test_a_bias_that_one_die_would_show_is_weighed_against_the_number_of_dice(book):
    odd = [1] * 132 + [2, 3, 4, 5, 6] * 92
    book.add(
        "".join(plain("d6", faces, f"die {n}", source=COUNTS) for n, faces in enumerate([odd, *[range(1, 7)] * 15]))
    )
    assert (kinds_found(book.stats(finished=True, die="die 0")), book.stats(finished=True)["findings"]) == (
        [("bias", "outer")],
        [],
    )


@pytest.mark.parametrize("finished", [False, True])
def test_sums_are_held_to_their_own_distribution_and_a_sets_dice_stay_apart(book, finished):
    assert cells_of("2d6").chances == pytest.approx([ways / 36 for ways in (1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1)])
    book.add(
        plain("2d6", map(sum, throws(Random(1), 600)), "amber", player="Ann")
        + plain("2d6", [face + 1 for face in thrown(1, 300, 11)], "flat")
        + plain("12d6", [sum(thrown(seed, 12)) for seed in range(300)], "amber", player="Ann")
        + plain("d00", [10 * face - 10 for face in thrown(2, 200, 10)], "amber", player="Ann")
    )
    report = book.stats(finished=finished)
    assert [finding["die"] for finding in report["findings"]] == ["flat (sum of 2d6)"]
    assert [die["outer"]["faces"][0]["label"] for die in report["dice"]] == ["2", "2", "≤27", "00"]
    assert abs(report["players"][0]["z"]) < 2.5


def test_only_an_order_that_the_die_made_is_tested(book):
    faces = thrown(1, 400)
    book.add(
        plain("d6", sorted(faces), "counted", source=COUNTS) + plain("d6", sorted(faces), "counted", source=COUNTS)
    )
    book.add(plain("d6", sorted(thrown(2, 400)), "sorted"))
    book.add(plain("d6", thrown(3, 400), "even"))
    book.add(plain("d6", [face for n, face in enumerate(thrown(5, 400)) for _ in range(1 + (n % 5 == 0))], "sticks"))
    report = book.stats(finished=True)
    assert [die["outer"]["order"] and die["outer"]["order"]["found"] for die in report["dice"]] == [
        None,
        None,
        False,
        True,
    ]
    assert (kinds_found(report), book.stats()["findings"]) == ([("order", "outer")], [])


def test_copying_is_found_by_the_matches_before_the_table_shows_it(book):
    book.add(json_lines(*({"dice": [double(*pair)]} for pair in throws(Random(2), 180, copies=0.12))))
    report = book.stats(finished=True)
    assert not report["dice"][0]["pairs"]["found"] and "follows the outer" in report["findings"][0]["text"]


@pytest.mark.parametrize("form", ["jsonl", "csv"])
async def test_undone_and_dismissed_rolls_do_not_count_here_or_in_a_copy(book, tmp_path, form):
    evening = Evening(book.data).start("pig")
    for dice in ("4", "5"):
        evening.throw(dice)
    evening.tap("undo").tap("dismiss", roll=evening.throw("d20:6").id)
    copy = Logbook(tmp_path / "copy")
    copy.add(book.export(form))
    for report in (book.stats(), copy.stats()):
        assert (report["rolls"], report["left_out"]["undone"], report["left_out"]["dismissed"]) == (1, 1, 1)
