"""The shark and the octopus (AQ10 to AQ13), for the full game, dice only and the referee."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass

from companion.engine import Card, Flow, Option, Panel, Table, View, pick_one, pick_player
from companion.games.antiquarium.content import CLASSES, ChipClass, Content


@dataclass(frozen=True)
class Held:
    kind: ChipClass
    name: str
    spot: str | None = None


@dataclass
class Encounter:
    table: Table[Content]
    hazard: str
    explorer: int
    opponent: int
    ask_all: bool = False
    """Ask even where only one answer is legal, as the referee does."""
    face_down: int = 0
    """How many chips lie before the opponent now."""

    def on_stage(self, empty_handed: bool) -> AbstractContextManager[None]:
        name, other = self.table.names[self.explorer], self.table.names[self.opponent]
        if self.hazard == "shark":
            text, then = f"Shark! It circles {name}.", f"{name}, offer a chip face down. {other} guesses what it is."
        else:
            text, then = f"Octopus! It grabs at {name}.", f"{other}, draw one of {name}'s chips without looking."
        return self.table.minigame(self.hazard, text, None if empty_handed else then, scene=self._scene)

    def _scene(self) -> View:
        name = self.table.names[self.explorer]
        cards = [Card(f"blind {place}", f"Chip {place + 1}", "back") for place in range(self.face_down)]
        title = f"{name}'s offer" if self.hazard == "shark" else f"{name}'s hand"
        return View(None, [Panel(title, cards, small=True)] if cards else [])

    def passes(self, why: str) -> None:
        self.table.say(f"{why} {self.table.names[self.explorer]} passes, and takes the {self.hazard} chip.")

    def guess(self) -> Flow[ChipClass]:
        self.face_down = 1
        options = [Option(kind, kind.capitalize(), icon=kind) for kind in CLASSES]
        return pick_one(self.opponent, "guess", f"What has {self.table.names[self.explorer]} offered you?", options)

    def judge_guess(self, guess: ChipClass, is_right: bool) -> None:
        name, other = self.table.names[self.explorer], self.table.names[self.opponent]
        if is_right:
            self.table.say(f"Yes, it is {CLASSES[guess]}! {name} fails, and {other} keeps the chip.")
        else:
            self.passes(f"No, it is not {CLASSES[guess]}.")

    def judge_draw(self, is_artifact: bool) -> None:
        if is_artifact:
            then = "Give up any one chip: it goes face down next to the board."
            self.table.say(f"An artifact! {self.table.names[self.explorer]} fails.", then)
        else:
            self.passes("Not an artifact.")

    def play(self, hand: Sequence[Held]) -> Flow[int | None]:
        """Returns the position of the chip lost, or None for a pass."""
        if not hand:
            self.passes("Nothing in hand to lose.")
            return None
        return (yield from self._shark(hand) if self.hazard == "shark" else self._octopus(hand))

    def _shark(self, hand: Sequence[Held]) -> Flow[int | None]:
        offered = yield from self._own_chip(hand, "offer", "Which chip do you offer, face down?", "Offer")
        guess = yield from self.guess()
        self.table.tell(self.opponent, f"The chip offered to you: {hand[offered].name}.")
        self.judge_guess(guess, guess == hand[offered].kind)
        return offered if guess == hand[offered].kind else None

    def _octopus(self, hand: Sequence[Held]) -> Flow[int | None]:
        drawn, self.face_down = 0, len(hand)
        if self.ask_all or len(hand) > 1:
            options = [Option(place, f"Draw chip {place + 1}", f"blind {place}") for place in range(len(hand))]
            drawn = yield from pick_one(self.opponent, "draw", "Draw a chip, blind", options)
        self.face_down = 0
        for seat in (self.explorer, self.opponent):
            self.table.tell(seat, f"The chip drawn: {hand[drawn].name}.")
        self.judge_draw(hand[drawn].kind == "artifact")
        if hand[drawn].kind != "artifact":
            return None
        return (yield from self._own_chip(hand, "give up", "Which chip do you give up?", "Give up"))

    def _own_chip(self, hand: Sequence[Held], key: str, text: str, verb: str) -> Flow[int]:
        if len(hand) == 1 and not self.ask_all:
            return 0
        options = [Option(place, f"{verb}: {chip.name}", chip.spot) for place, chip in enumerate(hand)]
        return (yield from pick_one(self.explorer, key, text, options, secret=True))


def meet(table: Table[Content], hazard: str, explorer: int, empty_handed: bool) -> Flow[Encounter]:
    """The left-hand neighbour plays the hazard, unless the explorer may choose (AQ-R8)."""
    opponent, others = table.left_of(explorer), table.clockwise(explorer)[1:]
    if table.options["choose_opponent"] and len(others) > 1 and not empty_handed:
        opponent = yield from pick_player(table, "opponent", f"Who plays the {hazard}?", others, seat=explorer)
    return Encounter(table, hazard, explorer, opponent)
