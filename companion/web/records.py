"""A finished game's recap, and the standings. They run off the event loop, each on a connection of its own."""

from fastapi import APIRouter, HTTPException, Response

from companion.records.recap.report import recap_of
from companion.records.standings import standings
from companion.store.opening import reading
from companion.web.history import Selected
from companion.web.hub import Hub
from companion.web.replies import reply


def router(hub: Hub) -> APIRouter:
    routes = APIRouter(prefix="/api")

    @routes.get("/plays/{play_id}/recap")
    def recap(play_id: int) -> Response:
        with reading(hub.data) as db:
            db.execute("BEGIN")  # An undo meanwhile must not reopen the game half way through its recap.
            found = recap_of(db, play_id)
        if found is None:
            raise HTTPException(404, "There is no such finished game.")
        return reply(found)

    @routes.get("/standings")
    def table_of_players(selection: Selected) -> Response:
        with reading(hub.data) as db:
            return reply(standings(db, selection))

    return routes
