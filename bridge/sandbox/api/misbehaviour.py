"""What each fault looks like to the client."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import assert_never, cast

from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from bridge.sandbox.api.exchange import as_json, disconnection, failure, success
from bridge.sandbox.world import wire
from bridge.sandbox.world.chats import GENERAL_TOPIC
from bridge.sandbox.world.faults import (
    DEFAULT_RETRY_AFTER_SECONDS,
    DEFAULT_STALL_SECONDS,
    Fault,
    Order,
)
from bridge.sandbox.world.rules import TooManyRequests

# Closes a request's connection. ASGI has no way to, so the server lends one.
HangUp = Callable[[Request], None]

MIGRATED_TO_CHAT_ID = -1_009_999_999_999


async def act_out(order: Order, result: object, request: Request, hang_up: HangUp) -> Response:
    """Fail a request as ordered. `result` is the true answer, if the call took effect."""
    if order.fault in (Fault.STALL, Fault.DELIVER_THEN_STALL):
        await _stall(request, order.seconds or DEFAULT_STALL_SECONDS)
    if order.fault in (Fault.STALL, Fault.DELIVER_THEN_DROP):
        hang_up(request)
        await disconnection(request)
    return _reply(order, result, request.url.path)


async def _stall(request: Request, seconds: float) -> None:
    """Wait, but no longer than the connection lasts, so that shutdown is never held up."""
    with suppress(TimeoutError):
        await asyncio.wait_for(disconnection(request), seconds)


def _reply(order: Order, result: object, path: str) -> Response:
    match order.fault:
        case Fault.STALL | Fault.DELIVER_THEN_DROP:
            return Response()  # The connection is closed: nobody reads this.
        case Fault.DELIVER_THEN_STALL:
            return success(result)
        case Fault.NOT_JSON:
            return _html(200, "OK")
        case Fault.RESULT_TRUE:
            return success(True)
        case Fault.EMPTY_OBJECT:
            return as_json({})
        case Fault.WRONG_CHAT:
            return success(_in_another_chat(cast(wire.Message, result)))
        case Fault.WRONG_TOPIC:
            return success(_in_another_topic(cast(wire.Message, result)))
        case Fault.RATE_LIMITED:
            raise TooManyRequests(order.seconds or DEFAULT_RETRY_AFTER_SECONDS)
        case Fault.SERVER_ERROR:
            return failure(500, "Internal Server Error")
        case Fault.BAD_GATEWAY:
            return _html(502, "Bad Gateway")
        case Fault.BAD_REQUEST:
            return failure(400, "Bad Request: chat not found")
        case Fault.FORBIDDEN:
            return failure(403, "Forbidden: bot was blocked by the user")
        case Fault.CHAT_MIGRATED:
            return _migrated()
        case Fault.REDIRECT:
            # The target works, so a client that follows redirects shows up in the counts.
            return RedirectResponse(f"{path}?redirected=1", 307)
        case _:
            assert_never(order.fault)


def _html(status: int, phrase: str) -> Response:
    return HTMLResponse(f"<html><body><h1>{status} {phrase}</h1></body></html>", status)


def _migrated() -> Response:
    parameters = wire.ResponseParameters(migrate_to_chat_id=MIGRATED_TO_CHAT_ID)
    description = "Bad Request: group chat was upgraded to a supergroup chat"
    return failure(400, description, parameters)


def _in_another_chat(receipt: wire.Message) -> wire.Message:
    step = 1 if receipt.chat.id > 0 else -1
    return replace(receipt, chat=replace(receipt.chat, id=receipt.chat.id + step))


def _in_another_topic(receipt: wire.Message) -> wire.Message:
    topic_id = receipt.message_thread_id or GENERAL_TOPIC
    return replace(receipt, message_thread_id=topic_id + 1, is_topic_message=True)
