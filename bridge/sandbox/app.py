"""The Bot API, the controls and the page as one application. Every error has Telegram's shape."""

from msgspec import DecodeError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from bridge.sandbox.api.acting import Acting
from bridge.sandbox.api.bot_api import BotApi
from bridge.sandbox.api.controls import Controls
from bridge.sandbox.api.exchange import failure
from bridge.sandbox.api.guard import Guard
from bridge.sandbox.api.misbehaviour import HangUp
from bridge.sandbox.page.routes import Page
from bridge.sandbox.world.rules import ApiError
from bridge.sandbox.world.state import Sandbox
from bridge.sandbox.world.wire import ResponseParameters

_EXPECTED = (ApiError, HTTPException, ClientDisconnect, DecodeError, ValueError)


def build_app(sandbox: Sandbox, hang_up: HangUp) -> Starlette:
    return Starlette(
        routes=[
            *BotApi(sandbox, hang_up).routes(),
            *Controls(sandbox).routes(),
            *Acting(sandbox).routes(),
            *Page(sandbox).routes(),
        ],
        middleware=[Middleware(Guard)],
        exception_handlers=dict.fromkeys(_EXPECTED, _explain),
    )


async def _explain(request: Request, error: Exception) -> Response:
    match error:
        case ApiError():
            wait = ResponseParameters(retry_after=error.retry_after) if error.retry_after else None
            return failure(error.status, error.description, wait)
        case HTTPException():
            return failure(error.status_code, error.detail)
        case ClientDisconnect():
            return failure(400, "the connection closed before the answer")
        case _:
            return failure(400, str(error))
