"""The web application: its pages, its routers, and how errors are put to a person."""

import mimetypes
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from companion.engine.play import RulesFault
from companion.web import api, camera, dice, history, importing, kinds, live, own_games, records, shelf, webhooks
from companion.web.access import Access, host_only, is_host
from companion.web.hub import Hub
from companion.web.replies import qr_code, refused, reply
from drivers.refusal import Refusal
from drivers.text import shown

STATIC = Path(__file__).parent / "static"
ROUTERS = (
    live.router,
    api.router,
    kinds.router,
    shelf.router,
    camera.router,
    dice.router,
    history.router,
    records.router,
    importing.router,
    own_games.router,
    webhooks.router,
)
STATUS_OF = {"forbidden": 403, "stale": 409, "would_lose": 409, "cannot_write": 503}


def make_app(hub: Hub) -> FastAPI:
    # Windows' registry may call a script text/plain, which a browser will not run as a module.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app = FastAPI(openapi_url=None)
    app.add_middleware(Access, keys=hub.network.keys)
    for kind in (Refusal, RulesFault, HTTPException, RequestValidationError, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _explain)
    for router in (*ROUTERS, _about_the_server, _pages):
        app.include_router(router(hub))
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


async def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refused(error.detail, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        return refused(_in_plain_words(error.errors()[0]), 400)
    if isinstance(error, ClientDisconnect):
        return refused("The request did not arrive whole.", 400)
    cause = str(error).encode(errors="replace").decode()
    if isinstance(error, Refusal):
        return reply({"error": cause, "reason": error.reason}, STATUS_OF.get(error.reason, 400))
    if not isinstance(error, RulesFault):
        cause = "Something failed inside doubledice. Its terminal says what: please report it."
    return reply({"error": cause}, 500)


def _in_plain_words(fault: dict[str, Any]) -> str:
    """A person can mistype a page's address. Only a program sends a wrong body."""
    part, *path = fault["loc"]
    name = ".".join(map(str, path))
    if part not in ("path", "query"):
        return f"{name or 'The request'}: {fault['msg']}."
    name = name.replace("_", " ")
    if fault["type"] == "missing":
        return f"The address lacks its {name}."
    wanted = "a whole number" if fault["type"].startswith("int_") else "one that can be used"
    return f"The address gives {shown(fault['input'])} as its {name}, which is not {wanted}."


def _about_the_server(hub: Hub) -> APIRouter:
    routes, network = APIRouter(prefix="/api"), hub.network

    def link(path: str, key: str, table: str) -> str:
        return f"{network.url}{path}?{urlencode({'key': key} | ({} if table == hub.table else {'table': table}))}"

    @routes.get("/health")
    async def health() -> Response:
        is_well = hub.is_taking_rolls() and "disk" not in hub.tracker.troubles
        return reply({"ok": is_well, "demo": hub.demo}, 200 if is_well else 503)

    @routes.get("/network")
    async def addresses(request: Request, table: str = hub.table) -> Response:
        known = {"lan": network.keys is not None, "url": network.url, "https_url": network.https_url}
        if (keys := network.keys) and is_host(request):
            known |= {
                "key": keys.join,
                "join_url": link("/phone", keys.join, table),
                "host_url": link("/", keys.host, table),
            }
        return reply(known)

    @routes.get("/join.svg", dependencies=[Depends(host_only)])
    def join_code(table: str = hub.table) -> Response:
        hub.tracker.check_name(table)
        if network.keys is None:
            raise HTTPException(404, "Phones can join once doubledice is started with --lan.")
        return qr_code(link("/phone", network.keys.join, table))

    @routes.post("/demo/leave", dependencies=[Depends(host_only)])
    async def leave_demo() -> Response:
        if hub.demo:
            hub.leaving_demo.set()
        return reply({})

    return routes


def _pages(_: Hub) -> APIRouter:
    routes = APIRouter()

    @routes.get("/")
    async def table_screen(request: Request) -> Response:
        return (
            FileResponse(STATIC / "index.html") if is_host(request) else RedirectResponse(f"/phone?{request.url.query}")
        )

    @routes.get("/{name}")
    async def page(name: str) -> Response:
        pages = {path.stem: path for path in STATIC.glob("*.html")} | {"favicon.ico": STATIC / "icon.svg"}
        if name not in pages:
            raise HTTPException(404, "There is no such page.")
        return FileResponse(pages[name])

    return routes
