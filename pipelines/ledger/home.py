"""One practice's folder.

    practice/practice.jsonl              policy, features, the bot
    customers/<id>/authority.jsonl       and observations, adaptive; each has a .head beside it
    customers/<id>/key                   a name plate, which still reads when a ledger does not
    locks/                               outside the customers' folders, which can be erased
    cache/                               may be deleted at any time

Take a customer's lock before the practice's, never after.
"""

import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any, Final, Self

import msgspec

from pipelines.ledger import disk, locks
from pipelines.ledger.locks import Held
from pipelines.ledger.rows import Entry
from pipelines.ledger.streams import Stream
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.adaptive import AdaptiveEvent
from pipelines.records.authority import AuthorityEvent, ProfileSet
from pipelines.records.findings import Refusal
from pipelines.records.observations import ObservationEvent
from pipelines.records.practice import PracticeEvent
from pipelines.records.units import Clock, kst_day, nfc, system_clock

PRACTICE: Final = "practice"
CACHE: Final = "cache"  # a folder, and the lock for writing or emptying it
ID_DIGITS: Final = 12
_ID: Final = re.compile(f"[0-9a-f]{{{ID_DIGITS}}}")
_OBSERVATIONS: Final = msgspec.json.Decoder(ObservationEvent)
_AUTHORITY: Final = msgspec.json.Decoder(AuthorityEvent)
_ADAPTIVE: Final = msgspec.json.Decoder(AdaptiveEvent)
_PRACTICE: Final = msgspec.json.Decoder(PracticeEvent)


@dataclass(frozen=True)
class Ledgers:
    """One customer's three streams. `id` is random, because a key can be a name."""

    id: str
    folder: Path

    @cached_property
    def key(self) -> str:
        """From the name plate or, if that is lost, from the registration, or else just the id."""
        with suppress(OSError):
            if plate := disk.read(f"{self.folder}/key"):
                return plate.decode(errors="replace")
        with suppress(LedgerDamaged):
            for row in self.authority.rows():
                if isinstance(row.event, ProfileSet):
                    return row.event.profile.key
        return self.id

    @property
    def observations(self) -> Stream[ObservationEvent]:
        return Stream(self.folder, self.id, "observations", _OBSERVATIONS)

    @property
    def authority(self) -> Stream[AuthorityEvent]:
        return Stream(self.folder, self.id, "authority", _AUTHORITY)

    @property
    def adaptive(self) -> Stream[AdaptiveEvent]:
        return Stream(self.folder, self.id, "adaptive", _ADAPTIVE)

    @property
    def streams(self) -> tuple[Stream[Any], ...]:
        """Each before those that its rows refer to.

        A restore puts them back in this order, so that no row is left referring to a lost one.
        """
        return (self.adaptive, self.observations, self.authority)


@dataclass(frozen=True)
class Home:
    path: Path
    clock: Clock = system_clock

    @classmethod
    def open(cls, path: Path, clock: Clock = system_clock) -> Self:
        if not cls.is_at(path):
            raise Refusal("home_missing", path=str(path))
        disk.require_private(path)
        return cls(path, clock)

    @classmethod
    def create(cls, path: Path, clock: Clock = system_clock) -> Self:
        """A new home in an empty or missing folder."""
        if path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise Refusal("home_not_empty", path=str(path))
        for folder in (path, path / "locks", path / "customers", path / PRACTICE):
            disk.make_folder(folder)
        home = cls(path, clock)
        home.practice.create()
        return home

    @staticmethod
    def is_at(path: Path) -> bool:
        return (path / PRACTICE).is_dir() and (path / "customers").is_dir()

    @property
    def practice(self) -> Stream[PracticeEvent]:
        return Stream(self.path / PRACTICE, PRACTICE, PRACTICE, _PRACTICE)

    def today(self) -> date:
        return kst_day(self.clock())

    def lock(self, name: str, patience_s: float = locks.PATIENCE_S) -> AbstractContextManager[Held]:
        return locks.hold(self.path / "locks", name, patience_s)

    def empty_cache(self) -> None:
        with self.lock(CACHE), suppress(FileNotFoundError, NotADirectoryError):
            shutil.rmtree(self.path / CACHE)
            disk.sync_folder(self.path)

    def customer_ids(self) -> list[str]:
        return sorted(filter(_is_id, (each.name for each in os.scandir(self.path / "customers"))))

    def customers(self) -> list[Ledgers]:
        """Everyone, in the order of their keys."""
        return sorted(self.ledgers_of(self.customer_ids()), key=lambda ledgers: ledgers.key)

    def ledgers_of(self, ids: Iterable[str]) -> Iterator[Ledgers]:
        """Of ids that came from `customer_ids`. It does not check that they are still there."""
        folder = self.path / "customers"
        return (Ledgers(identity, folder / identity) for identity in ids)

    def customer(self, key: str) -> Ledgers:
        """By their key or their id."""
        wanted = nfc(key)
        for ledgers in self.ledgers_of(self.customer_ids()):
            if wanted in (ledgers.id, ledgers.key):
                return ledgers
        raise Refusal("customer_unknown", key=key)

    def customer_by_id(self, identity: str) -> Ledgers | None:
        folder = self.path / "customers" / identity
        return Ledgers(identity, folder) if _is_id(identity) and folder.is_dir() else None

    def owner_of(self, revision_id: str) -> Ledgers:
        """A revision's id begins with its customer's, so finding it reads nobody else's ledgers."""
        ledgers = self.customer_by_id(revision_id.partition("-")[0])
        if ledgers is None:
            raise Refusal("revision_unknown", revision=revision_id)
        return ledgers

    def register(self, key: str, authority: Sequence[Entry[AuthorityEvent]], by: str) -> Ledgers:
        """A new customer's folder, which appears whole or not at all."""
        identity = secrets.token_hex(ID_DIGITS // 2)
        staged = Ledgers(identity, self.path / "customers" / f"{identity}.new")
        disk.make_folder(staged.folder)
        disk.append(staged.folder / "key", key.encode())
        for stream in (staged.observations, staged.adaptive, staged.authority):
            stream.create()
        with self.lock(identity) as held:
            staged.authority.append(held, authority, by=by, now=self.clock())
        folder = self.path / "customers" / identity
        disk.move(staged.folder, folder)
        return Ledgers(identity, folder)


def _is_id(name: str) -> bool:
    return _ID.fullmatch(name) is not None
