"""What a throw shows, and whether that meets a trigger's conditions."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from companion.shelf.own_games.definition import Amount, Spans, Trigger
from drivers.dice import Die, percentile_of


def within(number: int, spans: Spans) -> bool:
    return any(low <= number <= high for low, high in spans)


def showing(die: Die) -> str:
    return f"{die.outer or 'DOT'}/{','.join(map(str, sorted(die.inner)))}" if die.inner else die.faces_text


class Throw:
    def __init__(self, dice: Sequence[Die]) -> None:
        self.dice = dice
        outer = [die.outer for die in dice if isinstance(die.outer, int)]
        inner = [face for die in dice for face in die.inner]
        self.faces = tuple(sorted(outer + inner))
        self.numbers = {
            "sum": sum(self.faces),
            "outer": sum(outer),
            "inner": sum(inner),
            "highest": max(self.faces),
            "lowest": min(self.faces),
            "percentile": percentile_of(dice) or 0,
        }

    def __str__(self) -> str:
        return " ".join(map(showing, self.dice))

    def points(self, amount: Amount) -> int:
        if isinstance(amount, int):
            return amount
        return -self.numbers[amount[1:]] if amount.startswith("-") else self.numbers[amount]

    @cached_property
    def most_alike(self) -> int:
        return max(Counter(self.faces).values())

    @cached_property
    def showing(self) -> str:
        """The same for the same dice in any order."""
        return " ".join(sorted(map(showing, self.dice)))

    @cached_property
    def showing_kinds(self) -> str:
        """As `showing`, for a game of any dice in which a trigger names their kinds."""
        return " ".join(sorted(f"{die.kind}:{showing(die)}" for die in self.dice))

    def meets(self, trigger: Trigger) -> bool:
        """Only what concerns the dice: streaks and the count of rolls are the game's to keep."""
        return (
            all(within(self.numbers[name], spans) for name, spans in trigger.numbers.items())
            and (not trigger.faces or self.showing in trigger.faces or self.showing_kinds in trigger.faces)
            and (not trigger.any or any(within(face, trigger.any) for face in self.faces))
            and (not trigger.all or all(within(face, trigger.all) for face in self.faces))
            and (trigger.match is None or trigger.match == (self.most_alike == len(self.faces) > 1))
            and (not trigger.of_a_kind or self.most_alike >= trigger.of_a_kind)
            and trigger.inner_above_outer in (None, self.numbers["inner"] > self.numbers["outer"])
        )
