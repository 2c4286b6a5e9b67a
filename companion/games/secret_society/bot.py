"""A schemer who searches, then robs, then unmasks whoever looks close; and who can see a line of four coming."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from companion.engine import Chance, PickOne, Prompt, Setting
from companion.games.secret_society.collecting import NOTHING
from companion.games.secret_society.content import COPIES, Content
from companion.games.secret_society.guessing import CANNOT_TELL
from companion.games.secret_society.state import Sight, suspects
from companion.games.secret_society.tower import SIZE, Cell, Square, Tower, lines_through, makes_four, threes

SURE_ENOUGH = 0.6
# A visit's worth, where a needed part that is known to lie there is 1.
RIVAL_HOLDS_IT, UNSEARCHED, PART_TO_TRADE = 0.6, 0.5, 0.4
CLUE = 4  # how much likelier a card is for each of its parts in hand
OPEN_LINE, POINT_DENIED = 0.3, 0.8  # in points of its own, which are certain


def bot(setting: Setting[Content], sight: Sight, prompt: Prompt, chance: Chance) -> Any:
    assert sight.seat is not None
    if sight.tower and prompt.key == "square":
        return _square(sight.tower, sight.seat, chance)
    mind = _Mind(setting.content, sight, sight.seat, chance)
    offered = [option.value for option in prompt.options] if isinstance(prompt, PickOne) else []
    match prompt.key:
        case "start":
            return chance.choice([n for n in offered if all(m.location != n for m in sight.members)])
        case "word":
            return mind.word()
        case "take":
            wanted = [part for part in offered if part in mind.missing]
            return wanted[0] if wanted else NOTHING if mind.spare else offered[0]
        case "put back" | "give":
            return next((part for part in offered if part in mind.spare), offered[-1])
        case "trade":
            return next((deal for deal in chance.shuffled(offered) if deal[1] in mind.missing), offered[-1])
        case "consent":
            _, lost, gained = offered[0]
            return offered[0 if lost in mind.spare or gained in mind.missing or chance.below(4) == 0 else 1]
        case "guess":
            return mind.guess(offered)
        case "question":
            return min(offered[:-1], key=lambda question: mind.lopsidedness(*question))
        case "name":
            odds = mind.odds(offered[0][0])
            return max(offered, key=lambda naming: odds.get(naming[1], 0))
        case "answer":
            return CANNOT_TELL  # A bot understands only the stock questions.
    return None


@dataclass
class _Mind:
    content: Content
    sight: Sight
    seat: int
    chance: Chance

    def __post_init__(self) -> None:
        card = self.sight.card or 0  # A hint for all to see is not shown the card.
        self.me, celebrity = self.sight.members[self.seat], self.content.cast[card]
        self.missing = celebrity.missing(self.me.parts)
        self.spare = [part for part in self.me.parts if self.me.parts.count(part) > (part in celebrity.parts)]
        rivals = [seat for seat, m in enumerate(self.sight.members) if seat != self.seat and not m.qualified]
        self.rivals = self.chance.shuffled(rivals)  # Or the first seat would be picked on.

    def word(self) -> str:
        here, members = self.me.location, self.sight.members
        assert here is not None
        threat = self._threat()
        if self.me.qualified:
            return "GUESS"
        if threat is not None and len(self.missing) > 1 and self.chance.below(3) == 0:
            return "GUESS"
        worth = {location: self._search_worth(location) for location in range(len(self.content.locations))}
        holders = [m.location for m in members if m is not self.me and set(m.parts) & set(self.missing)]
        if self.spare and here in holders and worth[here] < 1:
            return "TRADE"
        if worth[here] > 0:
            return "SEARCH"
        for location in holders if self.spare else ():
            assert location is not None
            worth[location] = max(worth[location], RIVAL_HOLDS_IT)
        journeys = self.content.journeys[here]
        goal = max(worth, key=lambda n: worth[n] / (len(journeys[n]) + 1) * self.chance.between(4, 6))
        # Two who chase each other would swap places for ever, unless one of them sometimes waits.
        if not worth[goal] or not journeys[goal] or (goal in holders and self.chance.below(5) == 0):
            return "GUESS"
        return journeys[goal][0]

    def _search_worth(self, location: int) -> float:
        if not self.sight.stocks[location]:
            return 0
        if set(self.sight.found.get(location, ())) & set(self.missing):
            return 1
        held = [part for member in self.sight.members for part in member.parts]
        placed = held + [part for parts in self.sight.found.values() for part in parts]
        if location not in self.sight.found and any(placed.count(part) < COPIES for part in self.missing):
            return UNSEARCHED
        needs_a_part_to_trade = not self.spare and any(part in held for part in self.missing)
        return PART_TO_TRADE if needs_a_part_to_trade else 0

    def odds(self, rival: int) -> dict[int, float]:
        """People mostly pick up what they need, so each part in hand points to the cards that list it."""
        held = set(self.sight.members[rival].parts)
        cards = suspects(self.content, self.sight, rival)
        weights = {card: CLUE ** len(held.intersection(self.content.cast[card].parts)) for card in cards}
        return {card: weight / sum(weights.values()) for card, weight in weights.items()}

    def _threat(self) -> int | None:
        """A rival who may be one part short."""
        for rival in self.rivals:
            held = self.sight.members[rival].parts
            if any(len(self.content.cast[c].missing(held)) <= 1 for c in suspects(self.content, self.sight, rival)):
                return rival
        return None

    def guess(self, offered: Sequence[tuple[str, int]]) -> tuple[str, int]:
        threat = self._threat()
        if threat is not None and max(self.odds(threat).values()) >= SURE_ENOUGH:
            return "name", threat
        questions = [choice for choice in self.chance.shuffled(offered) if choice[0] == "ask"]
        return max(questions, key=lambda choice: (choice[1] == threat, len(self.odds(choice[1]))), default=offered[-1])

    def lopsidedness(self, rival: int, trait: str) -> float:
        return abs(
            0.5 - sum(odds for card, odds in self.odds(rival).items() if trait in self.content.cast[card].traits)
        )


def _square(tower: Tower, seat: int, chance: Chance) -> Square:
    own, dice = tower.owned(seat), tower.dice()
    others = [tower.owned(rival) for rival in tower.points if rival != seat]

    def merit(cell: Cell) -> tuple[float, ...]:
        x, y, z = cell
        blocks = any(makes_four(theirs, cell) for theirs in others)
        opens_a_four = z + 1 < SIZE and any(makes_four(theirs, (x, y, z + 1)) for theirs in others)
        denied = sum(sum(threes(theirs, cell, 3)) for theirs in others)
        open_lines = [line for line in lines_through(cell, SIZE) if all(c in own or c not in dice for c in line)]
        promise = sum(OPEN_LINE + sum(c in own for c in line) for line in open_lines)
        points = sum(threes(own, cell, tower.in_hand or 0))
        worth = points + POINT_DENIED * denied + promise + chance.below(10) / 10
        return makes_four(own, cell), blocks, not opens_a_four, worth

    return max(tower.landings(), key=merit)[:2]
