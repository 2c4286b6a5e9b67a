"""False alarms and power of `stats`, at every roll and when finished: `python -m tests.benchmarks.fairness [DICE]`."""

import statistics
import sys
from random import Random

from companion.records.fairness.judging import judges_of
from companion.records.fairness.tally import DieTally, Identity, Seen, Tally
from tests.companion.records.fairness.simulated import TOO_COMMON, first_alarm, throws

ROLLS = 1200
CHI_SQUARE_5_PERCENT = 11.07


def chi_square_alarm(rolled):
    """The baseline: Pearson's test on the outer die, read after every roll from the 30th."""
    counts = [0] * 6
    for rolls, (outer, _) in enumerate(rolled, 1):
        counts[outer - 1] += 1
        if rolls >= 30 and sum((count - rolls / 6) ** 2 for count in counts) * 6 / rolls > CHI_SQUARE_5_PERCENT:
            return rolls
    return None


CASES = [
    ("even die, baseline", {}, chi_square_alarm),
    ("even die, all three tests", {}, first_alarm),
    ("both biased, dependence test", {"outer": TOO_COMMON, "inner": TOO_COMMON}, lambda r: first_alarm(r, ["pairs"])),
    ("a face at 30%", {"outer": [14] * 5 + [30]}, lambda r: first_alarm(r, ["outer"])),
    ("a face at 26.5%", {"outer": TOO_COMMON}, lambda r: first_alarm(r, ["outer"])),
    ("a face at 26.5%, 10th die", {"outer": TOO_COMMON}, lambda r: first_alarm(r, ["outer"], die_number=10)),
    ("inner copies 15%", {"copies": 0.15}, lambda r: first_alarm(r, ["pairs"])),
]


def d20(chance, rolls, spread=0.0, sticks=0.0):
    """Each face's weight is off by about `spread`. With `sticks`, it sometimes does not tumble."""
    faces = chance.choices(range(1, 21), [max(0, chance.gauss(1, spread)) for _ in range(20)], k=rolls)
    for place in range(1, rolls) if sticks else ():
        faces[place] = faces[place - 1] if chance.random() < sticks else faces[place]
    return "d20", [(face, ()) for face in faces]


def double(chance, rolls, **fault):
    return "double_d6", [(outer, (inner,)) for outer, inner in throws(chance, rolls, **fault)]


def dice_accused(dice):
    """By chi-square on the faces with no correction, by the default tests, and by those of a finished experiment."""
    tally = Tally()
    for number, (kind, rolled) in enumerate(dice):
        counts = tally.dice[identity := Identity(kind, str(number), None)] = DieTally(kind)
        for outer, inner in rolled:
            counts.add(outer, inner)
            counts.follow(Seen(identity, outer, inner, False, outer), None)
    at_any_time, tally.is_finished = judges_of(tally), True
    finished = judges_of(tally)
    found = [sum(any(v["found"] for v in die.verdicts.values()) for die in way) for way in (at_any_time, finished)]
    return sum(die.verdicts["outer"]["p_alone"] < 0.05 for die in finished), *found


EXPERIMENTS = [
    ("16 even d20, 1,000 throws each", lambda chance: [d20(chance, 1000) for _ in range(16)]),
    ("16 even d20, 100 throws each", lambda chance: [d20(chance, 100) for _ in range(16)]),
    ("16 even d20, 40 throws each", lambda chance: [d20(chance, 40) for _ in range(16)]),
    ("an even double die, 1,000 throws", lambda chance: [double(chance, 1000)]),
    ("an even double die, 60 throws", lambda chance: [double(chance, 60)]),
    ("16 d20 with faces off by 15%, 1,000 each", lambda chance: [d20(chance, 1000, 0.15) for _ in range(16)]),
    ("16 d20 with faces off by 20%, 1,000 each", lambda chance: [d20(chance, 1000, 0.2) for _ in range(16)]),
    ("a d20 that sticks on 5% of 1,000 throws", lambda chance: [d20(chance, 1000, sticks=0.05)]),
    ("inner copies 10% of 180 throws", lambda chance: [double(chance, 180, copies=0.1)]),
]


def main():
    dice = int(sys.argv[1]) if sys.argv[1:] else 400
    print("Experiments with a finding (dice accused in each): bare chi-square, default, --finished")
    for name, made in EXPERIMENTS:
        ways = zip(*(dice_accused(made(Random(seed))) for seed in range(dice)), strict=True)
        shares = (f"{statistics.mean(map(bool, way)):6.1%} ({statistics.mean(way):4.1f})" for way in ways)
        print(f"{name:42}", *shares, flush=True)
    print("Looking after every roll")
    for name, fault, watch in CASES:
        alarms = [alarm for seed in range(dice) if (alarm := watch(throws(Random(seed), ROLLS, **fault)))]
        median = f", at roll {statistics.median(alarms):.0f} in the median" if alarms else ""
        print(f"{name:32} alarm for {len(alarms)} of {dice}{median}", flush=True)


if __name__ == "__main__":
    main()
