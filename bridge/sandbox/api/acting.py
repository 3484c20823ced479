"""`/sandbox/...`: acting as a person over HTTP, for the page and for other processes."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from bridge.sandbox.api.exchange import as_json, parameters_of, read, until
from bridge.sandbox.world import rules
from bridge.sandbox.world.chats import Message
from bridge.sandbox.world.rules import ApiError, BadRequest
from bridge.sandbox.world.seats import Seat
from bridge.sandbox.world.state import Sandbox

Wait = Annotated[float, Meta(ge=0, le=120)]


class Seated(Struct, kw_only=True, forbid_unknown_fields=True):
    user_id: int
    chat_id: int | None = None
    topic_id: int | None = None
    anonymous: bool = False


class Say(Seated, kw_only=True):
    text: str = ""
    photo: bytes | None = None
    reply_to: int | None = None
    sent_at: Annotated[datetime, Meta(tz=True)] | None = None


class Follow(Seated, kw_only=True):
    link: str


class Edit(Seated, kw_only=True):
    message_id: int
    text: str


class PressButton(Seated, kw_only=True):
    message_id: int
    data: str
    wait: Wait = 0


class Next(Seated, kw_only=True):
    after: int = 0
    wait: Wait = 0


class Answer(Struct):
    answered: bool
    text: str
    is_alert: bool


class Acting:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox

    def routes(self) -> list[Route]:
        return [
            Route("/sandbox/say", self._say, methods=["POST"]),
            Route("/sandbox/follow", self._follow, methods=["POST"]),
            Route("/sandbox/edit", self._edit, methods=["POST"]),
            Route("/sandbox/press", self._press, methods=["POST"]),
            Route("/sandbox/next", self._next),
            Route("/sandbox/photos/{file_id}", self._photo),
        ]

    async def _say(self, request: Request) -> Response:
        asked = read(await parameters_of(request), Say)
        seat = self._seat(asked)
        reply_to = self._message(seat, asked.reply_to) if asked.reply_to else None
        if asked.photo is None:
            return as_json(seat.say(asked.text, reply_to=reply_to, sent_at=asked.sent_at))
        if rules.image_type(asked.photo) is None:
            raise BadRequest("a photo must be a PNG, JPEG, GIF or WebP file")
        return as_json(seat.send_photo(asked.photo, asked.text, reply_to=reply_to))

    async def _follow(self, request: Request) -> Response:
        asked = read(await parameters_of(request), Follow)
        return as_json(self._seat(asked).follow(asked.link))

    async def _edit(self, request: Request) -> Response:
        asked = read(await parameters_of(request), Edit)
        seat = self._seat(asked)
        return as_json(seat.edit(self._message(seat, asked.message_id), asked.text))

    async def _press(self, request: Request) -> Response:
        asked = read(await parameters_of(request), PressButton)
        seat = self._seat(asked)
        press = seat.press_data(asked.data, self._message(seat, asked.message_id))
        answered = await until(press.answered.is_set, asked.wait)
        return as_json(Answer(answered, press.text, press.is_alert))

    async def _next(self, request: Request) -> Response:
        asked = read(await parameters_of(request), Next)
        seat = self._seat(asked)
        return as_json(await until(lambda: seat.first_after(asked.after, 0), asked.wait))

    async def _photo(self, request: Request) -> Response:
        content = self._sandbox.file(request.path_params["file_id"]) or b""
        media_type = rules.image_type(content)
        if media_type is None:
            raise ApiError(404, "there is no such photo")
        headers = {"X-Content-Type-Options": "nosniff"}
        return Response(content, media_type=media_type, headers=headers)

    def _seat(self, asked: Seated) -> Seat:
        return Seat(
            self._sandbox, asked.user_id, asked.chat_id, asked.topic_id, anonymous=asked.anonymous
        )

    def _message(self, seat: Seat, message_id: int) -> Message:
        message = self._sandbox.message(seat.chat_id, message_id)
        if message is None:
            raise BadRequest(f"chat {seat.chat_id} has no message {message_id}")
        return message
