"""The Bot API, the controls and the page as one application. Every error has Telegram's shape."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from bridge.sandbox.bot_api import BotApi
from bridge.sandbox.controls import Controls
from bridge.sandbox.guard import Guard
from bridge.sandbox.misbehaviour import HangUp
from bridge.sandbox.page.routes import Page
from bridge.sandbox.state import Sandbox
from bridge.sandbox.wire import failure


def build_app(sandbox: Sandbox, hang_up: HangUp) -> Starlette:
    return Starlette(
        routes=[
            *BotApi(sandbox, hang_up).routes(),
            *Controls(sandbox).routes(),
            *Page(sandbox).routes(),
        ],
        middleware=[Middleware(Guard)],
        exception_handlers={HTTPException: _explain, ClientDisconnect: _explain},
    )


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return failure(error.status_code, error.detail)
    return failure(400, "the connection closed before the body arrived")
