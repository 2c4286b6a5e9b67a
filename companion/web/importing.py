"""The route that takes a file of rolls."""

import asyncio
import tempfile
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from companion.records.importing.entry import DateOrder, new_job
from companion.records.importing.writing import import_rolls
from companion.store.database import explained
from companion.web.access import host_only
from companion.web.hub import Hub
from companion.web.replies import reply
from companion.web.uploads import receive

MAX_UPLOAD_BYTES = 500 * 2**20
TOO_LARGE = f"The page takes at most {MAX_UPLOAD_BYTES // 2**20} MB. Use `doubledice import`."


def router(hub: Hub) -> APIRouter:
    routes = APIRouter(prefix="/api", dependencies=[Depends(host_only)])
    importing: dict[str, Any] = {}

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
