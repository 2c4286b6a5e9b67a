"""The OpenAPI description, made from the types of the commands and their replies.

`python -m companion.web.openapi` prints it. docs/openapi.json is that text, and the page's js/api-types.d.ts is made
from it in turn.
"""

import json
from functools import cache
from typing import Any, Literal

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema
from typing_extensions import TypedDict

from companion.engine.game import adapter
from companion.engine.hints import Hint
from companion.engine.table import Result
from companion.engine.view import Row, Score, Sheet, View
from companion.tracker.door import Done, Failed
from companion.tracker.events import Event
from companion.tracker.state import State
from companion.tracker.taps import AnyTap
from drivers.refusal import Reason
from drivers.topics import MAX_NAME

STATUS_OF: dict[Reason, int] = {
    "forbidden": 403,
    "not_found": 404,
    "stale": 409,
    "would_lose": 409,
    "in_use": 409,
    "too_much": 413,
    "fault": 500,
    "cannot_write": 503,
}
"""Any other reason is 400."""

_FAILURES = {
    400: "The command is wrong in itself, or the rules do not allow it now.",
    401: "Under --lan, no key was given.",
    403: "This key, or this web site, may not do that.",
    404: "This tracker takes no such table.",
    409: "It is stale, or would lose the moves in `lost` and lacks `force`, or another tracker holds the table.",
    413: "The command is too large.",
    503: "The data folder cannot be written just now. Send it again.",
}
_HINT_QUERY = [
    {"name": name, "in": "query", "required": name == "player", "schema": {"type": kind}, "description": meaning}
    for name, kind, meaning in (
        ("player", "string", "Someone who is awaited, and for whom this key may answer."),
        ("secrets", "boolean", "Let the bot see this player's secrets. The advice may then give them away."),
        ("ask", "string", "The open question's token. If the game has moved on, the reason is `stale`."),
    )
]


class Tapped(TypedDict, total=False):
    """What a screen is told of its tap. It is empty if the tap was carried out."""

    stale: Literal[True]
    lost: list[str]
    question: dict[str, Any]
    earlier: Any


class _Schemas(GenerateJsonSchema):
    def field_is_required(self, field: Any, total: bool) -> bool:
        """The engine's dataclasses are sent whole, defaults and all."""
        return self.mode == "serialization" or super().field_is_required(field, total)


@cache
def description() -> dict[str, Any]:
    table = {"name": "table", "schema": {"type": "string", "minLength": 1, "maxLength": MAX_NAME}, "example": "main"}
    in_path, command = [table | {"in": "path", "required": True}], {"required": True, "content": _json("Command")}
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "doubledice",
            "version": "1",
            "description": "Read and drive a table. On MQTT, `command` takes a Command, `reply` carries Done or "
            "Failed, `state` carries State and `event` carries Event.",
        },
        "security": [{}, {"key": []}],
        "paths": {
            "/api/v1/tables/{table}": {
                "get": {
                    "operationId": "state",
                    "summary": "How a table stands",
                    "parameters": in_path,
                    "responses": _responses("State", "The state. A table that is not in use has no game."),
                }
            },
            "/api/v1/tables/{table}/hint": {
                "get": {
                    "operationId": "hint",
                    "summary": "What the game's bot would do in a player's place",
                    "parameters": [*in_path, *_HINT_QUERY],
                    "responses": _responses("Hint", "The advice. Nothing has changed, and nobody else is told."),
                }
            },
            "/api/v1/tables/{table}/commands": {
                "post": {
                    "operationId": "command",
                    "summary": "Carry out one command",
                    "parameters": in_path,
                    "requestBody": command,
                    "responses": _responses("Done", "It is on disk, and this is the state after it."),
                }
            },
        },
        "components": {
            "schemas": _schemas(),
            "securitySchemes": {"key": {"type": "http", "scheme": "bearer", "description": "Needed under --lan."}},
        },
    }


def _schemas() -> dict[str, Any]:
    """With those of a drawn game, which the page is sent on its socket."""
    replies = {kind.__name__: kind for kind in (State, Done, Failed, Tapped, Hint)}
    types: dict[str, Any] = {"Command": AnyTap, "Event": Event, **replies}
    named, schemas = TypeAdapter.json_schemas(
        [
            *((name, "validation", adapter(kind)) for name, kind in types.items()),
            *((kind.__name__, "serialization", adapter(kind)) for kind in (View, Score, Row, Sheet, Result)),
        ],
        ref_template="#/components/schemas/{model}",
        schema_generator=_Schemas,
    )
    return {name: schema for (name, _), schema in named.items()} | dict(schemas["$defs"])


def _json(schema: str) -> dict[str, Any]:
    return {"application/json": {"schema": {"$ref": f"#/components/schemas/{schema}"}}}


def _responses(schema: str, meaning: str) -> dict[str, Any]:
    failures = {str(status): {"description": why, "content": _json("Failed")} for status, why in _FAILURES.items()}
    return {"200": {"description": meaning, "content": _json(schema)}, **failures}


if __name__ == "__main__":
    print(json.dumps(description(), indent=1))
