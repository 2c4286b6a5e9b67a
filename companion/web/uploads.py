"""Pictures that are sent to the server."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

FRAME_MEGABYTES = 2
PHOTO_MEGABYTES = 30
MAX_UPLOADS = 4
UPLOAD_SECONDS = 60


class Doorway:
    """Admits a few uploads at a time, each of a limited size."""

    def __init__(self) -> None:
        self._inside = 0

    @contextlib.asynccontextmanager
    async def upload(self, request: Request, megabytes: int) -> AsyncIterator[bytes]:
        if self._inside >= MAX_UPLOADS:
            raise HTTPException(429, "The computer is busy with other pictures. Try again in a moment.")
        self._inside += 1
        try:
            yield await _body(request, megabytes)
        finally:
            self._inside -= 1


async def _body(request: Request, megabytes: int) -> bytes:
    too_large = HTTPException(413, f"The picture is too large: the limit is {megabytes} MB.")
    if int(request.headers.get("content-length", 0)) > megabytes * 10**6:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(UPLOAD_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > megabytes * 10**6:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The picture did not arrive whole. Check the Wi-Fi, and try again.") from None
    return bytes(body)
