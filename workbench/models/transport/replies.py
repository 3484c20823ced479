"""The text in each API's reply. It counts only if the model says that it finished."""

from typing import Final

import msgspec
from msgspec import Struct

from workbench.models.failures import ModelFailure
from workbench.models.transport.endpoints import Api, is_prohibited


class _Message(Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Part(Struct):
    type: str
    text: str = ""


class _Item(Struct):
    type: str
    content: list[_Part] | None = None


class _Completion(Struct):
    choices: tuple[_Choice]
    model: str = ""

    def text(self) -> str:
        (choice,) = self.choices
        _require_finished(
            is_declined=bool(choice.message.refusal) or choice.finish_reason == "content_filter",
            is_whole=choice.finish_reason == "stop",
        )
        return choice.message.content or ""


class _Response(Struct):
    output: list[_Item]
    status: str | None = None
    model: str = ""

    def text(self) -> str:
        messages = [item for item in self.output if item.type == "message"]
        parts = [part for message in messages for part in message.content or ()]
        _require_finished(
            is_declined=any(part.type == "refusal" for part in parts),
            is_whole=self.status == "completed",
        )
        return "".join(part.text for part in parts if part.type == "output_text")


class _AnthropicMessage(Struct):
    content: list[_Part]
    stop_reason: str | None = None
    model: str = ""

    def text(self) -> str:
        _require_finished(
            is_declined=self.stop_reason == "refusal", is_whole=self.stop_reason == "end_turn"
        )
        return "".join(part.text for part in self.content if part.type == "text")


_Reply = _Completion | _Response | _AnthropicMessage
_SHAPES: Final[dict[Api, type[_Reply]]] = {
    "chat": _Completion,
    "responses": _Response,
    "messages": _AnthropicMessage,
}


def text_of(api: Api, body: bytes) -> str:
    try:
        reply: _Reply = msgspec.json.decode(body, type=_SHAPES[api])
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise ModelFailure("model_not_the_api") from None
    if is_prohibited(model=reply.model):  # a server can answer for an alias with any model
        raise ModelFailure("model_prohibited")
    text = reply.text()
    if not text.strip():
        raise ModelFailure("model_reply_empty")
    return text


def _require_finished(*, is_declined: bool, is_whole: bool) -> None:
    if is_declined:
        raise ModelFailure("model_declined")
    if not is_whole:
        raise ModelFailure("model_reply_unfinished")
