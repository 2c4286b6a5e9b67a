"""What the game awaits and what the evening has shown, as evidence about the next throw."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from vision.reading import KINDS, Reading

_NOT_AWAITED = 0.05
"""How likely a kind is that the game has not asked for, beside one that it has."""
_NEVER_SEEN = 0.1
"""How likely a kind becomes at the least, after many throws without it."""
_MEMORY = 0.97
"""What is left of each count after a throw: the dice on the table change with the game."""


@dataclass(frozen=True)
class Expected:
    kinds: tuple[str, ...] = ()
    """One entry for each die that the game awaits. Empty if anything goes."""
    stand_ins: tuple[str, ...] = ()
    """Other kinds that it would take."""
    shake: bool = False
    """It awaits a die that is picked up, shaken and put back."""
    hand: bool = False
    """It awaits more throws of a hand, so dice may be set aside."""

    def admits(self, kind: str) -> bool:
        return not self.kinds or kind in self.kinds or kind in self.stand_ins

    def is_met_by(self, count: int) -> bool:
        return bool(self.kinds) and not self.hand and count == len(self.kinds)

    def questioned(self, die: Reading) -> Reading:
        if self.admits(die.faces.kind) or not die.sure:
            return die
        return replace(die, sure=False, doubt="not the kind of die that the game awaits")


ANYTHING = Expected()


class Evening:
    def __init__(self) -> None:
        self._seen = dict.fromkeys(KINDS, 0.0)

    def note(self, thrown: Sequence[Reading]) -> None:
        sure = [die.faces.kind for die in thrown if die.sure]
        self._seen = {kind: count * _MEMORY + sure.count(kind) for kind, count in self._seen.items()}

    def priors(self, expected: Expected) -> dict[str, float]:
        most = max(self._seen.values())

        def prior(kind: str) -> float:
            if kind in expected.kinds:
                return 1
            habit = max((self._seen[kind] + 1) / (most + 1), _NEVER_SEEN)
            return habit if expected.admits(kind) else _NOT_AWAITED

        return {kind: prior(kind) for kind in KINDS}
