"""All that a sandbox remembers. Any thread may read or change it while it is served."""

import secrets
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TypeVar

from msgspec.structs import replace

from bridge.sandbox.world.chats import (
    Chat,
    ChatType,
    Command,
    Message,
    Person,
    Photo,
    unnamed_private_chat,
)
from bridge.sandbox.world.faults import Fault, Method, Order
from bridge.sandbox.world.holds import Holds
from bridge.sandbox.world.presses import Presses
from bridge.sandbox.world.rates import Rates
from bridge.sandbox.world.updates import Updates

Found = TypeVar("Found")

PATIENCE_S = 20


class Sandbox:
    """People, chats, messages, request counts and ordered faults. `clock` dates the messages.

    `version` is a token that changes whenever the chats, messages or orders do. It is random so
    that a page left open across a restart cannot mistake the new sandbox for the old one.
    """

    def __init__(self, clock: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self.version = secrets.token_hex(8)
        self.clock = clock
        self.privacy_mode = True
        self.updates = Updates()
        self.presses = Presses()
        self.holds = Holds()
        self.rates = Rates()
        self._lock = threading.RLock()
        self._people: dict[int, Person] = {}
        self._chats: dict[int, Chat] = {}
        self._messages: dict[tuple[int, int], Message] = {}
        self._message_ids: defaultdict[int, list[int]] = defaultdict(list)
        # One for each chat, so that a message wakes its own readers and not hundreds of others.
        self._arrivals = defaultdict[int, threading.Condition](
            lambda: threading.Condition(self._lock)
        )
        self._files: dict[str, bytes] = {}
        self._menus: dict[tuple[int | None, str], tuple[Command, ...]] = {}
        self._counts: Counter[str] = Counter()
        self._orders: list[Order] = []

    def add_person(self, person: Person) -> None:
        """Name a user, and their private chat with the bot."""
        with self._changing():
            self._people[person.id] = person
            chat = self._chats.get(person.id) or unnamed_private_chat(person.id)
            self._chats[person.id] = replace(chat, title=person.name)

    def person(self, user_id: int) -> Person:
        """Every positive id is somebody."""
        with self._lock:
            chat = self._chats.get(user_id) or unnamed_private_chat(user_id)
            return self._people.get(user_id) or Person(user_id, chat.title)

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
        bot_is_admin: bool = False,
        members: Iterable[int] = (),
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
            bot_is_admin=bot_is_admin,
            members=tuple(members),
        )
        with self._changing():
            self._chats[id] = chat
        return chat

    def end_forum(self, chat_id: int) -> None:
        """Turn a group's topics off, as its owner can. The bot is not told."""
        with self._changing():
            chat = self._chats[chat_id]
            self._chats[chat_id] = replace(chat, forum=False, topics=(), closed_topics=())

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

    def post(self, chat: Chat, unnumbered: Message) -> Message:
        """Give a message its id and put it in its chat. The caller has applied Telegram's rules."""
        with self._changing():
            self._chats.setdefault(chat.id, chat)
            ids = self._message_ids[chat.id]
            message_id = ids[-1] + 1 if ids else 1
            # A topic's id is that of the message which created it.
            while message_id in chat.topics + chat.closed_topics:
                message_id += 1
            ids.append(message_id)
            message = replace(unnumbered, message_id=message_id)
            self._messages[chat.id, message_id] = message
            self._arrivals[chat.id].notify_all()
        return message

    def rewrite(self, message: Message, text: str) -> Message:
        edited = replace(message, text=text, edited_at=self.clock())
        with self._changing():
            self._messages[message.chat_id, message.message_id] = edited
        return edited

    def message(self, chat_id: int, message_id: int | None) -> Message | None:
        with self._lock:
            return self._messages.get((chat_id, message_id or 0))

    def messages(self, chat_id: int | None = None) -> list[Message]:
        """The messages of one chat, or of all, oldest first: the bot's and people's."""
        with self._lock:
            if chat_id is None:
                return list(self._messages.values())
            return [self._messages[chat_id, id] for id in self._message_ids.get(chat_id, ())]

    def wait_in(
        self, chat_id: int, look: Callable[[], Found | None], timeout: float = PATIENCE_S
    ) -> Found | None:
        """What `look` finds, asking again whenever the chat gets a message; None if time is up."""
        with self._lock:
            return self._arrivals[chat_id].wait_for(look, timeout)

    def store_photo(self, content: bytes) -> Photo:
        photo = Photo(secrets.token_urlsafe(18), len(content))
        with self._lock:
            self._files[photo.file_id] = content
        return photo

    def file(self, file_id: str) -> bytes | None:
        with self._lock:
            return self._files.get(file_id)

    def set_menu(self, commands: tuple[Command, ...], chat_id: int | None, language: str) -> None:
        with self._changing():
            self._menus[chat_id, language] = commands

    def menu(self, chat_id: int | None = None, language: str = "") -> tuple[Command, ...]:
        """The most specific menu that was set: the chat's before the language's."""
        with self._lock:
            for key in ((chat_id, language), (chat_id, ""), (None, language), (None, "")):
                if commands := self._menus.get(key):
                    return commands
        return ()

    def pass_time(self, seconds: float) -> None:
        """Make waiting updates and unanswered presses older, as an outage of the bot would."""
        self.updates.age(seconds)
        self.presses.age(seconds)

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
        with self._lock:
            order = next((order for order in self._orders if order.method == method), None)
            if order is None:
                return None
            with self._changing():
                position = self._orders.index(order)
                if order.times == 1:
                    del self._orders[position]
                else:
                    self._orders[position] = replace(order, times=order.times - 1)
            return order

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            yield
            self.version = secrets.token_hex(8)
