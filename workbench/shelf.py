"""Where the chat keeps its working files, which are no ledgers: each is replaced whole.

Whatever concerns a customer lies inside their folder, so erasing that folder erases it too.
"""

from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Final, Self, TypeVar

import msgspec

from pipelines.history.authority import read_authority
from pipelines.ledger import disk
from pipelines.ledger.home import PRACTICE, Home, Ledgers
from pipelines.records.findings import Refusal

# These hold what people have typed or sent, which is health data that no ledger has.
CONVERSATION_FILES: Final = {"customer": "conversation.json", "trainer": "trainer.json"}
KEPT_FILE: Final = "kept.json"
PHOTO_PREFIX: Final = "photo-"

_FOLDER: Final = "chat"

T = TypeVar("T")


class _OpenMenu(msgspec.Struct):
    """All of a customer's conversation that outlasts a withdrawal.

    In the chat, a withdrawal is a press on this menu, which is taken again after a crash.
    """

    menu: str = ""


@dataclass(frozen=True)
class Shelf:
    home: Home
    ledgers: Ledgers | None = None  # None is the practice's own

    @classmethod
    def of(cls, home: Home, owner: str) -> Self | None:
        if owner == PRACTICE:
            return cls(home)
        ledgers = home.customer_by_id(owner)
        return cls(home, ledgers) if ledgers else None

    @property
    def owner(self) -> str:
        return self.ledgers.id if self.ledgers else PRACTICE

    @property
    def folder(self) -> Path:
        return (self.ledgers.folder if self.ledgers else self.home.path) / _FOLDER

    def read(self, name: str, kind: type[T]) -> T | None:
        data = disk.read(self.folder / name)
        try:
            return None if data is None else msgspec.json.decode(data, type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise Refusal("chat_file_damaged", path=str(self.folder / name)) from None

    def write(self, name: str, value: object) -> None:
        self.write_bytes(name, msgspec.json.encode(value))

    def write_bytes(self, name: str, data: bytes) -> None:
        if not self.folder.is_dir():
            # Without its parents, so that a late write never brings an erased customer back.
            self.folder.mkdir(disk.FOLDER_MODE, exist_ok=True)
            disk.sync_folder(self.folder.parent)
        disk.replace(self.folder / name, data)

    def remove(self, name: str) -> None:
        (self.folder / name).unlink(missing_ok=True)

    def lock_what_was_said(self) -> AbstractContextManager[object]:
        """Guards the conversations, the kept messages and their photos.

        A withdrawal is recorded first, and then deletes them under this lock. So a writer who holds
        it, and then asks `may_keep_what_was_said`, can never bring them back.
        """
        return self.home.lock(f"{self.owner}.kept")

    def may_keep_what_was_said(self) -> bool:
        """By the ledger as it is now, which may have changed since a turn began."""
        return self.ledgers is not None and "health_data" in read_authority(self.ledgers).consents

    def remove_what_was_said(self) -> None:
        """Deletes every draft, kept message and photo, even from a damaged or half-written file."""
        with self.lock_what_was_said():
            if not self.folder.is_dir():
                return
            name, menu = CONVERSATION_FILES["customer"], None
            with suppress(Refusal):
                menu = self.read(name, _OpenMenu)
            for start in (*CONVERSATION_FILES.values(), KEPT_FILE, PHOTO_PREFIX):
                for path in self.folder.glob(f"{start}*"):
                    if menu is None or path.name != name:
                        path.unlink(missing_ok=True)
            if menu:
                self.write(name, menu)
            disk.sync_folder(self.folder)
