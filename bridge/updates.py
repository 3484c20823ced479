"""Telegram's updates as the workbench's. One that cannot be read, or needs no answer, is None."""

from datetime import UTC, datetime
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

from pipelines.records.authority import Destination
from pipelines.records.units import LARGEST_ID
from workbench.chat.incoming import Incoming, Photo, Pressed, Quoted, Said
from workbench.wording.plain_text import normalised

_Id = Annotated[int, Meta(ge=-LARGEST_ID, le=LARGEST_ID)]
_Token = Annotated[str, Meta(pattern=r"\A[ -~]{0,256}\Z")]


class _Party(Struct):
    id: _Id
    is_bot: bool = False


class _PhotoSize(Struct):
    file_id: _Token
    file_size: _Id | None = None


class _Button(Struct):
    callback_data: _Token = ""


class _Keyboard(Struct):
    inline_keyboard: list[list[_Button]] = []


class _Quoted(Struct):
    message_id: _Id
    reply_markup: _Keyboard | None = None


class _Message(Struct):
    message_id: _Id
    date: Annotated[int, Meta(ge=0, le=2**33)]
    chat: _Party
    sender: _Party | None = field(name="from", default=None)
    sender_chat: _Party | None = None
    message_thread_id: _Id | None = None
    is_topic_message: bool = False
    text: Annotated[str, Meta(max_length=8_192)] = ""
    caption: Annotated[str, Meta(max_length=8_192)] = ""
    photo: list[_PhotoSize] = []  # the largest last
    reply_to_message: _Quoted | None = None

    @property
    def place(self) -> Destination:
        # A reply outside any topic has a thread id too, which is only its chain of replies.
        topic_id = self.message_thread_id if self.is_topic_message else None
        return Destination(chat_id=self.chat.id, topic_id=topic_id)


class _Press(Struct):
    id: _Token
    sender: _Party = field(name="from")
    message: _Message
    data: _Token


class _Update(Struct):
    update_id: _Id
    message: _Message | None = None
    callback_query: _Press | None = None


def update_id(raw: object) -> int | None:
    """Read apart from the rest, so that the offset also moves past what cannot be decoded."""
    identity = raw.get("update_id") if isinstance(raw, dict) else None
    return identity if type(identity) is int else None


def decoded(raw: object, now: datetime) -> Incoming | None:
    try:
        update = msgspec.convert(raw, _Update)
    except (msgspec.ValidationError, UnicodeError):
        return None
    if update.callback_query:
        return _pressed(update.update_id, update.callback_query, now)
    return _said(update.update_id, update.message) if update.message else None


def _pressed(identity: int, press: _Press, now: datetime) -> Pressed | None:
    if press.sender.is_bot:
        return None
    return Pressed(
        id=identity,
        at=now,
        user_id=press.sender.id,
        place=press.message.place,
        message_id=press.message.message_id,
        query_id=press.id,
        data=press.data,
    )


def _said(identity: int, message: _Message) -> Said | None:
    """With `sender_chat`, the sender is only a placeholder for an anonymous admin or a channel."""
    text, sender = normalised(message.text or message.caption), message.sender
    if sender is None or sender.is_bot or message.sender_chat or not (text or message.photo):
        return None
    largest = message.photo[-1] if message.photo else None
    return Said(
        id=identity,
        at=datetime.fromtimestamp(message.date, UTC),
        user_id=sender.id,
        place=message.place,
        message_id=message.message_id,
        text=text,
        photo=Photo(file_id=largest.file_id, size=largest.file_size) if largest else None,
        reply_to=_quoted(message.reply_to_message),
    )


def _quoted(quoted: _Quoted | None) -> Quoted | None:
    if quoted is None or quoted.reply_markup is None:
        return None
    buttons = [button for row in quoted.reply_markup.inline_keyboard for button in row]
    return Quoted(message_id=quoted.message_id, data=buttons[0].callback_data) if buttons else None
