"""The routes that take a file of rolls, or say how it would be read."""

import asyncio
import tempfile
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response

from companion.records.importing.columns import MEANINGS
from companion.records.importing.entry import DateOrder, Job, new_job
from companion.records.importing.writing import Again, import_rolls
from companion.store.database import explained
from companion.web.access import host_only
from companion.web.hub import Hub
from companion.web.replies import reply
from companion.web.uploads import receive
from drivers.refusal import Refusal

MAX_UPLOAD_BYTES = 500 * 2**20
TOO_LARGE = f"The page takes at most {MAX_UPLOAD_BYTES // 2**20} MB. Use `doubledice import`."


def router(hub: Hub) -> APIRouter:
    routes = APIRouter(prefix="/api", dependencies=[Depends(host_only)])
    importing: dict[str, Any] = {}

    def job_of(
        column: Annotated[list[str], Query(default_factory=list)],
        tab: Annotated[list[str], Query(default_factory=list)],
        kind: str = "",
        die: str = "",
        dates: DateOrder | None = None,
        table: str = hub.table,
        header: Annotated[int | None, Query(ge=0)] = None,
        skip_bad_rows: bool = False,
    ) -> Job:
        return new_job(kind, die, table, dates, columns=column, tabs=tab, header=header, skip_bad_rows=skip_bad_rows)

    async def run(request: Request, job: Job, **how: Any) -> dict[str, Any]:
        job.progress = lambda stage, share: importing.update(stage=stage, share=share)
        if importing:
            raise HTTPException(409, "Another import is still running. Try again when it ends.")
        job.progress("Receiving", 0)
        try:
            with explained(hub.data), tempfile.TemporaryDirectory(dir=hub.data, prefix=".upload-") as scratch:
                with (path := Path(scratch) / "upload").open("wb") as file:
                    await receive(request, file.write, MAX_UPLOAD_BYTES, TOO_LARGE)
                outcome = await asyncio.to_thread(import_rolls, hub.data, path, job, **how)
                return vars(outcome) | job.account.to_json()
        finally:
            importing.clear()

    @routes.get("/import")
    async def progress() -> Response:
        return reply(importing)

    @routes.post("/import")
    async def upload(
        request: Request, job: Annotated[Job, Depends(job_of)], name: str = "", again: Again | None = None
    ) -> Response:
        return reply(await run(request, job, name=name, again=again))

    @routes.post("/import/preview")
    async def preview(request: Request, job: Annotated[Job, Depends(job_of)]) -> Response:
        """Writes nothing. A file that would be refused still shows its columns, so that they can be put right."""
        try:
            found = await run(request, job, dry_run=True)
        except Refusal as refusal:
            found = job.account.to_json() | {"error": str(refusal), "reason": refusal.reason, "notes": job.notes}
        return reply(found | {"meanings": MEANINGS})

    return routes
