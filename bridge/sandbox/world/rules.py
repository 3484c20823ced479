"""What Telegram refuses, and what it changes without saying so."""

import math
import re

from bridge.sandbox.world.chats import Button, Chat, Command, Message

MAX_TEXT_CODE_POINTS = 4096
MAX_RAW_TEXT_BYTES = 32_768
MAX_CAPTION_CODE_POINTS = 1024
MAX_CALLBACK_BYTES = 64
MAX_ANSWER_CODE_POINTS = 200
MAX_PHOTO_BYTES = 10 * 1024 * 1024
MAX_DOWNLOAD_BYTES = 20 * 1024 * 1024

START_PAYLOAD = re.compile(r"[A-Za-z0-9_-]{1,64}")
COMMAND = re.compile(r"/[A-Za-z0-9_]{1,64}(?:@(?P<bot>[A-Za-z0-9_]+))?")
BOT_USERNAME = "coachbench_sandbox_bot"

_MENU_COMMAND = re.compile(r"[a-z0-9_]{1,32}")
_IMAGE_TYPES = {
    b"\x89PNG": "image/png",
    b"\xff\xd8\xff": "image/jpeg",
    b"GIF8": "image/gif",
    b"RIFF": "image/webp",
}

_DROPPED = re.compile(r"[\r\u2028-\u202e]")
_CONTROL_EXCEPT_NEWLINE = re.compile(r"[\x00-\x09\x0b-\x1f]")


class ApiError(Exception):
    """A Bot API error, with Telegram's status code and wording."""

    def __init__(self, status: int, description: str, retry_after: int | None = None) -> None:
        super().__init__(description)
        self.status = status
        self.description = description
        self.retry_after = retry_after


class BadRequest(ApiError):
    def __init__(self, cause: str) -> None:
        super().__init__(400, f"Bad Request: {cause}")


class TooManyRequests(ApiError):
    def __init__(self, wait_s: float) -> None:
        seconds = max(1, math.ceil(wait_s))
        super().__init__(429, f"Too Many Requests: retry after {seconds}", seconds)


def kept_text(sent: str) -> str:
    """The text that the reader sees."""
    if len(sent.encode()) > MAX_RAW_TEXT_BYTES:
        raise BadRequest("text is too long")
    text = _cleaned(sent)
    if not text.strip():
        raise BadRequest("message text is empty")
    if len(text) > MAX_TEXT_CODE_POINTS:
        raise BadRequest("message is too long")
    return text


def kept_caption(sent: str) -> str:
    caption = _cleaned(sent)
    if len(caption) > MAX_CAPTION_CODE_POINTS:
        raise BadRequest("message caption is too long")
    return caption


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
        raise ApiError(403, "Forbidden: bot was blocked by the user")
    raise ApiError(403, f"Forbidden: bot was kicked from the {chat.type} chat")


def check_button(button: Button) -> None:
    if button.callback_data is None:
        if button.url is None:
            raise BadRequest("text buttons are unallowed in the inline keyboard")
    elif not 1 <= len(button.callback_data.encode()) <= MAX_CALLBACK_BYTES:
        raise BadRequest("BUTTON_DATA_INVALID")


def check_command(command: Command) -> None:
    if not _MENU_COMMAND.fullmatch(command.command):
        raise BadRequest("BOT_COMMAND_INVALID")
    if not 1 <= len(command.description) <= 256:
        raise BadRequest("BOT_COMMAND_DESCRIPTION_INVALID")


def check_photo(content: bytes) -> None:
    if len(content) > MAX_PHOTO_BYTES:
        raise BadRequest("file is too big for a photo")
    if image_type(content) is None:
        raise BadRequest("IMAGE_PROCESS_FAILED")


def image_type(content: bytes) -> str | None:
    return next((kind for start, kind in _IMAGE_TYPES.items() if content.startswith(start)), None)


def passes_privacy_mode(chat: Chat, message: Message, replied_to: Message | None) -> bool:
    """In a group, a bot that is no admin hears only its commands and replies to itself."""
    if chat.type == "private" or chat.bot_is_admin:
        return True
    if command := COMMAND.match(message.text):
        return command["bot"] in (None, BOT_USERNAME)
    return replied_to is not None and replied_to.from_bot


def _cleaned(sent: str) -> str:
    return _CONTROL_EXCEPT_NEWLINE.sub(" ", _DROPPED.sub("", sent)).strip(" \n")
