"""Which chat is whose, so that one check-in reads one customer's ledgers.

The index is only a cache. An entry holds while that customer's authority file is unchanged, and
whoever is found through it is then checked against their ledger.
"""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from pipelines.history.authority import Authority, read_authority
from pipelines.ledger import disk
from pipelines.ledger.home import CACHE, Home, Ledgers
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.authority import Destination
from pipelines.records.event import Value


class Found(NamedTuple):
    ledgers: Ledgers
    authority: Authority


class _Listing(Value):
    stamp: tuple[int, int]  # the size and time of the file that it was read from
    room: Destination | None
    trainer_id: int | None


class Directory:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._listings: dict[str, _Listing] = {}
        with suppress(msgspec.DecodeError, UnicodeDecodeError):
            stored = disk.read(self._path) or b""
            self._listings = msgspec.json.decode(stored, type=dict[str, _Listing])
        self._rooms = _by_room(self._listings)

    def customer_in(self, room: Destination) -> Found | None:
        if found := self._listed_in(room):
            return found
        return self._listed_in(room) if self._refresh() else None

    def trained_by(self, user_id: int) -> list[Found]:
        """A damaged ledger hides that customer, and not the trainer's others."""
        self._refresh()
        found = []
        listed = (each for each, listing in self._listings.items() if listing.trainer_id == user_id)
        for ledgers in self._present(listed):
            with suppress(LedgerDamaged):
                authority = read_authority(ledgers)
                if authority.trainer and authority.trainer.user_id == user_id:
                    found.append(Found(ledgers, authority))
        return found

    def _listed_in(self, room: Destination) -> Found | None:
        for ledgers in self._present(self._rooms.get(room, [])):
            authority = read_authority(ledgers)
            if authority.destination == room:
                return Found(ledgers, authority)
        return None

    def _present(self, ids: Iterable[str]) -> list[Ledgers]:
        return [ledgers for identity in ids if (ledgers := self._home.customer_by_id(identity))]

    def _refresh(self) -> bool:
        """Reads only the ledgers that have changed. Returns whether any had."""
        listings = {
            folder.name: listing
            for folder in (self._home.path / "customers").iterdir()
            if (listing := self._listing(folder))
        }
        if listings == self._listings:
            return False
        self._listings, self._rooms = listings, _by_room(listings)
        disk.make_folder(self._path.parent)
        disk.replace(self._path, msgspec.json.encode(listings))
        return True

    def _listing(self, folder: Path) -> _Listing | None:
        """A damaged customer keeps their last listing, so that their answers wait for a repair."""
        known = self._listings.get(folder.name)
        try:
            status = (folder / "authority.jsonl").stat()
            stamp = (status.st_size, status.st_mtime_ns)
            if known and known.stamp == stamp:
                return known
            authority = read_authority(Ledgers(folder.name, folder))
        except (LedgerDamaged, OSError):
            return known
        trainer_id = authority.trainer.user_id if authority.trainer else None
        return _Listing(stamp=stamp, room=authority.destination, trainer_id=trainer_id)

    @property
    def _path(self) -> Path:
        return self._home.path / CACHE / "chats.json"


def _by_room(listings: dict[str, _Listing]) -> dict[Destination | None, list[str]]:
    rooms: dict[Destination | None, list[str]] = {}
    for identity, listing in listings.items():
        rooms.setdefault(listing.room, []).append(identity)
    return rooms
