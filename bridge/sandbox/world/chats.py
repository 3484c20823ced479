"""People, chats and messages. A chat that Telegram could not have cannot be built."""

from datetime import datetime
from typing import Literal, get_args

from msgspec import Struct

ChatType = Literal["private", "group", "supergroup"]

Role = Literal["customer", "operator", "trainer"]

GENERAL_TOPIC = 1


class Person(Struct, frozen=True, forbid_unknown_fields=True):
    """A Telegram user. The role and the invite link only guide whoever plays them on the page."""

    id: int
    name: str
    language: str = "ko"
    role: Role | None = None
    invite: str | None = None

    def __post_init__(self) -> None:
        if self.id <= 0:
            raise ValueError("a person's id must be positive")
        if not self.name.strip():
            raise ValueError("name must not be empty")


class Chat(Struct, frozen=True):
    id: int
    title: str
    type: ChatType
    forum: bool = False
    topics: tuple[int, ...] = ()
    closed_topics: tuple[int, ...] = ()
    blocked: bool = False
    bot_is_admin: bool = False
    members: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        self._check_identity()
        self._check_topics()

    def _check_identity(self) -> None:
        if self.type not in get_args(ChatType):
            raise ValueError("type must be private, group or supergroup")
        if self.id == 0 or (self.id > 0) != (self.type == "private"):
            raise ValueError("id must be positive for a private chat and negative for a group")
        if not self.title.strip():
            raise ValueError("title must not be empty")
        if any(member <= 0 for member in self.members):
            raise ValueError("a member's id must be positive")

    def _check_topics(self) -> None:
        topics = self.topics + self.closed_topics
        if self.forum and self.type != "supergroup":
            raise ValueError("only a supergroup can be a forum")
        if topics and not self.forum:
            raise ValueError("only a forum has topics: set forum to true")
        if any(topic <= GENERAL_TOPIC for topic in topics):
            raise ValueError("topic ids start at 2")


class Button(Struct, frozen=True, omit_defaults=True):
    text: str
    callback_data: str | None = None
    url: str | None = None


class Photo(Struct, frozen=True):
    file_id: str
    size: int


class Command(Struct, frozen=True):
    """An entry of the bot's menu."""

    command: str
    description: str


class Message(Struct, frozen=True):
    """A message as the chat holds it: the text and topic are those that Telegram would keep.

    A photo's text is its caption.
    """

    chat_id: int
    message_id: int
    topic_id: int | None
    sender_id: int
    text: str
    sent_at: datetime
    from_bot: bool = True
    anonymous: bool = False
    keyboard: tuple[tuple[Button, ...], ...] = ()
    asks_for_reply: bool = False
    photo: Photo | None = None
    reply_to: int | None = None
    edited_at: datetime | None = None

    @property
    def buttons(self) -> list[Button]:
        return [button for row in self.keyboard for button in row]

    @property
    def labels(self) -> list[str]:
        return [button.text for button in self.buttons]


def unnamed_private_chat(chat_id: int) -> Chat:
    return Chat(chat_id, title=str(chat_id), type="private")
