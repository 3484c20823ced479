"""`/sandbox/...`: the controls of a Sandbox as JSON, for the page and for other processes."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from msgspec import Struct
from msgspec.structs import asdict
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from bridge.sandbox.chats import ChatType
from bridge.sandbox.faults import Order
from bridge.sandbox.state import Sandbox
from bridge.sandbox.wire import as_json


class NewChat(Struct, forbid_unknown_fields=True):
    id: int
    title: str
    type: ChatType | None = None
    forum: bool = False
    topics: tuple[int, ...] = ()
    closed_topics: tuple[int, ...] = ()
    blocked: bool = False


class MessageFilter(Struct, forbid_unknown_fields=True):
    chat_id: int | None = None


class Controls:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox

    def routes(self) -> list[Route]:
        return [
            Route("/sandbox/messages", self._messages),
            Route("/sandbox/counts", self._counts),
            Route("/sandbox/chats", self._add_chat, methods=["POST"]),
            Route("/sandbox/faults", self._order_fault, methods=["POST"]),
            Route("/sandbox/faults", self._cancel_faults, methods=["DELETE"]),
        ]

    async def _messages(self, request: Request) -> Response:
        with _refusing_bad_input():
            wanted = msgspec.convert(dict(request.query_params), MessageFilter, strict=False)
        return as_json(self._sandbox.messages(wanted.chat_id))

    async def _counts(self, request: Request) -> Response:
        return as_json(self._sandbox.counts())

    async def _add_chat(self, request: Request) -> Response:
        with _refusing_bad_input():
            new = msgspec.json.decode(await request.body(), type=NewChat)
            return as_json(self._sandbox.add_chat(**asdict(new)))

    async def _order_fault(self, request: Request) -> Response:
        with _refusing_bad_input():
            order = msgspec.json.decode(await request.body(), type=Order)
        self._sandbox.fail_next(order.fault, order.method, order.times, order.seconds)
        return as_json(self._sandbox.orders())

    async def _cancel_faults(self, request: Request) -> Response:
        self._sandbox.cancel_orders()
        return as_json(self._sandbox.orders())


@contextmanager
def _refusing_bad_input() -> Iterator[None]:
    try:
        yield
    except (msgspec.DecodeError, ValueError) as error:
        raise HTTPException(400, str(error)) from None
