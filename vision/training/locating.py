"""Finds each labelled die in its picture, where the label gives no size, and perhaps no place."""

import math
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from vision.arrays import Array
from vision.pictures import PictureError, open_picture
from vision.reader import closeups, crops, finder, shells
from vision.reader.finder import Spot
from vision.reader.networks import Networks
from vision.reader.shells import Shell
from vision.training import examples
from vision.training.saved import Saved
from vision.training.scoring import Truth

_FAINTEST_SPOT = 0.04
_PROBED_SPANS = np.geomspace(0.04, 0.6, 9)
"""As shares of the picture's shorter side."""
_NEAR = 0.3
"""In spans: how far from a die's middle its owner may tap."""
_PLAIN_FIT, _LEAST_FIT = 0.2, 1e-3
_SPAN_SPREAD = 0.25
"""Of the logarithm of the span, among dice of one kind."""
_MOST_BYSTANDERS = 3
_PLAINLY_NO_DIE = 0.02
"""Low, since a die that was left lying has no label, and the reader may all but miss it."""


@dataclass
class _Seen:
    saved: Saved
    frame: Array
    shells: list[Shell]
    inner_odds: dict[int, Array]
    """For a shell that holds one d6, the odds of its pips."""

    def fit(self, die: Truth, number: int) -> float:
        """How well the label fits that shell. The reader may be wrong about these dice, so nothing counts as 0."""
        shell, classes = self.shells[number], examples.outer_classes(die["kind"], die["outer"])
        if "center" in die and math.dist(shell.center, die["center"] * self.frame) > _NEAR * shell.span:
            return 0
        fit = (shell.presence + 0.02) * math.prod(float(shell.odds[name][n]) + 0.25 for name, n in classes.items())
        if len(die["inner"]) == 1 and number in self.inner_odds and die["inner"][0] <= 6:
            fit *= float(self.inner_odds[number][die["inner"][0] - 1]) + 0.25
        return fit * (shell.spot.odds + 0.3)

    def share(self, shell: Shell) -> float:
        return float(shell.span / self.frame.min())


def locate(networks: Networks, pictures: Sequence[Saved]) -> list[Saved]:
    """The pictures that open. Each die that was found has a `center` and a `size`."""
    with ThreadPoolExecutor(2) as pool:
        seen = [each for each in pool.map(lambda picture: _look(networks, picture), pictures) if each]
    shares = defaultdict(list)
    for each in seen:
        for die, number in _assigned(each, {}).items():
            if each.fit(each.saved.dice[die], number) > _PLAIN_FIT:
                shares[each.saved.dice[die]["kind"]].append(each.share(each.shells[number]))
    usual = {kind: median(values) for kind, values in shares.items()}
    for each in seen:
        if not any(each.fit(each.saved.dice[d], s) > _PLAIN_FIT for d, s in _assigned(each, usual).items()):
            picture = open_picture(each.saved.path)
            spots = (spot for share in usual.values() for spot in finder.sweep(picture, share))
            each.shells += [shells.glance(networks, [picture], spot) for spot in spots]
    return [_placed(each, _assigned(each, usual)) for each in seen]


def _look(networks: Networks, saved: Saved) -> _Seen | None:
    with suppress(PictureError):
        picture = open_picture(saved.path)
        frame = np.array(picture.shape[1::-1])
        spots = finder.find(networks, picture, _FAINTEST_SPOT)[: 8 + 2 * len(saved.dice)]
        if finder.may_miss_small_dice(picture, [spot.span for spot in spots[:1]]):
            spots += finder.find_small(networks, picture)
        seen = _Seen(saved, frame, [shells.glance(networks, [picture], spot) for spot in spots], {})
        for die in saved.dice:
            if "center" in die and all(seen.fit(die, number) < _PLAIN_FIT for number in range(len(seen.shells))):
                probes = (Spot(die["center"] * frame, span * frame.min(), _FAINTEST_SPOT) for span in _PROBED_SPANS)
                seen.shells += [shells.glance(networks, [picture], spot) for spot in probes]
        if sum(len(die["inner"]) == 1 and "center" not in die for die in saved.dice) > 1:
            inner = (closeups.inner_d6(networks, [picture], shell) for shell in seen.shells)
            seen.inner_odds = {number: face.odds for number, face in enumerate(inner)}
        seen.shells = [replace(shell, maps=shell.maps[:0].copy()) for shell in seen.shells]  # to spare memory
        return seen
    return None


def _assigned(seen: _Seen, usual: dict[str, float]) -> dict[int, int]:
    """The number of each die's shell. `usual` is each kind's share of the picture."""

    def fit(die: Truth, number: int) -> float:
        share = seen.share(seen.shells[number])
        oddness = math.log(share / usual.get(die["kind"], share)) / _SPAN_SPREAD
        return seen.fit(die, number) / (1 + oddness**2)

    fits = [(fit(die, s), d, s) for d, die in enumerate(seen.saved.dice) for s in range(len(seen.shells))]
    assigned: dict[int, int] = {}
    for value, die, number in sorted(fits, reverse=True):
        is_free = not any(_touch(seen.shells[number], seen.shells[other]) for other in assigned.values())
        if value > _LEAST_FIT and die not in assigned and is_free:
            assigned[die] = number
    return assigned


def _touch(one: Shell, other: Shell) -> bool:
    return math.dist(one.center, other.center) < 0.4 * max(one.span, other.span)


def _placed(seen: _Seen, assigned: dict[int, int]) -> Saved:
    def placed(die: Truth, shell: Shell) -> Truth:
        size = shell.span / crops.span_per_size(die["kind"])
        return {**die, "center": ((shell.center + 0.5) / seen.frame).tolist(), "size": size}

    dice = [placed(die, seen.shells[assigned[n]]) if n in assigned else die for n, die in enumerate(seen.saved.dice)]
    theirs = [seen.shells[number] for number in assigned.values()]
    others = [shell for shell in seen.shells if not any(_touch(shell, die) for die in theirs)]
    denied = [
        shell
        for shell in others
        if any(math.dist(shell.center, place * seen.frame) < _NEAR * shell.span for place in seen.saved.no_dice)
    ]
    # What the reader rightly passes over must stay no die. With a die unfound, any of it might be that die.
    bystanders = [shell for shell in others if shell.presence < _PLAINLY_NO_DIE] if len(assigned) == len(dice) else []
    decoys = [replace(shell.spot, center=shell.center, span=shell.span) for shell in denied]
    return replace(seen.saved, dice=dice, decoys=decoys + [shell.spot for shell in bystanders[:_MOST_BYSTANDERS]])
