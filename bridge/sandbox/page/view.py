"""What the page shows, as a function of the sandbox and the chat that was asked for."""

from msgspec import Struct

from bridge.sandbox.chats import Chat, Message
from bridge.sandbox.faults import Order
from bridge.sandbox.state import Sandbox


class ChatRow(Struct, frozen=True):
    chat: Chat
    latest: Message | None


class View(Struct, frozen=True):
    version: str
    rows: list[ChatRow]
    selected: Chat | None
    messages: list[Message]
    orders: list[Order]


def look_at(sandbox: Sandbox, asked: str | None) -> View:
    """With no chat asked for, the view follows the one that was last written to."""
    # Read first: a change that lands while we look is then fetched by the next poll.
    version = sandbox.version
    rows = _most_recent_first(sandbox)
    most_recent = rows[0].chat if rows else None
    selected = _find(sandbox, asked) if asked else most_recent
    messages = sandbox.messages(selected.id) if selected else []
    return View(version, rows, selected, messages, sandbox.orders())


def _most_recent_first(sandbox: Sandbox) -> list[ChatRow]:
    latest: dict[int, Message] = {}
    for message in reversed(sandbox.messages()):
        latest.setdefault(message.chat_id, message)
    chats = {chat.id: chat for chat in sandbox.chats()}
    written_to = [ChatRow(chats[chat_id], message) for chat_id, message in latest.items()]
    silent = [ChatRow(chat, None) for chat in chats.values() if chat.id not in latest]
    return written_to + silent


def _find(sandbox: Sandbox, asked: str) -> Chat | None:
    try:
        return sandbox.chat(int(asked))
    except ValueError:
        return None
