"""What no restore may undo: erasures, withdrawals and removed accounts. It holds only ids."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Final

import msgspec

from pipelines.ledger import disk
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.rows import Row
from pipelines.ledger.salvage import salvaged_rows
from pipelines.records.authority import AuthorityEvent, ConsentGranted, ConsentWithdrawn, Purpose
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from pipelines.records.practice import CustomerErased, StaffRemoved

MAX_FILE_BYTES: Final = 100_000_000
OPENING: Final = b'{"epoch"'

_ERASED: Final = "erased"
_PENDING: Final = "withdrawals.json"

Withdrawals = dict[Purpose, datetime]


class Tombstones(Value):
    epoch: int
    erased: frozenset[str]
    removed_staff: frozenset[str]
    withdrawals: dict[str, Withdrawals]  # by customer


def tombstones_of(home: Home, earlier: Tombstones | None = None) -> Tombstones:
    """The home's tombstones, with the earlier ones but for a withdrawal that a new consent undid.

    They are read from whatever rows are whole, since a home in need of a restore is often damaged.
    """
    earlier = earlier or Tombstones(
        epoch=0, erased=frozenset(), removed_staff=frozenset(), withdrawals={}
    )
    events = [row.event for row in salvaged_rows(home.practice)]
    removed = {each.staff_id for each in events if isinstance(each, StaffRemoved)}
    withdrawals = earlier.withdrawals | {
        each.id: withdrawals_of(each, earlier.withdrawals.get(each.id)) for each in home.customers()
    }
    return Tombstones(
        epoch=max([earlier.epoch, *(getattr(each, "epoch", 0) for each in events)]),
        erased=earlier.erased | erased_of(home),
        removed_staff=earlier.removed_staff | removed,
        withdrawals={identity: each for identity, each in withdrawals.items() if each},
    )


def erased_of(home: Home) -> set[str]:
    events = (row.event for row in salvaged_rows(home.practice))
    recorded = {each.customer for each in events if isinstance(each, CustomerErased)}
    return recorded | {path.name for path in (home.path / _ERASED).glob("*")}


def mark_erased(home: Home, identity: str) -> None:
    """A second tombstone, for when the row of the first is the one that is damaged."""
    disk.make_folder(home.path / _ERASED)
    disk.append(home.path / _ERASED / identity, b"")
    disk.sync_folder(home.path / _ERASED)


def encoded(tombstones: Tombstones) -> bytes:
    return msgspec.json.encode(tombstones, order="deterministic")


def read_tombstones(path: Path) -> Tombstones:
    try:
        with path.open("rb") as file:
            return decoded(file.read(MAX_FILE_BYTES), str(path))
    except OSError as error:
        raise Refusal("file_unreadable", path=str(path), cause=error.strerror) from None


def decoded(content: bytes, name: str) -> Tombstones:
    try:
        return msgspec.json.decode(content, type=Tombstones)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise Refusal("tombstones_unreadable", path=name) from None


def withdrawals_of(ledgers: Ledgers, earlier: Withdrawals | None = None) -> Withdrawals:
    """The customer's withdrawals, known from anywhere, that no later consent has undone."""
    recorded = _last_changes(salvaged_rows(ledgers.authority), ConsentWithdrawn)
    known = _latest(recorded, earlier or {}, pending_withdrawals(ledgers) or {})
    granted = grants_of(ledgers)
    return {purpose: at for purpose, at in known.items() if granted.get(purpose, at) <= at}


def leave_pending_withdrawals(ledgers: Ledgers, withdrawals: Withdrawals) -> None:
    """Leaves them in the folder of a customer who was restored with damage, for their repair."""
    disk.replace(ledgers.folder / _PENDING, msgspec.json.encode(withdrawals))


def clear_pending_withdrawals(ledgers: Ledgers) -> None:
    (ledgers.folder / _PENDING).unlink(missing_ok=True)


def pending_withdrawals(ledgers: Ledgers) -> Withdrawals | None:
    data = disk.read(ledgers.folder / _PENDING)
    return msgspec.json.decode(data, type=Withdrawals) if data else None


def grants_of(ledgers: Ledgers) -> dict[Purpose, datetime]:
    return _last_changes(salvaged_rows(ledgers.authority), ConsentGranted)


def _latest(*withdrawals: Withdrawals) -> Withdrawals:
    latest: Withdrawals = {}
    for each in withdrawals:
        for purpose, at in each.items():
            latest[purpose] = max(at, latest.get(purpose, at))
    return latest


def _last_changes(rows: Iterable[Row[AuthorityEvent]], kind: type) -> dict[Purpose, datetime]:
    """When each consent last changed, for those whose last change is of this kind."""
    last = {
        row.event.purpose: row
        for row in rows
        if isinstance(row.event, ConsentGranted | ConsentWithdrawn)
    }
    return {name: row.envelope.at for name, row in last.items() if isinstance(row.event, kind)}
