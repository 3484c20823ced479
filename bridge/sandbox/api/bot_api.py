"""`/bot<token>/<method>`: every request is counted, then answered, held or failed as ordered."""

import asyncio
import re
from collections.abc import Awaitable

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from bridge.sandbox.api.exchange import disconnection, parameters_of, success, until
from bridge.sandbox.api.methods import HANDLERS, Call
from bridge.sandbox.api.misbehaviour import HangUp, act_out
from bridge.sandbox.world.faults import Method
from bridge.sandbox.world.holds import Point
from bridge.sandbox.world.rules import ApiError
from bridge.sandbox.world.state import Sandbox

_TOKEN = re.compile(r"(?P<bot_id>[1-9][0-9]{0,15}):[A-Za-z0-9_-]+")

# Telegram ignores the case of a method's name.
_METHODS = {method.lower(): method for method in Method}


class BotApi:
    def __init__(self, sandbox: Sandbox, hang_up: HangUp) -> None:
        self._sandbox = sandbox
        self._hang_up = hang_up

    def routes(self) -> list[Route]:
        return [
            Route("/bot{token}/{method}", self._answer, methods=["GET", "POST"]),
            Route("/file/bot{token}/photos/{file_id}", self._download),
        ]

    async def _answer(self, request: Request) -> Response:
        name = request.path_params["method"]
        method = _METHODS.get(name.lower())
        self._sandbox.record_request(str(method or name))
        bot_id = _bot_id(request.path_params["token"])
        if method is None:
            raise ApiError(404, "Not Found")
        call = Call(bot_id, await parameters_of(request))

        await self._stop_if_held(method, "before", call, request)
        order = self._sandbox.take_order(method)
        takes_effect = order is None or order.fault.delivers
        result = await self._perform(method, call, request) if takes_effect else None
        if result != []:  # A poll that found nothing is no place to stop.
            await self._stop_if_held(method, "after", call, request)
        if order is None:
            return success(result)
        return await act_out(order, result, request, self._hang_up)

    async def _perform(self, method: Method, call: Call, request: Request) -> object:
        work = HANDLERS[method](self._sandbox, call)
        return await (_while_connected(request, work) if method == Method.GET_UPDATES else work)

    async def _stop_if_held(
        self, method: Method, point: Point, call: Call, request: Request
    ) -> None:
        if hold := self._sandbox.holds.catch(method, point, str(call.parameters.get("chat_id"))):
            await _while_connected(request, until(hold.released.is_set))

    async def _download(self, request: Request) -> Response:
        self._sandbox.record_request("download")
        _bot_id(request.path_params["token"])
        content = self._sandbox.file(request.path_params["file_id"])
        if content is None:
            raise ApiError(404, "Not Found")
        return Response(content, media_type="application/octet-stream")


async def _while_connected(request: Request, work: Awaitable[object]) -> object:
    """The work's result. It is given up when its client leaves."""
    working, leaving = asyncio.ensure_future(work), asyncio.create_task(disconnection(request))
    try:
        await asyncio.wait((working, leaving), return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()


def _bot_id(token: str) -> int:
    match = _TOKEN.fullmatch(token)
    if match is None:
        raise ApiError(401, "Unauthorized")
    return int(match["bot_id"])
