"""What people do in a chat, as the workbench sees it, and what the bridge is to do about it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime

from pipelines.ledger.home import Home, Ledgers
from pipelines.records.authority import Destination
from pipelines.records.event import Event, Value
from pipelines.records.observations import Flow
from workbench.posts.buttons import Choice, chosen


class Update(Event):
    """From a person who shows who they are. Edits and anonymous admins never become one."""

    id: int
    at: datetime  # Telegram's time for a message. A press has none, so it is when we read it.
    user_id: int
    place: Destination
    message_id: int

    @property
    def is_private(self) -> bool:
        return self.place.chat_id == self.user_id

    @property
    def key(self) -> str:
        """A dedupe key for what it causes. Ids alone can come again, after a quiet week."""
        return f"update {self.id} at {self.at.timestamp():.0f}"


class Photo(Value):
    file_id: str
    size: int | None = None


class Quoted(Value):
    """The message that was replied to, with the callback data of its first button."""

    message_id: int
    data: str


class Said(Update):
    text: str = ""  # or a photo's caption
    photo: Photo | None = None
    reply_to: Quoted | None = None

    @property
    def command(self) -> str | None:
        """`start`, for "/start@our_bot abc"."""
        if self.photo or not self.text.startswith("/"):
            return None
        return self.text.split()[0][1:].partition("@")[0].lower()

    @property
    def argument(self) -> str:
        return self.text.partition(" ")[2].strip()

    def replied_to(self, home: Home) -> Choice | None:
        """The post with buttons that this replies to, checked as a press of the first would be."""
        if self.reply_to is None:
            return None
        return chosen(home, self.reply_to.data, self.user_id, self.place, self.reply_to.message_id)


class Pressed(Update):
    query_id: str
    data: str

    def choice(self, home: Home) -> Choice | None:
        return chosen(home, self.data, self.user_id, self.place, self.message_id)


Incoming = Said | Pressed


@dataclass(frozen=True)
class WantedPhoto:
    file_id: str
    limit: int  # in bytes
    keep: Callable[[bytes], None]


@dataclass(frozen=True)
class Saved:
    """A check-in that is in the ledger, and has yet to be confirmed."""

    ledgers: Ledgers
    flow: Flow
    day: date
    key: str


@dataclass(frozen=True)
class Handled:
    toast: str = ""  # shown for a moment to whoever pressed: 200 characters at most
    photo: WantedPhoto | None = None
    saved: Saved | None = None
    # What is left of the answer, if that may be slow. The chat's next update must wait for it.
    remainder: Callable[[], None] | None = None
