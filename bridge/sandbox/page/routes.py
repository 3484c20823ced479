"""Serves the page and its two assets. All text is escaped, and nothing loads from elsewhere."""

from datetime import datetime, timedelta, timezone
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from bridge.sandbox.page.view import look_at
from bridge.sandbox.page.wording import KOREAN, WORDING
from bridge.sandbox.world.faults import Fault
from bridge.sandbox.world.rules import BOT_USERNAME
from bridge.sandbox.world.state import Sandbox

_HERE = Path(__file__).parent
_KST = timezone(timedelta(hours=9))
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}


class Page:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox

    def routes(self) -> list[BaseRoute]:
        return [Route("/", self._show), Mount("/static", StaticFiles(directory=_HERE / "static"))]

    async def _show(self, request: Request) -> Response:
        query = request.query_params
        if query.get("seen") == self._sandbox.version:
            return Response(status_code=204, headers=_HEADERS)
        html = _TEMPLATES.get_template("page.html").render(
            view=look_at(self._sandbox, query),
            words=WORDING.get(query.get("lang", ""), KOREAN),
            place={name: query[name] for name in ("chat", "topic", "as") if query.get(name)},
            name_of=lambda user_id: self._sandbox.person(user_id).name,
            bot_link=f"https://t.me/{BOT_USERNAME}",
            faults=list(Fault),
        )
        return HTMLResponse(html, headers=_HEADERS)


def _in_kst(moment: datetime, pattern: str) -> str:
    return moment.astimezone(_KST).strftime(pattern)


_TEMPLATES = Environment(
    loader=FileSystemLoader(_HERE / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["kst"] = _in_kst
