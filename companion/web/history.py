"""The routes behind /history and /stats. They run off the event loop, each on a connection of its own."""

import asyncio
import tempfile
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import StreamingResponse

from companion.records.fairness.report import report
from companion.records.fairness.tally import count
from companion.records.history.export import Format, export
from companion.records.history.selection import Selection, choices, newest_first
from companion.records.importing.entry import DateOrder, new_job
from companion.records.importing.writing import import_rolls
from companion.store import die_names, rolls
from companion.store.database import explained
from companion.store.opening import reading
from companion.web.access import host_only
from companion.web.hub import Hub
from companion.web.replies import reply
from companion.web.uploads import receive
from drivers.dice import dice_text

ROLLS_ON_A_PAGE = 30
MAX_UPLOAD_BYTES = 500 * 2**20
TOO_LARGE = f"The page takes at most {MAX_UPLOAD_BYTES // 2**20} MB. Use `doubledice import`."
MEDIA_TYPES = {"csv": "text/csv", "jsonl": "application/jsonl"}


def _selection(
    game: str | None = None,
    player: str | None = None,
    die: str | None = None,
    source: str | None = None,
    at_table: str | None = None,  # `table` is the page's own, and goes with every request.
    since: str | None = None,
    until: str | None = None,
) -> Selection:
    return Selection(game, player, die, source, at_table, since, until)


Selected = Annotated[Selection, Depends(_selection)]


def _row(roll: rolls.LoggedRoll) -> dict[str, Any]:
    plain = ("seq", "id", "table", "at", "source", "player", "game", "status", "simulated")
    return {
        **{name: getattr(roll, name) for name in plain},
        "dice": [die.to_json() for die in roll.dice],
        "reading": roll.reading and [die.to_json() for die in roll.reading],
        "text": dice_text(roll.dice),
        "reading_text": roll.reading and dice_text(roll.reading),
    }


def router(hub: Hub) -> APIRouter:
    routes = APIRouter(prefix="/api", dependencies=[Depends(host_only)])
    importing: dict[str, Any] = {}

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

    @routes.get("/stats")
    def stats(selection: Selected) -> Response:
        with reading(hub.data) as db:
            return reply(report(count(db, selection)))

    @routes.get("/import")
    async def progress() -> Response:
        return reply(importing)

    @routes.post("/import")
    async def upload(
        request: Request, kind: str = "", die: str = "", dates: DateOrder | None = None, table: str = hub.table
    ) -> Response:
        job = new_job(kind, die, table, dates)
        job.progress = lambda stage, share: importing.update(stage=stage, share=share)
        if importing:
            raise HTTPException(409, "Another import is still running. Try again when it ends.")
        job.progress("Receiving", 0)
        try:
            with explained(hub.data), tempfile.TemporaryDirectory(dir=hub.data, prefix=".upload-") as scratch:
                with (path := Path(scratch) / "upload").open("wb") as file:
                    await receive(request, file.write, MAX_UPLOAD_BYTES, TOO_LARGE)
                return reply(await asyncio.to_thread(import_rolls, hub.data, path, job))
        finally:
            importing.clear()

    return routes
