"""Three ways to draw from the attack deck and the battle bag: by the companion, by a double die, and by hand."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from companion.engine import Die, Flow, Part, Refused, Split, Table, counted, pick_player, roll_one
from companion.games.zombie_merfolk.content import CARDS

THROWS = 36


class Luck(Protocol):
    deck: list[str]
    """The cards not yet drawn in this attack."""
    instruction: ClassVar[str | None]

    def cards(self, count: int, where: str) -> Flow[list[str]]: ...

    def bag(self, owners: Sequence[int], what: str) -> Flow[int]:
        """The seat that loses one of these pieces."""


def lined_up(deck: Mapping[str, int]) -> list[str]:
    return [card for card in CARDS for _ in range(deck.get(card, 0))]


def position(die: Die, things: int) -> int | None:
    """Which of a row of things a throw picks, from 0, or None if it must be thrown again (ZM-R12)."""
    number = 6 * (die.shell - 1) + die.core
    return None if number > THROWS - THROWS % things else (number - 1) % things


@dataclass
class ByCompanion:
    table: Table[Any]
    deck: list[str]
    """Already shuffled."""
    instruction: ClassVar[str | None] = None

    def cards(self, count: int, where: str) -> Flow[list[str]]:
        yield from ()
        return [self.deck.pop() for _ in range(count)]

    def bag(self, owners: Sequence[int], what: str) -> Flow[int]:
        yield from ()
        return self.table.chance.choice(owners)


@dataclass
class ByDice:
    table: Table[Any]
    seat: int | None
    deck: list[str]
    """Lined up."""
    instruction: ClassVar[str | None] = "Roll once for each card."

    def cards(self, count: int, where: str) -> Flow[list[str]]:
        drawn = []
        for number in range(1, count + 1):
            place = yield from self._roll("card", f"{where}: roll for card {number} of {count}", len(self.deck))
            drawn.append(self.deck.pop(place))
            self.table.note(f"Card {number} of {count}: {CARDS[drawn[-1]].lower()}.")
        return drawn

    def bag(self, owners: Sequence[int], what: str) -> Flow[int]:
        if len(owners) > THROWS:
            return self.table.chance.choice(owners)
        self.table.say(f"Battle bag: {what}.", "Roll to see whose is lost.")
        return owners[(yield from self._roll("bag", f"Roll for the battle bag: {what}", len(owners)))]

    def _roll(self, key: str, text: str, things: int) -> Flow[int]:
        while (place := position((yield from roll_one(self.table, self.seat, key, text)), things)) is None:
            self.table.say("That throw is left over.", "Roll again.")
        return place


@dataclass(slots=True)
class CardsDrawn(Split):
    """How many of each card came up. It also takes the cards one by one, as in ["none", "two"]."""

    def accept(self, answer: Any) -> dict[str, int]:
        if isinstance(answer, list | tuple) and all(isinstance(card, str) for card in answer):
            answer = Counter(answer)
            if answer.total() != self.most:
                raise Refused(f"This territory draws {counted(self.most, 'card')}, not {answer.total()}.")
            for part in self.parts:
                if answer[part.key] > part.most:
                    raise Refused(f'The deck has {counted(part.most, "card")} left of the kind "{part.key}".')
        return Split.accept(self, answer)


@dataclass
class ByHand:
    """The players draw from a real deck and bag, and say what came."""

    table: Table[Any]
    seat: int | None
    deck: list[str]
    instruction: ClassVar[str | None] = "Shuffle the whole deck, and draw for each territory in turn."

    def cards(self, count: int, where: str) -> Flow[list[str]]:
        parts = [Part(card, label, self.deck.count(card), icon=card) for card, label in CARDS.items()]
        text = f"{where}: draw {counted(count, 'card')}. What came up?"
        quietest = {card: self.deck[:count].count(card) for card in CARDS}
        drawn = lined_up((yield CardsDrawn(self.seat, "cards", text, False, parts, count, count, None, quietest)))
        for card in drawn:
            self.deck.remove(card)
        return drawn

    def bag(self, owners: Sequence[int], what: str) -> Flow[int]:
        self.table.say(f"Battle bag: {what}.", "Put them in the bag, and draw one.")
        return pick_player(self.table, "bag", "Whose piece came out?", sorted(set(owners)), seat=self.seat)
