"""The routes behind /make: a form's fields become a game file, which is checked and saved."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Request, Response
from pydantic import BaseModel, Field, field_validator

from companion.engine import Refused
from companion.shelf import check_own_id
from companion.shelf.own_games import folder, toml_text
from companion.shelf.own_games.reading import format_of, read_game
from companion.shelf.own_games.settings import Mistake, tables_of
from companion.shelf.own_games.trial import tried
from companion.store.database import explained
from companion.web.access import host_only
from companion.web.hub import Hub
from companion.web.replies import reply

MOST_VALUES = 5000
"""A form with the most triggers has some 3,000 in format 1, and fewer in format 2."""

Plain = str | int | bool | None
Section = Annotated[dict[str, Plain], Field(max_length=100)]


class Draft(BaseModel):
    fields: dict[str, Plain | Section | Annotated[list[Section], Field(max_length=1000)]] = Field(max_length=100)
    id: str | None = None
    """The saved game that this replaces."""

    @field_validator("fields", mode="before")
    @classmethod
    def _few_enough(cls, fields: object) -> object:
        """Pydantic checks a length last, by which time it has kept several errors for each wrong value."""
        values = [fields]
        for value in values:
            values += value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
            if len(values) > MOST_VALUES:
                raise ValueError(f"a game has at most {MOST_VALUES:,} settings")
        return fields


def _fields(table: dict[str, Any]) -> dict[str, Any]:
    """A sound file's settings as the form holds them: all as text."""

    def field(key: str, value: Any) -> Any:
        if key in toml_text.LISTS:
            return [_fields(each) for each in tables_of(value)]
        if isinstance(value, dict):
            return _fields(value) if key == "end" else {name: _text("", first) for name, first in value.items()}
        return _text(key, value)

    return {key: field(key, table[written]) for written in table if (key := toml_text.key_of(written))}


def _text(key: str, value: Any) -> str:
    if key == "do":
        return "; ".join(line.strip() for each in tables_of(value) for line in str(each).splitlines() if line.strip())
    if isinstance(value, list) and key in ("", "each", "when"):
        return str(value)
    if isinstance(value, list):
        return {"players": "-", "minutes": "-", "faces": " | ", "values": " | "}.get(key, ", ").join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _opened(text: str) -> dict[str, Any]:
    read_game(text)
    document = toml_text.parsed(toml_text.lines_of(text))
    return _fields(document) | ({"format": "2"} if format_of(document) == 2 else {})


def router(hub: Hub) -> APIRouter:
    routes = APIRouter(prefix="/api/own-games", dependencies=[Depends(host_only)])

    @routes.get("")
    def listing() -> Response:
        def row(file: folder.GameFile) -> dict[str, Any]:
            about = {"id": file.id, "title": file.game.title if file.game else file.path.name}
            try:
                check_own_id(file.id)
            except Refused as clash:
                return about | {"example": False, "mistake": str(clash), "fields": None}
            fields = file.game and _opened(folder.text_of(file.path))
            return about | {"example": file.path.parent == folder.EXAMPLES, "mistake": file.mistake, "fields": fields}

        return reply([row(file) for file in folder.game_files(hub.data).values()])

    @routes.post("/open")
    async def open_file(request: Request) -> Response:
        return reply(_opened(toml_text.decoded(await request.body())))

    @routes.post("/check")
    def check(draft: Draft) -> Response:
        text = toml_text.written(draft.fields)
        try:
            trial = tried(read_game(text))
            return reply({"text": text, "odds": trial.odds, "remarks": trial.remarks, "mistake": None, "place": []})
        except Refused as mistake:
            place = mistake.place if isinstance(mistake, Mistake) else []
            return reply({"text": text, "odds": [], "remarks": [], "mistake": str(mistake), "place": place})

    @routes.post("")
    def save(draft: Draft) -> Response:
        text = toml_text.written(draft.fields)
        game_id = folder.id_for(draft.id) if draft.id else folder.new_id(hub.data, read_game(text).title)
        check_own_id(game_id)
        with explained(hub.data / "games"):
            return reply({"id": game_id, "path": str(folder.save(hub.data, game_id, text))})

    @routes.post("/remove")
    def remove(game_id: Annotated[str, Body(alias="id", embed=True)]) -> Response:
        with explained(hub.data / "games"):
            folder.remove(hub.data, game_id)
        return reply({})

    return routes
