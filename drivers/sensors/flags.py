"""What the flags of `ble` and `serial` say about dice, carried out as soon as those dice turn up."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from drivers.refusal import Refusal
from drivers.sensors.bag import Bag, checked_label, shell_named
from drivers.text import shown


@dataclass(frozen=True)
class _Flag:
    dice: tuple[str, ...]
    apply: Callable[..., None]


class DieFlags:
    def __init__(
        self,
        bag: Bag,
        *,
        shells: Iterable[str] = (),
        names: Iterable[str] = (),
        players: Iterable[str] = (),
        pairs: Iterable[str] = (),
    ) -> None:
        self._bag = bag
        self._open: list[_Flag] = []
        for die, kind in (_two(flag, "=", "--shell DIE=d10") for flag in shells):
            self._open.append(_Flag((die,), partial(bag.set_shell, kind=shell_named(kind))))
        for die, name in (_two(flag, "=", "--name DIE=NAME") for flag in names):
            self._open.append(_Flag((die,), partial(bag.rename, name=checked_label(name, "die"))))
        for outer, inner in (_two(flag, ",", "--pair OUTER,INNER") for flag in pairs):
            self._open.append(_Flag((outer, inner), bag.pair))
        for die, player in (_two(flag, "=", "--player DIE=NAME") for flag in players):
            self._open.append(_Flag((die,), partial(bag.give, player=checked_label(player, "player"))))

    def apply(self) -> None:
        """Carry out, in order, each flag whose dice are all in the bag."""
        for flag in list(self._open):
            found = [die.id for words in flag.dice if (die := self._bag.find(words))]
            if len(found) == len(flag.dice):
                self._open.remove(flag)
                flag.apply(*found)

    def absent_partners(self) -> dict[str, str]:
        """For each die that is to be paired, the words that name a partner who has not turned up."""
        pairs = [flag.dice for flag in self._open if len(flag.dice) == 2]
        both_ways = [halves for outer, inner in pairs for halves in ((outer, inner), (inner, outer))]
        return {die.id: partner for words, partner in both_ways if (die := self._bag.find(words))}

    def missing(self) -> list[str]:
        """The words that name no die so far."""
        return sorted({words for flag in self._open for words in flag.dice if self._bag.find(words) is None})


def _two(flag: str, separator: str, form: str) -> tuple[str, str]:
    first, _, second = (part.strip() for part in flag.partition(separator))
    if not first or not second:
        raise Refusal(f"Write {form}, not {shown(flag)}. A die is named by its id, its name or a part of either.")
    return first, second
