"""The curtain of a shared screen. One seat at a time may look behind it, and only while nothing public happens."""

from dataclasses import dataclass

from companion.store import lines
from companion.tracker.match import Match


def lone_seat(match: Match | None) -> int | None:
    """A player among bots has nobody to hide from, unless a bot took over from someone, who may still be there."""
    people = [seat for seat, chair in enumerate(match.chairs) if not chair.bot or chair.was_a_person] if match else []
    return people[0] if match and len(people) == 1 and _plays_here(match, people[0]) else None


def _plays_here(match: Match, seat: int) -> bool:
    return 0 <= seat < len(match.chairs) and not (match.chairs[seat].bot or match.chairs[seat].device)


@dataclass(frozen=True)
class _Look:
    seat: int
    public_line: int
    own_line: int
    is_awaited: bool
    is_asked_in_secret: bool

    @classmethod
    def at(cls, match: Match, seat: int) -> "_Look":
        public, own = (lines.newest_to(match.db, match.stored.id, reader) for reader in (None, seat))
        prompt = match.play.waiting.get(seat)
        return cls(seat, public, own, prompt is not None, prompt is not None and prompt.secret)


class Curtain:
    def __init__(self) -> None:
        self.unread: set[int] = set()
        """The seats that were told something just as it closed on them."""
        self._look: _Look | None = None
        self._play: str | None = None

    def open(self, match: Match | None, seat: int | None) -> None:
        """With no seat, it closes."""
        self.follow(match)
        self._look = None
        if match and seat is not None and _plays_here(match, seat):
            self._look = _Look.at(match, seat)
            self.unread.discard(seat)

    def follow(self, match: Match | None) -> int | None:
        """Call it for each screen that is drawn, so that no news is ever drawn beside a secret. Returns who looks."""
        if (play := match.stored.uid if match else None) != self._play:
            self._play, self._look, self.unread = play, None, set()
        if match is None or (was := self._look) is None or not _plays_here(match, was.seat):
            self._look = None
            return None
        now = _Look.at(match, was.seat)
        is_told = now.own_line != was.own_line
        is_done = (was.is_awaited and not now.is_awaited) or (was.is_asked_in_secret and not now.is_asked_in_secret)
        if was.seat == lone_seat(match) or (now.public_line == was.public_line and (is_told or not is_done)):
            self._look = now
            return now.seat
        if is_told:
            self.unread.add(was.seat)
        self._look = None
        return None
