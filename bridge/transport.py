"""The only importer of `telegram`. One call is one request, and a failure is a cause, never text.

The library's exceptions and log records can hold the token or a message, so none is passed on.
"""

import asyncio
import ipaddress
import logging
import os
import ssl
import warnings
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache
from typing import Final, TypeVar
from urllib.parse import urlsplit

import httpx
import telegram
from telegram import error
from telegram.request import HTTPXRequest

from pipelines.records.authority import Destination
from pipelines.records.findings import Refusal
from pipelines.records.practice import Bot
from workbench.bridge_process import API_VARIABLE, TOKEN_VARIABLE
from workbench.posts.dispatch import Keyboard
from workbench.practice.settings import TelegramSettings

TELEGRAM_API: Final = "https://api.telegram.org"
_WANTED_UPDATES: Final = ["message", "callback_query"]
_NEVER_LEFT: Final = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
_PREFLIGHT_CAUSES: Final = {"refused": "chat_not_found"} | {
    cause: cause for cause in ("forbidden", "chat_migrated", "token_refused", "rate_limited")
}

T = TypeVar("T")


@dataclass(frozen=True)
class Access:
    token: str = field(repr=False)
    root: str
    settings: TelegramSettings


@dataclass(frozen=True)
class Failure:
    cause: str
    retry_after_s: int | None = None


def access_from_environment(settings: TelegramSettings) -> Access:
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not token:
        raise Refusal("token_missing")
    root = os.environ.get(API_VARIABLE, "").strip().rstrip("/") or TELEGRAM_API
    if not _keeps_the_token_private(root):
        raise Refusal("api_url_invalid")
    return Access(token, root, settings)


class Transport:
    def __init__(self, client: telegram.Bot, bot: Bot, timeout_s: float) -> None:
        self._client = client
        self._timeout_s = timeout_s
        self.bot = bot

    async def preflight(self, destination: Destination) -> Failure | None:
        """Sends nothing. A group that is no forum would drop the topic and show everyone."""
        chat = await _attempt(self._client.get_chat(destination.chat_id), self._timeout_s)
        if isinstance(chat, Failure):
            return Failure(_PREFLIGHT_CAUSES.get(chat.cause, "unreachable"), chat.retry_after_s)
        if not isinstance(chat, telegram.ChatFullInfo) or chat.id != destination.chat_id:
            return Failure("unreachable")
        if destination.topic_id and not chat.is_forum:
            return Failure("not_a_forum")
        return None

    async def send(
        self,
        destination: Destination,
        text: str,
        image: bytes | None = None,
        *,
        keyboard: Keyboard | None = None,
    ) -> int | Failure:
        """The message's id, if the receipt matches chat and topic. Never call it twice for a text.

        A timeout can follow a delivered message, so a retry could send two plans.
        """
        chat_id, thread_id = destination.chat_id, destination.topic_id
        if image:
            call = self._client.send_photo(chat_id, image, text, message_thread_id=thread_id)
        else:
            call = self._client.send_message(
                chat_id,
                text,
                message_thread_id=thread_id,
                disable_web_page_preview=True,
                reply_markup=_markup(keyboard) if keyboard else None,
            )
        message = await _attempt(call, self._timeout_s)
        if isinstance(message, Failure):
            return message
        if not isinstance(message, telegram.Message) or not _is_positive(message.message_id):
            return Failure("bad_reply")
        topic_id = message.message_thread_id if message.is_topic_message else None
        if (getattr(message.chat, "id", None), topic_id) != (chat_id, thread_id):
            return Failure("misdelivered")
        return message.message_id

    async def updates(self, offset: int | None, wait_s: int) -> list[object] | Failure:
        """Undecoded, since the library would fail the whole batch over one that it cannot read.

        Asking with an offset confirms every earlier update, and Telegram then forgets those.
        """
        timeout_s = wait_s + self._timeout_s
        asked = {"offset": offset, "timeout": wait_s, "allowed_updates": _WANTED_UPDATES}
        call = self._client.do_api_request("getUpdates", asked, read_timeout=timeout_s)
        batch = await _attempt(call, timeout_s)
        return batch if isinstance(batch, list | Failure) else Failure("bad_reply")

    async def answer_press(self, query_id: str, toast: str) -> None:
        await _attempt(self._client.answer_callback_query(query_id, toast or None), self._timeout_s)

    async def set_menu(self, commands: list[tuple[str, str]], language: str | None) -> None:
        """A bot without its menu still works, so a failure is let pass."""
        call = self._client.set_my_commands(commands, language_code=language)
        await _attempt(call, self._timeout_s)

    async def download(self, file_id: str, limit: int) -> bytes | Failure:
        file = await _attempt(self._client.get_file(file_id), self._timeout_s)
        if not isinstance(file, telegram.File) or (file.file_size or 0) > limit:
            return Failure("refused")
        # The library would read a path that is no URL from this machine's own disk.
        if not (file.file_path or "").startswith(self._client.base_file_url):
            return Failure("bad_reply")
        data = await _attempt(file.download_as_bytearray(), self._timeout_s)
        if not isinstance(data, bytearray) or len(data) > limit:
            return Failure("refused")
        return bytes(data)


@asynccontextmanager
async def connected(access: Access) -> AsyncIterator[Transport]:
    """Asks who the bot is, which also proves the token."""
    for name in ("telegram", "httpx", "httpcore"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'")
    timeout_s = access.settings.timeout_seconds
    request = HTTPXRequest(
        read_timeout=timeout_s,
        proxy=access.settings.proxy,
        httpx_kwargs={"trust_env": False, "verify": _certificates()},
    )
    client = telegram.Bot(
        access.token,
        base_url=f"{access.root}/bot",
        base_file_url=f"{access.root}/file/bot",
        request=request,
        get_updates_request=request,
    )
    async with request:
        me = await _attempt(client.get_me(), timeout_s)
        if not isinstance(me, telegram.User):
            is_refused = isinstance(me, Failure) and me.cause == "token_refused"
            raise Refusal("token_refused" if is_refused else "telegram_unreachable")
        bot = Bot(id=me.id, username=me.username or "", host=urlsplit(access.root).hostname or "")
        yield Transport(client, bot, timeout_s)


@cache
def _certificates() -> ssl.SSLContext:
    """Loading them takes longer than all else in a short run."""
    return httpx.create_ssl_context(trust_env=False)


def _markup(keyboard: Keyboard) -> telegram.InlineKeyboardMarkup:
    return telegram.InlineKeyboardMarkup(
        [
            [telegram.InlineKeyboardButton(label, callback_data=data) for label, data in row]
            for row in keyboard
        ]
    )


async def _attempt(call: Awaitable[T], timeout_s: float) -> T | Failure:
    try:
        # The library's timeouts are for each step, so a slow trickle would outlast them all.
        async with asyncio.timeout(timeout_s):
            return await call
    except Exception as exception:  # a malformed reply raises KeyError, among others
        return _failure(exception)


def _failure(exception: Exception) -> Failure:
    """The order matters: `BadRequest` and `TimedOut` are both kinds of `NetworkError`."""
    match exception:
        case error.RetryAfter():
            return Failure("rate_limited", _retry_after_s(exception))
        case error.ChatMigrated():
            return Failure("chat_migrated")
        case error.Conflict():
            return Failure("conflict")
        case error.Forbidden():
            return Failure("forbidden")
        case error.InvalidToken():
            return Failure("token_refused")
        case error.BadRequest() if exception.__cause__ is None:
            return Failure("refused")
        case error.NetworkError() if isinstance(exception.__cause__, _NEVER_LEFT):
            return Failure("unreachable")
        case error.TimedOut() | TimeoutError():
            return Failure("timeout")
        case error.NetworkError() if isinstance(exception.__cause__, httpx.TransportError):
            return Failure("connection_lost")
        case error.NetworkError():
            return Failure("server_error")
        case _:
            return Failure("bad_reply")


def _retry_after_s(exception: error.RetryAfter) -> int:
    with warnings.catch_warnings(action="ignore"):  # it warns that it will become a timedelta
        wait = exception.retry_after
    return int(wait.total_seconds() if isinstance(wait, timedelta) else wait)


def _is_positive(number: object) -> bool:
    return type(number) is int and number > 0


def _keeps_the_token_private(root: str) -> bool:
    try:
        url = urlsplit(root)
        if url.scheme != "http":
            return url.scheme == "https" and bool(url.hostname)
        return url.hostname == "localhost" or ipaddress.ip_address(url.hostname or "").is_loopback
    except ValueError:
        return False
