"""False alarms and power of `stats`, looking after every roll: `python -m tests.benchmarks.fairness [DICE]`."""

import statistics
import sys
from random import Random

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


def main():
    dice = int(sys.argv[1]) if sys.argv[1:] else 400
    for name, fault, watch in CASES:
        alarms = [alarm for seed in range(dice) if (alarm := watch(throws(Random(seed), ROLLS, **fault)))]
        median = f", at roll {statistics.median(alarms):.0f} in the median" if alarms else ""
        print(f"{name:32} alarm for {len(alarms)} of {dice}{median}", flush=True)


if __name__ == "__main__":
    main()
