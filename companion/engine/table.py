"""What rules have at hand while they run: the players, the content, the shuffle, and a voice."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, NoReturn, TypeVar

from companion.engine.chance import Chance
from companion.engine.picture import Picture
from companion.engine.view import View

C = TypeVar("C")
T = TypeVar("T")


@dataclass(frozen=True)
class Setting(Generic[C]):
    """What everyone at the table knows from the start."""

    names: tuple[str, ...]
    content: C
    options: Mapping[str, Any]
    """The value of each house rule, by its id."""


@dataclass(slots=True)
class Said:
    text: str
    spoken: bool = True
    then: str | None = None
    trigger: str | None = None
    roll: str | None = None
    to: int | None = None
    """The one seat that may read it."""
    picture: Picture | None = None


@dataclass(frozen=True)
class Result:
    winners: tuple[int, ...]
    cause: str


@dataclass(frozen=True)
class Stage:
    minigame: str
    scene: Callable[[], View] | None


class GameOver(Exception):
    """Unwinds every flow in progress."""


class Table(Generic[C]):
    def __init__(self, setting: Setting[C], seed: int, stand_ins: Iterable[str] = ()) -> None:
        self.setting = setting
        self.names, self.content, self.options = setting.names, setting.content, setting.options
        self.seats = range(len(self.names))
        self.away = frozenset[int]()
        """The seats that sit out. `clockwise`, `left_of`, `right_of` and `leaders` pass over them."""
        self.chance = Chance(seed)
        """For shuffles, blind draws and coins. Never for dice: those come in as inputs."""
        self.active: int | None = None
        """Whose turn it is, where the companion knows."""
        self.result: Result | None = None

        # The rest is the engine's.
        self.stand_ins = frozenset(stand_ins)
        self.whole_rolls = False
        self.turn_number = 0
        self.played: Counter[str] = Counter()
        self.stages: list[Stage] = []
        self.said: list[Said] = []
        self.roll_now: str | None = None
        self.roll_last: str | None = None
        self.fixed_before: Sequence[Any] = ()
        self.fixed_now: list[Any] = []

    @property
    def present(self) -> list[int]:
        return [seat for seat in self.seats if seat not in self.away]

    def add_seat(self, name: str) -> None:
        self.setting = replace(self.setting, names=(*self.names, name))
        self.names, self.seats = self.setting.names, range(len(self.setting.names))

    def clockwise(self, first: int) -> list[int]:
        seats = [(first + step) % len(self.names) for step in self.seats]
        return [seat for seat in seats if seat == first or seat not in self.away] if self.away else seats

    def left_of(self, seat: int) -> int:
        """The next seat clockwise."""
        return next(iter(self.clockwise(seat)[1:]), seat) if self.away else (seat + 1) % len(self.names)

    def right_of(self, seat: int) -> int:
        return self.clockwise(seat)[-1]

    def leaders(self, ranks: Sequence[Any]) -> list[int]:
        """Those with the highest rank, among the seats that do not sit out."""
        return leaders({seat: ranks[seat] for seat in self.present})

    def named(self, seats: Iterable[int]) -> str:
        return listed([self.names[seat] for seat in seats])

    def begin_turn(self, seat: int | None) -> None:
        """Open a turn, of one seat or of all. A roll that was thrown before now is late."""
        self.active = seat
        self.turn_number += 1

    def say(self, text: str, then: str | None = None, picture: Picture | None = None) -> None:
        """Announce something to everyone, aloud. `then` says what to do next, and `picture` shows it."""
        self.said.append(Said(text, True, then, None, self.roll_now, picture=picture))

    def note(self, text: str) -> None:
        """Write a line in everyone's history, without speaking it."""
        self.said.append(Said(text, False))

    def tell(self, seat: int, text: str) -> None:
        """Write a line that only this seat can read."""
        self.said.append(Said(text, False, to=seat))

    def fixed(self, value: T) -> T:
        """For a dice-only result that rests on earlier entries, such as the card that a roll turns up.

        Returns the value, a number, text or None. When an earlier entry is changed, it returns what it first did.
        """
        place = len(self.fixed_now)
        self.fixed_now.append(value := self.fixed_before[place] if place < len(self.fixed_before) else value)
        return value

    def count(self, minigame: str) -> None:
        """Count a procedure that is played without taking the stage."""
        self.played[minigame] += 1

    def call(self, trigger: str, text: str, then: str | None = None) -> None:
        """Announce one of the game's `calls`, which the latest roll led to."""
        self.count(trigger)
        self.said.append(Said(text, True, then, trigger, self.roll_last))

    @contextlib.contextmanager
    def minigame(
        self,
        minigame: str,
        text: str,
        then: str | None = None,
        *,
        by_roll: bool = False,
        scene: Callable[[], View] | None = None,
        picture: Picture | None = None,
    ) -> Iterator[None]:
        """Announce a mini-game as a trigger, and give it the stage meanwhile.

        `by_roll` says that the latest roll set it off, even if taps came between. `scene` draws it as it stands, for
        everyone to see: a race track, say.
        """
        self.count(minigame)
        self.said.append(
            Said(text, True, then, minigame, self.roll_last if by_roll else self.roll_now, picture=picture)
        )
        self.stages.append(Stage(minigame, scene))
        try:
            yield
        finally:
            self.stages.pop()

    def take_said(self) -> list[Said]:
        """For the engine: what has been said since it last asked."""
        said, self.said = self.said, []
        return said

    def finish(self, winners: Iterable[int], cause: str) -> NoReturn:
        """End the game at once and announce who won. `cause` is a few fixed words, by which endings are counted."""
        self.result = Result(tuple(sorted(winners)), cause)
        names = self.named(self.result.winners)
        self.say({0: "Nobody wins.", 1: f"{names} wins!"}.get(len(self.result.winners), f"{names} share the win!"))
        raise GameOver


def listed(words: Sequence[str]) -> str:
    """Ann, Bo and Cy."""
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """1 hex, 2 hexes."""
    return f"{number} {noun if abs(number) == 1 else plural or noun + 's'}"


def leaders(ranks: Sequence[Any] | Mapping[int, Any]) -> list[int]:
    """The seats with the highest rank. Ranks that are tuples break their own ties."""
    by_seat = ranks if isinstance(ranks, Mapping) else dict(enumerate(ranks))
    best = max(by_seat.values())
    return sorted(seat for seat, rank in by_seat.items() if rank == best)
