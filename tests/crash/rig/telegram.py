"""A Telegram in memory, at the far end of the real client. It counts each request that it gets."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

from telegram.error import NetworkError
from telegram.request import BaseRequest

from tests.support.builders import BOT

DELIVERING = ("answered", "delivered, then timed out", "delivered, then hung up")
ENDINGS = (*DELIVERING, "timed out", "server error", "rate limited")
_NO_GIFTS = ("unlimited_gifts", "limited_gifts", "unique_gifts", "premium_subscription")


@dataclass(frozen=True)
class Message:
    id: int
    chat_id: int
    text: str
    buttons: dict  # callback data by label
    ending: str

    @property
    def has_arrived(self):
        return self.ending in DELIVERING


class Telegram(BaseRequest):
    """`ends` chooses how each send ends, and `hears` is told of it while it is in flight."""

    read_timeout = None

    def __init__(self, machine, hears, ends):
        self._machine, self._hears, self._ends = machine, hears, ends
        self._ids, self._updates, self._news = count(1), [], asyncio.Event()

    def say(self, user_id, text, at):
        message = self._message(next(self._ids), user_id, at.timestamp())
        self._add(message=message | {"from": _user(user_id), "text": text})

    def press(self, on, label):
        query = {"id": "q", "from": _user(on.chat_id), "chat_instance": "c"}
        message = self._message(on.id, on.chat_id)
        self._add(callback_query=query | {"data": on.buttons[label], "message": message})

    async def initialize(self):
        self._news = asyncio.Event()

    async def shutdown(self):
        pass

    async def do_request(self, url, method, request_data=None, **timeouts):
        name, asked = url.rpartition("/")[2], request_data.parameters if request_data else {}
        self._machine.trace("request", name)
        if name in ("sendMessage", "sendPhoto"):
            status, body = await self._send(asked)
        else:
            status, body = 200, {"ok": True, "result": await self._result(name, asked)}
        self._machine.trace("reply", name)
        return status, json.dumps(body).encode()

    async def _result(self, name, asked):
        match name:
            case "getMe":
                return _user(BOT.id) | {"is_bot": True, "username": BOT.username}
            case "getChat":
                gifts = dict.fromkeys((*_NO_GIFTS, "gifts_from_channels"), False)
                rest = {"accent_color_id": 0, "max_reaction_count": 0, "accepted_gift_types": gifts}
                return {"id": asked["chat_id"], "type": "private"} | rest
            case "getUpdates":
                return await self._poll(asked.get("offset") or 0, asked["timeout"])
        return True

    async def _poll(self, offset, wait_s):
        self._updates = [each for each in self._updates if each["update_id"] >= offset]
        self._news.clear()
        if wait_s and not self._updates:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._news.wait(), wait_s)
        return self._updates

    async def _send(self, asked):
        rows = asked.get("reply_markup", {}).get("inline_keyboard", ())
        buttons = {each["text"]: each["callback_data"] for row in rows for each in row}
        text = asked.get("text") or asked["caption"]
        message = Message(next(self._ids), asked["chat_id"], text, buttons, self._ends())
        self._hears(message)
        match message.ending:
            case "timed out" | "delivered, then timed out":
                await asyncio.sleep(3600)
            case "delivered, then hung up":
                raise NetworkError("the connection was closed")
            case "server error":
                return 500, {"ok": False, "description": "Internal Server Error"}
            case "rate limited":
                return 429, {"ok": False, "description": "Wait", "parameters": {"retry_after": 1}}
        return 200, {"ok": True, "result": self._message(message.id, message.chat_id)}

    def _add(self, **update):
        self._updates.append({"update_id": next(self._ids)} | update)
        self._news.set()

    @staticmethod
    def _message(identity, chat_id, date=1):
        chat = {"id": chat_id, "type": "private"}
        return {"message_id": identity, "date": int(date), "chat": chat}


def _user(identity):
    return {"id": identity, "is_bot": False, "first_name": "Someone"}
