"""The checks in front of every request: host, origin, size and login.

This is plain ASGI middleware, so that it covers marimo's WebSockets too.
"""

import ipaddress
from typing import Final
from urllib.parse import urlencode, urlsplit

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from pipelines.records.findings import Refusal
from pipelines.records.units import LANGUAGES, Language
from workbench.web.site import Site
from workbench.web.uploads import MAX_UPLOAD_BYTES, UPLOAD_PATH
from workbench.web.visit import Visit
from workbench.wording.languages import language_for

MAX_BODY_BYTES: Final = 1_000_000
LANGUAGE_COOKIE: Final = "coachbench_language"
_OPEN_PATHS: Final = ("/login", "/setup", "/enter", "/language", "/favicon.ico")


class Guard:
    def __init__(self, app: ASGIApp, site: Site, default_language: Language | None) -> None:
        self._app, self._site, self._default_language = app, site, default_language

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        connection = HTTPConnection(scope)
        visit = self._visit(connection)
        refusal = self._refusal(connection, visit)
        if refusal is None:
            scope["state"] = {**scope.get("state", {}), "visit": visit}
            scope["meta"] = {"visit": visit}  # marimo hands this on to the cells
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await refusal(scope, receive, send)

    def _visit(self, connection: HTTPConnection) -> Visit:
        token = connection.cookies.get(login_cookie(connection), "")
        address = connection.client.host if connection.client else ""
        return Visit(self._site, token, self._language(connection), address)

    def _language(self, connection: HTTPConnection) -> Language:
        chosen = connection.cookies.get(LANGUAGE_COOKIE)
        for language in LANGUAGES:
            if language == chosen:
                return language
        accepted = connection.headers.get("accept-language", "ko")
        return self._default_language or language_for(accepted)

    def _refusal(self, connection: HTTPConnection, visit: Visit) -> Response | None:
        say, headers, path = visit.say, connection.headers, connection.scope["path"]
        if not self._is_our_host(headers.get("host", "")):
            return PlainTextResponse(say("door.wrong_host"), 400)
        if not self._is_our_origin(connection):
            return PlainTextResponse(say("door.wrong_origin"), 403)
        length = headers.get("content-length", "0")
        limit = MAX_UPLOAD_BYTES if path == UPLOAD_PATH else MAX_BODY_BYTES
        if "transfer-encoding" in headers or not length.isdecimal() or int(length) > limit:
            return PlainTextResponse(say("door.too_large"), 413)
        if path in _OPEN_PATHS or path.startswith("/static/"):
            return None
        try:
            is_logged_in = self._site.staff_for(visit.token) is not None
        except Refusal as damage:
            return PlainTextResponse(say.refusal(damage), 503)
        return None if is_logged_in else _to_the_login(connection)

    def _is_our_host(self, host: str) -> bool:
        """Any other name could be a stranger's, pointed at this address to get past the browser."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if name not in ("localhost", urlsplit(self._site.public_url or "").hostname):
                ipaddress.ip_address(name)
        except ValueError:
            return False
        return True

    def _is_our_origin(self, connection: HTTPConnection) -> bool:
        origin = connection.headers.get("origin")
        return origin in (
            None,
            self._site.public_url or None,
            f"http://{connection.headers['host']}",
        )


def login_cookie(connection: HTTPConnection) -> str:
    """Named for the port, since browsers share cookies between a demo and a practice."""
    _, port = connection.scope.get("server") or ("", 0)
    return f"coachbench_{port}"


def _to_the_login(connection: HTTPConnection) -> Response:
    """A page is sent to the form. A click on an open page gets a 401, which its script acts on."""
    if connection.scope.get("method") != "GET" or "/api/" in connection.scope["path"]:
        return PlainTextResponse("", 401)
    url = connection.url
    wanted = f"{url.path}?{url.query}" if url.query else url.path
    return RedirectResponse(f"/login?{urlencode({'next': wanted})}", 303)
