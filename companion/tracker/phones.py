"""Whose phone is whose at a table. It outlasts a game, so that a phone that lost a seat never gets it back unasked."""

from companion.store.database import meta, set_meta
from companion.tracker.match import Match

_NO_PHONE = ""


def _entry(match: Match, seat: int) -> str:
    return f"phone {match.stored.table}/{match.play.table.names[seat]}"


def hand_over(match: Match, seat: int, device: str | None) -> None:
    """Give a seat to a phone, or to none. The caller saves the match."""
    match.chairs[seat].device = device
    set_meta(match.db, _entry(match, seat), device or _NO_PHONE)


def had_it_last(match: Match, seat: int, device: str) -> bool:
    return meta(match.db, _entry(match, seat)) == device


def free_those_handed_over(match: Match) -> None:
    """A game from the shelf may still name a phone that its player has given up since."""
    for seat, chair in enumerate(match.chairs):
        if meta(match.db, _entry(match, seat)) not in (None, chair.device):
            chair.device = None
