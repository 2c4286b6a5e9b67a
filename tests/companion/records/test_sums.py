from itertools import product

import pytest

from companion.records.sums import sums_of


def histograms(evening):
    return {sums.dice: sums for sums in sums_of(evening.tracker.db, evening.match.stored.id)}


def counts(sums):
    return {total: count for total, count in enumerate(sums.counts, sums.lowest) if count}


async def test_each_handful_has_its_own_curve_and_the_commonest_comes_first(evening):
    evening.start("free-play")
    for dice in ("d20:17 3 1", "3/4", "6 1", "6/6"):
        evening.throw(dice)
    two, mixed = histograms(evening).values()
    assert (two.dice, two.throws, counts(two)) == ("2d6", 3, {7: 2, 12: 1})
    assert two.expected == pytest.approx([3 * ways / 36 for ways in (1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1)], abs=0.001)
    totals = [sum(faces) for faces in product(range(1, 7), range(1, 7), range(1, 21))]
    assert (mixed.dice, counts(mixed)) == ("2d6 + 1d20", {21: 1})
    assert mixed.expected == pytest.approx([totals.count(total) / 720 for total in range(3, 33)], abs=0.001)


async def test_it_follows_corrections_and_leaves_out_what_is_voided_or_undone(evening):
    evening.start("free-play")
    first, second, _ = (evening.throw(dice) for dice in ("1/1", "2/2", "3/3"))
    evening.step("undo").tap("void", roll=first.id, force=True).tap("correct", roll=second.id, text="5/5")
    assert counts(histograms(evening)["2d6"]) == {10: 1}


async def test_a_throw_made_in_parts_is_one(evening):
    evening.start("harvest")
    evening.throw("3"), evening.throw("4"), evening.throw("5/6")
    assert {name: counts(sums) for name, sums in histograms(evening).items()} == {"2d6": {7: 1, 11: 1}}


async def test_a_secret_roll_stays_out(evening):
    evening.start("secret-society").play_on(lambda: evening.match.play.together)
    before = histograms(evening)
    evening.play_on(lambda: evening.match.play.secret_rolls())
    assert histograms(evening) == before
