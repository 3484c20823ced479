"""What the page shows, as a function of the sandbox and the place that was asked for."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from bridge.sandbox.world.chats import Chat, Command, Message, Person, Role
from bridge.sandbox.world.faults import Order
from bridge.sandbox.world.state import Sandbox

Part = Role | Literal["other"]

MAX_CHATS_IN_A_PART = 40
MAX_MESSAGES = 200


class ChatRow(Struct, frozen=True):
    chat: Chat
    latest: Message | None


class Conversation(Struct, frozen=True):
    chat: Chat
    topic_id: int | None
    speaker: Person | None  # None in a group that has no members
    members: list[Person]
    messages: list[Message]
    by_id: dict[int, Message]
    menu: tuple[Command, ...]
    needs_replies: bool  # the bot hears only commands and replies here

    @property
    def invite(self) -> str | None:
        """The link that they were given, until they have opened it."""
        has_opened = any(each.text.startswith("/start ") for each in self.messages)
        is_private = self.chat.type == "private"
        return self.speaker.invite if self.speaker and is_private and not has_opened else None


class View(Struct, frozen=True):
    version: str
    parts: dict[Part, list[ChatRow]]
    conversation: Conversation | None
    orders: list[Order]


def look_at(sandbox: Sandbox, query: Mapping[str, str]) -> View:
    # Read first: a change that lands while we look is then fetched by the next poll.
    version = sandbox.version
    rows = sorted(_most_recent_first(sandbox), key=lambda row: not _has_an_invite(sandbox, row))
    if query.get("chat"):
        chat = sandbox.chat(_number(query, "chat") or 0)
    else:
        chat = _first_shown(sandbox, rows)
    conversation = _conversation(sandbox, chat, query) if chat else None
    return View(version, _by_part(sandbox, rows), conversation, sandbox.orders())


def _first_shown(sandbox: Sandbox, rows: list[ChatRow]) -> Chat | None:
    """The latest customer's chat, or else an unopened invite, or else the latest message."""
    customers = _by_part(sandbox, [row for row in rows if row.latest]).get("customer", [])
    return next((row.chat for row in customers + rows), None)


def _most_recent_first(sandbox: Sandbox) -> list[ChatRow]:
    latest: dict[int, Message] = {}
    for message in reversed(sandbox.messages()):
        latest.setdefault(message.chat_id, message)
    chats = {chat.id: chat for chat in sandbox.chats()}
    written_to = [ChatRow(chats[chat_id], message) for chat_id, message in latest.items()]
    silent = [ChatRow(chat, None) for chat in chats.values() if chat.id not in latest]
    return written_to + silent


def _has_an_invite(sandbox: Sandbox, row: ChatRow) -> bool:
    return row.latest is None and row.chat.id > 0 and bool(sandbox.person(row.chat.id).invite)


def _by_part(sandbox: Sandbox, rows: list[ChatRow]) -> dict[Part, list[ChatRow]]:
    """Operators and trainers are few, so they come first and stay in sight."""
    parts: dict[Part, list[ChatRow]] = {"operator": [], "trainer": [], "customer": [], "other": []}
    for row in rows:
        people = _people_in(sandbox, row.chat)
        parts[(people[0].role if people else None) or "other"].append(row)
    return {part: rows[:MAX_CHATS_IN_A_PART] for part, rows in parts.items() if rows}


def _conversation(sandbox: Sandbox, chat: Chat, query: Mapping[str, str]) -> Conversation:
    everything = sandbox.messages(chat.id)
    topic_id = _topic(chat, everything, query)
    messages = [each for each in everything if not chat.forum or each.topic_id == topic_id]
    members = _people_in(sandbox, chat)
    asked = [each for each in members if each.id == _number(query, "as")]
    speaker = next(iter(asked + members), None)
    return Conversation(
        chat=chat,
        topic_id=topic_id,
        speaker=speaker,
        members=members,
        messages=messages[-MAX_MESSAGES:],
        by_id={each.message_id: each for each in everything},
        menu=sandbox.menu(chat.id, speaker.language) if speaker and chat.id > 0 else (),
        needs_replies=chat.id < 0 and sandbox.privacy_mode and not chat.bot_is_admin,
    )


def _topic(chat: Chat, messages: list[Message], query: Mapping[str, str]) -> int | None:
    """The one that was asked for, or else the last that was written to. None is General."""
    if not chat.forum:
        return None
    if "topic" in query:
        return _number(query, "topic") or None
    return messages[-1].topic_id if messages else next(iter(chat.topics), None)


def _people_in(sandbox: Sandbox, chat: Chat) -> list[Person]:
    return [sandbox.person(id) for id in ((chat.id,) if chat.id > 0 else chat.members)]


def _number(query: Mapping[str, str], name: str) -> int | None:
    try:
        return int(query.get(name, ""))
    except ValueError:
        return None
