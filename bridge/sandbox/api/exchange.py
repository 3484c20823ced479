"""What every route does with a request: reading it, waiting during it, and answering it."""

import asyncio
import math
import time
from collections.abc import Callable, Mapping
from typing import TypeVar
from urllib.parse import parse_qsl

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from bridge.sandbox.world.rules import BadRequest
from bridge.sandbox.world.wire import Failure, ResponseParameters

Shape = TypeVar("Shape")
Found = TypeVar("Found")

_LOOK_EVERY_S = 0.05

# A form carries nested values as JSON text.
_NESTED = ("reply_markup", "reply_parameters", "allowed_updates", "commands", "scope")


def is_upload(request: Request) -> bool:
    return _content_type(request).startswith("multipart/form-data")


async def parameters_of(request: Request) -> dict[str, object]:
    """The query and the body together. An uploaded file is its bytes."""
    try:
        parameters = {**request.query_params, **await _body(request)}
        for name in _NESTED:
            if isinstance(nested := parameters.get(name), str):
                parameters[name] = msgspec.json.decode(nested)
    except UnicodeDecodeError:
        raise BadRequest("strings must be encoded in UTF-8") from None
    except msgspec.DecodeError as error:
        raise BadRequest(f"can't parse JSON: {error}") from None
    return parameters


def read(parameters: Mapping[str, object], shape: type[Shape]) -> Shape:
    try:
        # Not strict, because a form carries numbers as text.
        return msgspec.convert(parameters, shape, strict=False, builtin_types=(bytes,))
    except msgspec.ValidationError as error:
        raise BadRequest(str(error)) from None


async def _body(request: Request) -> dict[str, object]:
    if is_upload(request):
        async with request.form(max_files=1) as form:
            return {
                name: value if isinstance(value, str) else await value.read()
                for name, value in form.items()
            }
    body = await request.body()
    if not body:
        return {}
    if _content_type(request).startswith("application/json"):
        return msgspec.json.decode(body, type=dict[str, object])
    if _content_type(request).startswith("application/x-www-form-urlencoded"):
        return dict(parse_qsl(body.decode(), keep_blank_values=True, errors="strict"))
    raise BadRequest("the sandbox reads only JSON and forms")


def _content_type(request: Request) -> str:
    return request.headers.get("content-type", "").lower()


def as_json(body: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(body), status, media_type="application/json")


def success(result: object) -> Response:
    return as_json({"ok": True, "result": result})


def failure(
    status: int, description: str, parameters: ResponseParameters | None = None
) -> Response:
    return as_json(Failure(False, status, description, parameters), status)


async def until(look: Callable[[], Found], timeout: float = math.inf) -> Found:
    """What `look` finds, or its last empty answer once time is up.

    It waits for what another thread does, without a thread for each waiter.
    """
    deadline = time.monotonic() + timeout
    while not (found := look()) and time.monotonic() < deadline:
        await asyncio.sleep(_LOOK_EVERY_S)
    return found


async def disconnection(request: Request) -> None:
    """Returns once the client has gone."""
    while (await request.receive())["type"] != "http.disconnect":
        pass
