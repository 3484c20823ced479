"""What Telegram refuses, and what it changes without saying so."""

import re

from bridge.sandbox.chats import Chat

MAX_TEXT_CODE_POINTS = 4096
MAX_RAW_TEXT_BYTES = 32_768
MAX_CALLBACK_BYTES = 64

_DROPPED = re.compile(r"[\r\u2028-\u202e]")
_CONTROL_EXCEPT_NEWLINE = re.compile(r"[\x00-\x09\x0b-\x1f]")


class Refusal(Exception):
    """A Bot API error, with Telegram's status code and wording."""

    def __init__(self, status: int, description: str) -> None:
        super().__init__(description)
        self.status = status
        self.description = description


class BadRequest(Refusal):
    def __init__(self, cause: str) -> None:
        super().__init__(400, f"Bad Request: {cause}")


def kept_text(sent: str) -> str:
    """The text that the reader sees."""
    if len(sent.encode()) > MAX_RAW_TEXT_BYTES:
        raise BadRequest("text is too long")
    text = _DROPPED.sub("", sent)
    text = _CONTROL_EXCEPT_NEWLINE.sub(" ", text).strip(" \n")
    if not text.strip():
        raise BadRequest("message text is empty")
    if len(text) > MAX_TEXT_CODE_POINTS:
        raise BadRequest("message is too long")
    return text


def kept_topic(chat: Chat, asked: int | None) -> int | None:
    """The topic in which a message lands; None is the chat itself, or a forum's General."""
    if not asked:
        return None
    if chat.type != "private" and not chat.forum:
        # No error, on purpose: Telegram drops the id and posts to the whole group.
        return None
    if asked in chat.closed_topics:
        raise BadRequest("TOPIC_CLOSED")
    if asked not in chat.topics:
        raise BadRequest("message thread not found")
    return asked


def check_bot_may_write(chat: Chat) -> None:
    if not chat.blocked:
        return
    if chat.type == "private":
        raise Refusal(403, "Forbidden: bot was blocked by the user")
    raise Refusal(403, f"Forbidden: bot was kicked from the {chat.type} chat")


def check_callback_data(data: str) -> None:
    if not 1 <= len(data.encode()) <= MAX_CALLBACK_BYTES:
        raise BadRequest("BUTTON_DATA_INVALID")
