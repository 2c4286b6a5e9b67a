"""Who may have a hint. It goes to the one who asked, and into no log, line or event."""

from companion.engine.hints import Hint, hint
from companion.tracker.places import with_places
from companion.tracker.table import LiveTable
from companion.tracker.taps.base import Actor, Forbidden, Stale, match_at, seat_named


def hint_for(table: LiveTable, actor: Actor, player: str, *, secrets: bool, ask: str | None = None) -> Hint:
    match = match_at(table)
    seat = seat_named(match, player)
    if ask not in (None, match.ask_token(seat), match.open_ask):
        raise Stale
    if seat in match.play.waiting and not actor.may_answer(match, seat):
        raise Forbidden("A hint is for whoever may answer the question.")
    if secrets and seat != actor.seat(match) and (match.chairs[seat].device or not actor.is_table):
        raise Forbidden("Only this player's own device may be shown their secrets.")
    advice = hint(match.play, seat, with_secrets=secrets)
    if advice["spots"] and "here" in advice["text"].split():  # That is all that an option on the board may say.
        board = with_places(match.play.view(seat if secrets else None)).board
        for space in board.spaces if board else ():
            if space.id == advice["spots"][0]:
                advice["text"] += f": {space.name.rstrip('.')}"
    return advice
