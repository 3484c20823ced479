"""What a button carries, and whether a press of it is what it claims to be.

Callback data is a format version, two random ids and a position. Anyone can send any data, so a
press counts only if the record of that post agrees with where it came from.
"""

import re
from dataclasses import dataclass
from typing import Final

from msgspec import structs

from pipelines.ledger.home import Home
from pipelines.records.authority import Destination
from workbench.posts.posting import Posted, changing, posted
from workbench.shelf import Shelf

_DATA: Final = re.compile(r"1\.(?P<owner>[a-z0-9]+)\.(?P<post>[0-9a-f]+)\.(?P<place>[0-9]{1,3})")


@dataclass(frozen=True)
class Choice:
    """A button that we sent, on the message that we sent it with."""

    shelf: Shelf
    post: Posted
    action: str


def callback_data(shelf: Shelf, record: Posted, place: int) -> str:
    return f"1.{shelf.owner}.{record.id}.{place}"


def chosen(home: Home, data: str, user_id: int, at: Destination, message_id: int) -> Choice | None:
    """The button that was pressed, or None unless user, chat, topic and message are its post's.

    Whether the post is out of date is for the caller to judge. One whose send was uncertain is
    settled here, since somebody has evidently received it.
    """
    parts = _DATA.fullmatch(data)
    shelf = Shelf.of(home, parts["owner"]) if parts else None
    if parts is None or shelf is None:
        return None
    record = next((each for each in posted(shelf) if each.id == parts["post"]), None)
    place = int(parts["place"])
    if record is None or place >= len(record.actions):
        return None
    if not _is_from(record, user_id, at, message_id):
        return None
    if record.phase == "unknown":
        reconcile(shelf, record, message_id)
    return Choice(shelf, record, record.actions[place])


def reconcile(shelf: Shelf, record: Posted, message_id: int | None) -> None:
    """An answer to a post shows that it arrived. Only a press also shows as which message."""
    with changing(shelf) as records:
        records[record.id] = structs.replace(
            records[record.id], phase="delivered", message_id=message_id, cause=None
        )


def _is_from(record: Posted, user_id: int, at: Destination, message_id: int) -> bool:
    return (
        record.phase in ("reserved", "delivered", "unknown")
        and record.user_id in (None, user_id)
        and record.destination == at
        and record.message_id in (None, message_id)
    )
