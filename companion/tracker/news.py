"""What one transaction changed at one table. Listeners get it once it is on disk."""

from dataclasses import dataclass, field
from typing import Any

from companion.engine import Game
from companion.store.lines import Line
from companion.store.rolls import LoggedRoll
from companion.tracker.events import Event
from drivers.dice import Die


@dataclass
class News:
    table: str
    rolls: list[LoggedRoll] = field(default_factory=list)
    """Newly logged. Some may be hidden, unsure or simulated."""
    settled: list[LoggedRoll] = field(default_factory=list)
    """Confirmed, corrected or voided by a person."""
    dropped: dict[str, tuple[Die, ...]] = field(default_factory=dict)
    """By roll: readings of which a person said that they are no die. A roll with nothing else is not in `settled`."""
    announcements: list[Line] = field(default_factory=list)
    asides: list[Line] = field(default_factory=list)
    """Captioned at the table but not published, since they are about the reading and not the game."""
    events: list[Event] = field(default_factory=list)
    """What all may know, in order."""
    withheld: frozenset[int] = frozenset()
    """The `seq` of each roll that waits for a reveal, such as a throw that strayed in among the secret ones."""
    game: Game[Any] | None = None

    def is_secret(self, roll: LoggedRoll) -> bool:
        return roll.hidden or roll.seq in self.withheld
