"""`/sandbox/...`: the controls of a Sandbox as JSON, for the page and for other processes."""

from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import asdict
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from bridge.sandbox.api.exchange import as_json, read
from bridge.sandbox.world.chats import ChatType, Person
from bridge.sandbox.world.faults import Order
from bridge.sandbox.world.state import Sandbox

Shape = TypeVar("Shape")


class NewChat(Struct, forbid_unknown_fields=True):
    id: int
    title: str
    type: ChatType | None = None
    forum: bool = False
    topics: tuple[int, ...] = ()
    closed_topics: tuple[int, ...] = ()
    blocked: bool = False
    bot_is_admin: bool = False
    members: tuple[int, ...] = ()


class MessageFilter(Struct, forbid_unknown_fields=True):
    chat_id: int | None = None


class RateSwitch(Struct, forbid_unknown_fields=True):
    enforced: bool


class Controls:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox

    def routes(self) -> list[Route]:
        return [
            Route("/sandbox/messages", self._messages),
            Route("/sandbox/counts", self._counts),
            Route("/sandbox/chats", self._add_chat, methods=["POST"]),
            Route("/sandbox/people", self._add_person, methods=["POST"]),
            Route("/sandbox/rates", self._rates, methods=["GET", "POST"]),
            Route("/sandbox/faults", self._order_fault, methods=["POST"]),
            Route("/sandbox/faults", self._cancel_faults, methods=["DELETE"]),
        ]

    async def _messages(self, request: Request) -> Response:
        wanted = read(dict(request.query_params), MessageFilter)
        return as_json(self._sandbox.messages(wanted.chat_id))

    async def _counts(self, request: Request) -> Response:
        return as_json(self._sandbox.counts())

    async def _add_chat(self, request: Request) -> Response:
        return as_json(self._sandbox.add_chat(**asdict(await _body(request, NewChat))))

    async def _add_person(self, request: Request) -> Response:
        person = await _body(request, Person)
        self._sandbox.add_person(person)
        return as_json(person)

    async def _rates(self, request: Request) -> Response:
        rates = self._sandbox.rates
        if request.method == "POST":
            rates.enforced = (await _body(request, RateSwitch)).enforced
        return as_json({"enforced": rates.enforced, "refused": rates.refused})

    async def _order_fault(self, request: Request) -> Response:
        order = await _body(request, Order)
        self._sandbox.fail_next(order.fault, order.method, order.times, order.seconds)
        return as_json(self._sandbox.orders())

    async def _cancel_faults(self, request: Request) -> Response:
        self._sandbox.cancel_orders()
        return as_json(self._sandbox.orders())


async def _body(request: Request, shape: type[Shape]) -> Shape:
    return msgspec.json.decode(await request.body(), type=shape)
