"""Who may reach the page: nobody through another web site, and under `--lan` nobody without a key."""

import hashlib
import hmac
import re
import secrets
from urllib.parse import urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from companion.tracker.taps.base import Actor
from companion.web.address import Keys
from companion.web.replies import refused

MAX_BODY = 2**20
UPLOADS = ("/api/camera/phone", "/api/phone", "/api/import")
"""Routes under these state limits of their own."""

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
_COOKIE_SECONDS = 365 * 24 * 3600
_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data: blob:; media-src 'self' data: blob:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'self'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


def is_host(connection: HTTPConnection) -> bool:
    return bool(connection.scope["state"]["is_host"])


def host_only(connection: HTTPConnection) -> None:
    if not is_host(connection):
        raise HTTPException(403, "Only the table screen can do that.")


def actor_of(connection: HTTPConnection) -> Actor:
    is_table = is_host(connection) and connection.query_params.get("as", "table") == "table"
    return Actor(is_table, connection.scope["state"]["device"])


class Access:
    def __init__(self, app: ASGIApp, keys: Keys | None) -> None:
        self.app, self.keys = app, keys
        # A browser shares cookies between ports, so two servers on one computer need different names.
        self._key_cookie = f"doubledice-{hashlib.sha256(keys.host.encode()).hexdigest()[:6]}" if keys else ""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection = HTTPConnection(scope)
        key = self._best_key(connection)
        if refusal := self._refusal(connection, key):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            return await _error(scope["path"], *refusal)(scope, receive, send)

        device = connection.cookies.get("doubledice-device") or secrets.token_urlsafe(24)
        scope["state"] = {
            **scope.get("state", {}),
            "is_host": self.keys is None or key == self.keys.host,
            "device": hashlib.sha256(device.encode(errors="replace")).hexdigest(),
        }
        cookies = {"doubledice-device": device} | ({self._key_cookie: key} if key else {})
        fresh = {name: value for name, value in cookies.items() if connection.cookies.get(name) != value}

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                for name, value in fresh.items():
                    headers.append(
                        "set-cookie", f"{name}={value}; Max-Age={_COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax"
                    )
            await send(message)

        app = self._without_key_in_view(connection) or self.app
        return await app(scope, _limited(receive) if _is_small(scope) else receive, send_with_headers)

    def _best_key(self, connection: HTTPConnection) -> str | None:
        if self.keys is None:
            return None
        bearer = re.sub(r"(?i)^bearer +", "", connection.headers.get("authorization", ""))
        given = [connection.query_params.get("key", ""), connection.cookies.get(self._key_cookie, ""), bearer]
        for key in (self.keys.host, self.keys.join):
            if any(hmac.compare_digest(text.encode(errors="replace"), key.encode()) for text in given):
                return key
        return None

    def _refusal(self, connection: HTTPConnection, key: str | None) -> tuple[int, str] | None:
        headers, path = connection.headers, connection.scope["path"]
        host, origin = headers.get("host", ""), headers.get("origin")
        try:
            # Another name that leads here is a web site that has pointed its own name at this computer.
            if self.keys is None and urlsplit(f"//{host}").hostname not in _LOOPBACK_NAMES:
                return 403, "This page answers only at 127.0.0.1 or localhost. Start it with --lan to use other names."
            is_foreign = origin is not None and urlsplit(origin).netloc.lower() != host.lower()
        except ValueError:
            return 400, "The request's Host or Origin cannot be read."
        if is_foreign or (path.startswith("/api/") and headers.get("sec-fetch-site") in ("cross-site", "same-site")):
            return 403, "Another web site may not use this page."
        if self.keys and key is None and path != "/api/health":
            return (
                401,
                "This table needs its key. Scan the QR code on the table screen, or use the host's link.",
            )
        length = headers.get("content-length", "0")
        if _is_small(connection.scope) and (not length.isdecimal() or len(length) > 12 or int(length) > MAX_BODY):
            return 413, _TOO_LARGE
        return None

    def _without_key_in_view(self, connection: HTTPConnection) -> Response | None:
        """Once the key is in a cookie, take it out of the address bar, where the whole table could read it."""
        path, query = connection.scope["path"], connection.query_params
        is_browsing = "text/html" in connection.headers.get("accept", "") and connection.scope.get("method") == "GET"
        if not (is_browsing and "key" in query) or path.startswith(("/api/", "/overlay", "//", "/\\")):
            return None
        rest = urlencode([(name, value) for name, value in query.multi_items() if name != "key"])
        return RedirectResponse(f"{path}?{rest}" if rest else path)


_TOO_LARGE = f"A request may hold at most {MAX_BODY // 2**20} MB."


def _is_small(scope: Scope) -> bool:
    return bool(scope["type"] == "http" and not scope["path"].startswith(UPLOADS))


def _limited(receive: Receive) -> Receive:
    received = 0

    async def limited() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > MAX_BODY:
            raise HTTPException(413, _TOO_LARGE)
        return message

    return limited


def _error(path: str, status: int, text: str) -> Response:
    return refused(text, status) if path.startswith("/api/") else PlainTextResponse(text, status)
