"""What is sent to the server: pictures, files to import and webhooks."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable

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
            body, too_large = bytearray(), f"The picture is too large: the limit is {megabytes} MB."
            await receive(request, body.extend, megabytes * 10**6, too_large, UPLOAD_SECONDS)
            yield bytes(body)
        finally:
            self._inside -= 1


async def receive(
    request: Request, keep: Callable[[bytes], object], most_bytes: int, too_large: str, seconds: float | None = None
) -> None:
    """Hand the body to `keep`, piece by piece. One that is said to be too large is refused before it is sent."""
    stated = request.headers.get("content-length", "0")
    if not stated.isdecimal() or len(stated) > 12 or int(stated) > most_bytes:
        raise HTTPException(413, too_large)
    try:
        async with asyncio.timeout(seconds):
            async for piece in request.stream():
                if (most_bytes := most_bytes - len(piece)) < 0:
                    raise HTTPException(413, too_large)
                keep(piece)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "What was sent did not arrive whole. Check the Wi-Fi, and try again.") from None
