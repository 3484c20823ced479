"""All that a sandbox remembers. Any thread may read or change it while it is served."""

import secrets
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from msgspec.structs import replace

from bridge.sandbox.chats import Chat, ChatType, Message, unnamed_private_chat
from bridge.sandbox.faults import Fault, Method, Order


class Sandbox:
    """Chats, messages, request counts and ordered faults.

    `version` is a token that changes whenever the chats, messages or orders do. It is random so
    that a page left open across a restart cannot mistake the new sandbox for the old one.
    """

    def __init__(self) -> None:
        self.version = secrets.token_hex(8)
        self._lock = threading.Lock()
        self._chats: dict[int, Chat] = {}
        self._messages: list[Message] = []
        self._last_message_id: Counter[int] = Counter()
        self._counts: Counter[str] = Counter()
        self._orders: list[Order] = []

    def add_chat(
        self,
        id: int,
        title: str,
        *,
        type: ChatType | None = None,
        forum: bool = False,
        topics: Iterable[int] = (),
        closed_topics: Iterable[int] = (),
        blocked: bool = False,
    ) -> Chat:
        """Add a group or name a private chat. Adding again replaces all but the messages."""
        chat = Chat(
            id=id,
            title=title,
            type=type or ("private" if id > 0 else "supergroup"),
            forum=forum,
            topics=tuple(topics),
            closed_topics=tuple(closed_topics),
            blocked=blocked,
        )
        with self._changing():
            self._chats[id] = chat
        return chat

    def chat(self, chat_id: int) -> Chat | None:
        """Every positive id is a private chat; a group exists only once it is added."""
        with self._lock:
            chat = self._chats.get(chat_id)
        if chat is None and chat_id > 0:
            return unnamed_private_chat(chat_id)
        return chat

    def chats(self) -> list[Chat]:
        """The chats that were added or written to."""
        with self._lock:
            return list(self._chats.values())

    def post(self, chat: Chat, text: str, *, sender_id: int, topic_id: int | None) -> Message:
        """Put a message in a chat. The caller has applied Telegram's rules."""
        with self._changing():
            self._chats.setdefault(chat.id, chat)
            self._last_message_id[chat.id] += 1
            message = Message(
                chat_id=chat.id,
                message_id=self._last_message_id[chat.id],
                topic_id=topic_id,
                sender_id=sender_id,
                text=text,
                sent_at=datetime.now(UTC),
            )
            self._messages.append(message)
        return message

    def messages(self, chat_id: int | None = None) -> list[Message]:
        """The messages of one chat, or of all, oldest first."""
        with self._lock:
            return [message for message in self._messages if chat_id in (None, message.chat_id)]

    def record_request(self, method: str) -> None:
        with self._lock:
            self._counts[method] += 1

    def count(self, method: str) -> int:
        """How many requests named a method, refused and failed ones included."""
        return self.counts().get(method, 0)

    def counts(self) -> dict[str, int]:
        with self._lock:
            return dict(self._counts)

    def fail_next(
        self,
        fault: Fault | str,
        method: str = "sendMessage",
        times: int = 1,
        seconds: float | None = None,
    ) -> None:
        """Fail the next calls of a method, once earlier orders for it are used up."""
        order = Order(Fault(fault), Method(method), times, seconds)
        with self._changing():
            self._orders.append(order)

    def orders(self) -> list[Order]:
        """The faults still to come, in their turn."""
        with self._lock:
            return list(self._orders)

    def cancel_orders(self) -> None:
        with self._changing():
            self._orders.clear()

    def take_order(self, method: Method) -> Order | None:
        """Use up one failure of a method, if any was ordered."""
        with self._changing():
            for position, order in enumerate(self._orders):
                if order.method != method:
                    continue
                if order.times == 1:
                    del self._orders[position]
                else:
                    self._orders[position] = replace(order, times=order.times - 1)
                return order
        return None

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            yield
            self.version = secrets.token_hex(8)
