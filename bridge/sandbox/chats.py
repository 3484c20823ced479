"""Chats and their messages. A chat that Telegram could not have cannot be built."""

from datetime import datetime
from typing import Literal, get_args

from msgspec import Struct

ChatType = Literal["private", "group", "supergroup"]

GENERAL_TOPIC = 1


class Chat(Struct, frozen=True):
    id: int
    title: str
    type: ChatType
    forum: bool = False
    topics: tuple[int, ...] = ()
    closed_topics: tuple[int, ...] = ()
    blocked: bool = False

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

    def _check_topics(self) -> None:
        topics = self.topics + self.closed_topics
        if self.forum and self.type != "supergroup":
            raise ValueError("only a supergroup can be a forum")
        if topics and not self.forum:
            raise ValueError("only a forum has topics: set forum to true")
        if any(topic <= GENERAL_TOPIC for topic in topics):
            raise ValueError("topic ids start at 2")


class Message(Struct, frozen=True):
    """A message as the chat holds it: the text and topic are those that Telegram would keep."""

    chat_id: int
    message_id: int
    topic_id: int | None
    sender_id: int
    text: str
    sent_at: datetime


def unnamed_private_chat(chat_id: int) -> Chat:
    return Chat(chat_id, title=str(chat_id), type="private")
