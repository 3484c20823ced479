"""Updates between Telegram and their answer. One is stored before Telegram may forget it.

Once it is answered, its file is emptied and stays for a while, so that a repeat is known.
"""

from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from time import time
from typing import Final

import msgspec

from pipelines.ledger import disk
from pipelines.ledger.home import Home
from pipelines.records.authority import Destination
from pipelines.records.event import digest_of
from workbench.chat.incoming import Incoming, Pressed

REMEMBERED_FOR: Final = timedelta(days=3)  # longer than Telegram keeps an update
_DECODER: Final = msgspec.json.Decoder(Incoming)


@dataclass(frozen=True)
class Inbox:
    home: Home

    def store(self, update: Incoming) -> bool:
        """Returns whether it is new."""
        if self._path(update).exists():
            return False
        self._write(update, msgspec.json.encode(update))
        return True

    def unanswered(self) -> list[Incoming]:
        """In the order in which they were sent."""
        updates: list[Incoming] = []
        for path in self._folder.glob("*.json"):
            with suppress(msgspec.DecodeError, UnicodeDecodeError):  # as an emptied file is
                updates.append(_DECODER.decode(disk.read(path) or b""))
        return sorted(updates, key=lambda update: update.id)

    def finish(self, update: Incoming) -> None:
        self._write(update, b"")

    def forget(self, place: Destination, user_id: int) -> None:
        """For an erasure: removes a person's updates, and the files that are named by their id."""
        for update in self.unanswered():
            if update.user_id == user_id:
                self.finish(update)
        for path in self._folder.glob(f"{user_id}_*"):
            path.unlink(missing_ok=True)
        for cut_short in self._folder.glob(f"{place.chat_id}_*.new"):
            cut_short.unlink(missing_ok=True)

    def sweep(self) -> None:
        oldest = time() - REMEMBERED_FOR.total_seconds()
        for path in self._folder.glob("*"):
            with suppress(FileNotFoundError):
                if path.stat().st_mtime < oldest:
                    path.unlink()

    def _write(self, update: Incoming, data: bytes) -> None:
        if not self._folder.is_dir():
            disk.make_folder(self._folder.parent)
            disk.make_folder(self._folder)
        disk.replace(self._path(update), data)

    @property
    def _folder(self) -> Path:
        return self.home.path / "chat" / "inbox"

    def _path(self, update: Incoming) -> Path:
        """By more than its id, since another bot, or a new sandbox, counts from the start again."""
        origin = (update.query_id, update.data) if isinstance(update, Pressed) else update.key
        return self._folder / f"{update.place.chat_id}_{update.id}_{digest_of(origin)[:8]}.json"
