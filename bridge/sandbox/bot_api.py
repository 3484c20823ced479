"""`/bot<token>/<method>`: every request is counted, then answered or failed as ordered."""

import re
from urllib.parse import parse_qsl

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from bridge.sandbox import wire
from bridge.sandbox.faults import Method
from bridge.sandbox.methods import HANDLERS, Call
from bridge.sandbox.misbehaviour import HangUp, act_out
from bridge.sandbox.rules import BadRequest, Refusal
from bridge.sandbox.state import Sandbox

_TOKEN = re.compile(r"(?P<bot_id>[1-9][0-9]{0,15}):[A-Za-z0-9_-]+")

# Telegram ignores the case of a method's name.
_METHODS = {method.lower(): method for method in Method}


class BotApi:
    def __init__(self, sandbox: Sandbox, hang_up: HangUp) -> None:
        self._sandbox = sandbox
        self._hang_up = hang_up

    def routes(self) -> list[Route]:
        return [Route("/bot{token}/{method}", self._answer, methods=["GET", "POST"])]

    async def _answer(self, request: Request) -> Response:
        name = request.path_params["method"]
        method = _METHODS.get(name.lower())
        self._sandbox.record_request(str(method or name))
        try:
            bot_id = _bot_id(request.path_params["token"])
            if method is None:
                raise Refusal(404, "Not Found")
            call = Call(bot_id, await _parameters(request))
            return await self._perform(method, call, request)
        except Refusal as refusal:
            return wire.failure(refusal.status, refusal.description)

    async def _perform(self, method: Method, call: Call, request: Request) -> Response:
        handler = HANDLERS[method]
        order = self._sandbox.take_order(method)
        if order is None:
            return wire.success(handler(self._sandbox, call))
        result = handler(self._sandbox, call) if order.fault.delivers else None
        return await act_out(order, result, request, self._hang_up)


def _bot_id(token: str) -> int:
    match = _TOKEN.fullmatch(token)
    if match is None:
        raise Refusal(401, "Unauthorized")
    return int(match["bot_id"])


async def _parameters(request: Request) -> dict[str, object]:
    content_type = request.headers.get("content-type", "").lower()
    try:
        parameters = {**request.query_params, **_decode(await request.body(), content_type)}
        # A form carries nested values as JSON text.
        if isinstance(markup := parameters.get("reply_markup"), str):
            parameters["reply_markup"] = msgspec.json.decode(markup)
    except UnicodeDecodeError:
        raise BadRequest("strings must be encoded in UTF-8") from None
    except msgspec.DecodeError as error:
        raise BadRequest(f"can't parse JSON: {error}") from None
    return parameters


def _decode(body: bytes, content_type: str) -> dict[str, object]:
    if not body:
        return {}
    if content_type.startswith("application/json"):
        return msgspec.json.decode(body, type=dict[str, object])
    if content_type.startswith("application/x-www-form-urlencoded"):
        return dict(parse_qsl(body.decode(), keep_blank_values=True, errors="strict"))
    raise BadRequest("the sandbox reads only JSON and URL-encoded forms")
