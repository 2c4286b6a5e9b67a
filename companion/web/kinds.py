"""The kinds of dice, as a module for the page. static/js/kinds.d.ts gives its types."""

import json
from dataclasses import asdict

from fastapi import APIRouter, Response

from companion.web.hub import Hub
from drivers.dice import BEARINGS, KINDS


def router(_: Hub) -> APIRouter:
    routes = APIRouter()
    doubles_first = {name: asdict(KINDS[name]) for name in sorted(KINDS, key=lambda name: not KINDS[name].inner_dice)}
    module = f"export const KINDS = {json.dumps(doubles_first)};\nexport const BEARINGS = {json.dumps(BEARINGS)};\n"

    @routes.get("/static/js/kinds.js", include_in_schema=False)
    async def kinds() -> Response:
        return Response(module, media_type="text/javascript")

    return routes
