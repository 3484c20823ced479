"""Asking for a post to be sent, and the records of the posts on a shelf.

A post's record says what became of it, and holds no text. Its words lie beside the record only
until it has had its one chance.
"""

import re
import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Final, Literal

from msgspec import structs

from pipelines.records.authority import Destination
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from workbench.bells import POSTS
from workbench.shelf import Shelf
from workbench.wording.plain_text import one_message

# An alert goes where the operators' cards go, but ahead of them.
Audience = Literal["customer", "trainer", "operators", "alert"]
Phase = Literal["waiting", "reserved", "delivered", "unknown", "cancelled"]

CARD_LIFE: Final = timedelta(hours=12)
REMEMBERED_FOR: Final = timedelta(days=8)  # past its expiry; for so long, its key is a repeat
_RECORDS: Final = "posts.json"


class Button(Value):
    label: str
    action: str  # what a press means. It stays in the record, and never travels.


class Post(Value):
    """A message as it is asked for."""

    key: str  # a second post with this key on the same shelf is dropped
    audience: Audience
    destination: Destination
    text: str
    buttons: tuple[tuple[Button, ...], ...] = ()  # in rows
    user_id: int | None = None  # the only one who may press, if there is only one
    subject: str = ""  # the version that its buttons act on: a revision, or a draft's cursor
    source: str = ""  # the cursor that it leads on from, or what it asks an operator for
    lasts: timedelta = CARD_LIFE  # after which it is not sent, and its buttons have expired
    needs_consent: bool = True  # safety advice does not, nor what is said about consents


class Posted(Value):
    """The record that is kept of a `Post`, whose fields of the same names it repeats."""

    id: str
    key: str
    audience: Audience
    destination: Destination
    user_id: int | None
    subject: str
    source: str
    actions: tuple[str, ...]
    needs_consent: bool
    expires_at: datetime
    changed_at: datetime
    phase: Phase = "waiting"
    attempt: int = 0
    message_id: int | None = None
    cause: str | None = None
    retry_after_s: int | None = None

    @property
    def is_settled(self) -> bool:
        return self.phase not in ("waiting", "reserved")

    @property
    def words_file(self) -> str:
        return f"unsent-{self.id}.json"


class Words(Value):
    text: str
    labels: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Lane:
    """One shelf's posts for one audience. They go out in order, and wait for no other lane."""

    shelf: Shelf
    audience: str

    @property
    def name(self) -> str:
        return f"{self.shelf.owner}.{self.audience}"

    def waits_with(self, record: Posted) -> bool:
        return record.phase == "waiting" and record.audience == self.audience


def post(shelf: Shelf, message: Post) -> bool:
    """Asks the bridge to send it. Returns False for a repeat. Any process may call this."""
    now = shelf.home.clock()
    labels = tuple(tuple(button.label for button in row) for row in message.buttons)
    words = Words(text=one_message(message.text), labels=labels)
    with changing(shelf) as records:
        if any(each.key == message.key for each in records.values()):
            return False
        record = _record_of(message, now)
        POSTS.ring(shelf.home, Lane(shelf, message.audience).name)
        shelf.write(record.words_file, words)
        records[record.id] = record
    return True


def posted(shelf: Shelf) -> list[Posted]:
    """Oldest first. It takes no lock."""
    return shelf.read(_RECORDS, list[Posted]) or []


def blot_out(shelf: Shelf, names: Collection[str]) -> None:
    """Removes the names from unsent posts. Those still go, since one may be a safety alert."""
    named = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")
    with shelf.home.lock(f"{shelf.owner}.posts"):
        for path in list(shelf.folder.glob("unsent-*")):
            try:
                words = shelf.read(path.name, Words)
            except Refusal:
                path.unlink()
                continue
            if words and named.search(words.text):
                shelf.write(path.name, structs.replace(words, text=named.sub("–", words.text)))


@contextmanager
def changing(shelf: Shelf) -> Iterator[dict[str, Posted]]:
    """The records by id, stored when the block ends. No other lock may be taken inside it."""
    with shelf.home.lock(f"{shelf.owner}.posts"):
        before = posted(shelf)
        records = {each.id: each for each in before}
        yield records
        if list(records.values()) != before:
            oldest = shelf.home.clock() - REMEMBERED_FOR
            kept = [
                each for each in records.values() if each.expires_at > oldest or not each.is_settled
            ]
            shelf.write(_RECORDS, kept)
            _drop_spent_words(shelf, kept)


def _record_of(message: Post, now: datetime) -> Posted:
    return Posted(
        id=secrets.token_hex(8),
        key=message.key,
        audience=message.audience,
        destination=message.destination,
        user_id=message.user_id,
        subject=message.subject,
        source=message.source,
        actions=tuple(button.action for row in message.buttons for button in row),
        needs_consent=message.needs_consent,
        expires_at=now + message.lasts,
        changed_at=now,
    )


def _drop_spent_words(shelf: Shelf, records: list[Posted]) -> None:
    needed = {each.words_file for each in records if not each.is_settled}
    for path in shelf.folder.glob("unsent-*"):
        if path.name not in needed:
            path.unlink()
