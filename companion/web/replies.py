"""What the routes have in common."""

import io
from collections.abc import Mapping
from typing import Any

from pydantic_core import to_json
from starlette.responses import Response

from drivers.refusal import Reason

_REASON_OF: dict[int, Reason] = {
    401: "forbidden",
    403: "forbidden",
    404: "not_found",
    408: "unreachable",
    409: "in_use",
    413: "too_much",
    429: "in_use",
}


def reply(body: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """JSON, which may hold the engine's dataclasses as they are."""
    return Response(to_json(body), status, headers, media_type="application/json")


def refused(cause: str, status: int, headers: Mapping[str, str] | None = None) -> Response:
    """A refusal that HTTP itself has a status for gets its reason from that."""
    return reply({"error": cause, "reason": _REASON_OF.get(status, "invalid")}, status, headers)


def qr_code(text: str) -> Response:
    import segno

    drawing = io.BytesIO()
    segno.make(text, micro=False).save(drawing, kind="svg", light="#fff", border=3, omitsize=True)
    return Response(drawing.getvalue(), media_type="image/svg+xml")
