"""What the routes have in common."""

import io
from typing import Any

from pydantic_core import to_json
from starlette.responses import Response


def reply(body: Any, status: int = 200) -> Response:
    """JSON, which may hold the engine's dataclasses as they are."""
    return Response(to_json(body), status, media_type="application/json")


def qr_code(text: str) -> Response:
    import segno

    drawing = io.BytesIO()
    segno.make(text, micro=False).save(drawing, kind="svg", light="#fff", border=3, omitsize=True)
    return Response(drawing.getvalue(), media_type="image/svg+xml")
