"""Free text and photos from private chats, kept briefly for the operator, outside the ledgers."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial
from typing import Final

from msgspec import structs

from pipelines.ledger import disk
from pipelines.ledger.home import Home
from pipelines.records.event import Value
from workbench.bells import KEEPERS
from workbench.chat.incoming import Said, WantedPhoto
from workbench.shelf import KEPT_FILE, PHOTO_PREFIX, Shelf

KEPT_FOR: Final = timedelta(days=30)
MAX_MESSAGES: Final = 200  # for one customer; the oldest make room
MAX_PHOTO_BYTES: Final = 10_000_000


class KeptMessage(Value):
    id: str
    at: datetime
    text: str
    has_photo: bool = False
    photo_bytes: int = 0  # 0 if it was too large, or could not be fetched

    @property
    def photo_file(self) -> str:
        return f"{PHOTO_PREFIX}{self.id}"


def keep_message(shelf: Shelf, said: Said) -> WantedPhoto | None:
    """Keeps the text, if they consent. Returns a photo that the bridge is to fetch for it."""
    identity = f"{said.at.timestamp():.0f}-{said.message_id}"
    at = min(said.at, shelf.home.clock())
    message = KeptMessage(id=identity, at=at, text=said.text, has_photo=said.photo is not None)
    with _changing(shelf) as messages:
        if not shelf.may_keep_what_was_said():
            return None
        messages.setdefault(identity, message)
    if said.photo is None or (said.photo.size or 0) > MAX_PHOTO_BYTES:
        return None
    return WantedPhoto(said.photo.file_id, MAX_PHOTO_BYTES, partial(_attach, shelf, message))


def kept_messages(shelf: Shelf) -> list[KeptMessage]:
    """Oldest first. One that is past its time is never shown, even before it is deleted."""
    oldest = shelf.home.clock() - KEPT_FOR
    return [each for each in shelf.read(KEPT_FILE, list[KeptMessage]) or [] if each.at > oldest]


def readable_messages(shelf: Shelf) -> list[KeptMessage]:
    """Those that staff may read: none, once the consent to health data is withdrawn."""
    messages = kept_messages(shelf)
    return messages if messages and shelf.may_keep_what_was_said() else []


def photo_of(shelf: Shelf, identity: str) -> bytes | None:
    message = next((each for each in readable_messages(shelf) if each.id == identity), None)
    return disk.read(shelf.folder / message.photo_file) if message else None


def discard_messages(shelf: Shelf, ids: Collection[str]) -> int:
    """Deletes these messages and their photos. Returns how many were still there."""
    with _changing(shelf) as messages:
        going = [each for each in messages if each in ids]
        for identity in going:
            del messages[identity]
    return len(going)


def sweep_messages(home: Home, within: timedelta) -> None:
    """Deletes every message whose time would run out `within` from now, before the next sweep."""
    oldest = home.clock() - KEPT_FOR + within
    for ledgers in KEEPERS.customers(home):
        shelf = Shelf(home, ledgers)
        discard_messages(shelf, [each.id for each in kept_messages(shelf) if each.at <= oldest])


def _attach(shelf: Shelf, message: KeptMessage, photo: bytes) -> None:
    with _changing(shelf) as messages:
        if message.id in messages:
            shelf.write_bytes(message.photo_file, photo)
            messages[message.id] = structs.replace(message, photo_bytes=len(photo))


@contextmanager
def _changing(shelf: Shelf) -> Iterator[dict[str, KeptMessage]]:
    """The messages by id. When the block ends they are stored, and spare photos deleted."""
    with shelf.lock_what_was_said():
        messages = {each.id: each for each in kept_messages(shelf)}
        yield messages
        newest = list(messages.values())[-MAX_MESSAGES:]
        if newest:
            KEEPERS.ring(shelf.home, shelf.owner)
            shelf.write(KEPT_FILE, newest)
        else:
            shelf.remove(KEPT_FILE)
        for path in shelf.folder.glob(f"{PHOTO_PREFIX}*"):
            if all(path.name != each.photo_file for each in newest):
                path.unlink()
        if not newest:
            KEEPERS.silence(shelf.home, shelf.owner)
