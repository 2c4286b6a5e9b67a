"""What the dice of one throw are worth."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from typing import Any

from companion.engine import Die, Luck, Setting

Faces = tuple[int, ...]
"""From low to high."""

DICE = 6


@dataclass(frozen=True)
class Scoring:
    """What content.toml holds."""

    one: int
    five: int
    three_ones: int
    triple: int
    """Times the face."""
    more_alike: tuple[int, int, int]
    """Four, five and six alike."""
    straight: int
    three_pairs: int
    four_and_a_pair: int
    two_triples: int
    doubling: bool = False
    """Each die beyond three alike doubles their worth, in place of `more_alike`."""


def scoring_of(setting: Setting[Scoring]) -> Scoring:
    """The printed table, as the house rules change it."""
    options: Mapping[str, Any] = setting.options
    scoring = replace(setting.content, doubling=options["doubling"])
    if options["big_ones"]:
        scoring = replace(scoring, three_ones=10 * scoring.one)
    if options["no_sets_of_six"]:
        scoring = replace(scoring, straight=0, three_pairs=0, four_and_a_pair=0, two_triples=0)
    return scoring


def set_of_six(scoring: Scoring, faces: Faces) -> tuple[str, int]:
    """The name and worth of six dice that score together. Other dice are worth 0."""
    shapes: dict[Faces, tuple[str, int]] = {
        (1, 1, 1, 1, 1, 1): ("A straight", scoring.straight),
        (2, 2, 2): ("Three pairs", scoring.three_pairs),
        (2, 4): ("Four alike and a pair", scoring.four_and_a_pair),
        (3, 3): ("Two triples", scoring.two_triples),
    }
    return shapes.get(tuple(sorted(Counter(faces).values())), ("", 0))


def _alike(scoring: Scoring, face: int, count: int) -> int:
    """Dice of one face at their best reading, if each of them scores."""
    single = {1: scoring.one, 5: scoring.five}.get(face, 0)
    if count < 3:
        return count * single
    triple = scoring.three_ones if face == 1 else scoring.triple * face
    together = triple << (count - 3) if scoring.doubling else (triple, *scoring.more_alike)[count - 3]
    with_a_single = _alike(scoring, face, count - 1) + single if single else 0
    return max(together, with_a_single, 2 * triple if count == DICE else 0)


@cache
def worth(scoring: Scoring, kept: Faces) -> int:
    """Their best reading, or 0 unless every one of them scores."""
    parts = [_alike(scoring, face, count) for face, count in Counter(kept).items()]
    return max(sum(parts) if all(parts) else 0, set_of_six(scoring, kept)[1])


@cache
def best_keeps(scoring: Scoring, throw: Faces) -> tuple[Faces, ...]:
    """For each number of dice that may be set aside, those worth most. There are none in a farkle."""
    keeps = (
        max(combinations(throw, count), key=lambda kept: worth(scoring, kept)) for count in range(1, len(throw) + 1)
    )
    return tuple(kept for kept in keeps if worth(scoring, kept))


def best_worth(scoring: Scoring, throw: Faces) -> int:
    return max((worth(scoring, kept) for kept in best_keeps(scoring, throw)), default=0)


def objection(scoring: Scoring, kept: Faces) -> str | None:
    if worth(scoring, kept):
        return None
    face, count = next((face, count) for face, count in Counter(kept).items() if not _alike(scoring, face, count))
    idle = f"A {face} does" if count == 1 else f"Two {face}s do"
    return f"{idle} not score. Set aside only 1s, 5s and three or more alike, all from one throw."


def left_to_throw(throw: Faces, kept: Faces) -> int:
    return len(throw) - len(kept) or DICE


def luck(setting: Setting[Scoring]) -> Luck:
    scoring = scoring_of(setting)

    def points(dice: Sequence[Die]) -> int:
        return best_worth(scoring, tuple(sorted(die.shell for die in dice)))

    return Luck("a throw that scores well", of_throw={"throw": points, "hand": points}, plain=DICE)
