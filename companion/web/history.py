"""The routes behind /history and /stats. They run off the event loop, each on a connection of its own."""

from collections.abc import Iterator
from datetime import date
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Query, Response
from fastapi.responses import StreamingResponse

from companion.records.fairness.tally import count
from companion.records.history.export import Format, export
from companion.records.history.selection import Selection, choices, newest_first
from companion.records.importing.taking_back import take_back
from companion.store import die_names, imports, rolls
from companion.store.opening import reading
from companion.web.access import host_only
from companion.web.hub import Hub
from companion.web.replies import reply
from drivers.dice import dice_text

ROLLS_ON_A_PAGE = 30
MEDIA_TYPES = {"csv": "text/csv", "jsonl": "application/jsonl"}


def _selection(
    game: str | None = None,
    player: str | None = None,
    die: str | None = None,
    source: str | None = None,
    at_table: str | None = None,  # `table` is the page's own, and goes with every request.
    since: str | None = None,
    until: str | None = None,
    imported: Annotated[int | None, Query(alias="import", ge=0, lt=2**63)] = None,
) -> Selection:
    return Selection(game, player, die, source, at_table, since, until, imported=imported)


Selected = Annotated[Selection, Depends(_selection)]


def _row(roll: rolls.LoggedRoll) -> dict[str, Any]:
    plain = ("seq", "id", "table", "at", "source", "player", "game", "status", "simulated", "imported")
    return {
        **{name: getattr(roll, name) for name in plain},
        "dice": [die.to_json() for die in roll.dice],
        "reading": roll.reading and [die.to_json() for die in roll.reading],
        "text": dice_text(roll.dice),
        "reading_text": roll.reading and dice_text(roll.reading),
    }


def router(hub: Hub) -> APIRouter:
    routes = APIRouter(prefix="/api", dependencies=[Depends(host_only)])

    @routes.get("/history")
    def page(selection: Selected, before: Annotated[int | None, Query(ge=0, lt=2**63)] = None) -> Response:
        with reading(hub.data) as db:
            found = newest_first(db, selection, ROLLS_ON_A_PAGE + 1, before)
        listed = [_row(rolls.from_row(row)) for row in found[:ROLLS_ON_A_PAGE]]
        return reply({"rolls": listed, "more": len(found) > ROLLS_ON_A_PAGE})

    @routes.get("/history/choices")
    def filters() -> Response:
        with reading(hub.data) as db:
            titles = dict(db.execute("SELECT game, title FROM plays ORDER BY id").fetchall())
            found = choices(db)
            names = {die: name for die in found["die"] if (name := die_names.shown_as(db, die)) != die}
            return reply(found | {"titles": titles, "die_names": names})

    @routes.get("/history/export")
    def download(selection: Selected, form: Annotated[Format, Query(alias="format")] = "csv") -> Response:
        def pieces() -> Iterator[str]:
            if form == "csv":
                yield "\ufeff"  # Without the mark, Excel does not read it as UTF-8.
            with reading(hub.data) as db:
                yield from export(db, selection, form)

        saving = {"content-disposition": f'attachment; filename="rolls-{date.today()}.{form}"'}
        return StreamingResponse(pieces(), media_type=MEDIA_TYPES[form], headers=saving)

    @routes.get("/imports")
    def imported() -> Response:
        with reading(hub.data) as db:
            return reply(imports.standing(db))

    @routes.delete("/imports/{number}")
    def take_import_back(number: Annotated[int, Path(ge=0, lt=2**63)]) -> Response:
        return reply(take_back(hub.data, number))

    @routes.get("/stats")
    def stats(selection: Selected, finished: bool = False) -> Response:
        from companion.records.fairness.report import report  # Loads numpy.

        with reading(hub.data) as db:
            return reply(report(count(db, selection, finished=finished)))

    return routes
