"""What no restore may undo: erasures, withdrawals and removed accounts. It holds only ids."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Final, Self

import msgspec

from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.rows import Row
from pipelines.ledger.salvage import salvaged_rows
from pipelines.records.authority import AuthorityEvent, ConsentGranted, ConsentWithdrawn, Purpose
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from pipelines.records.practice import CustomerErased, StaffRemoved

MAX_FILE_BYTES: Final = 100_000_000

Withdrawals = dict[Purpose, datetime]


class Tombstones(Value):
    epoch: int
    erased: frozenset[str]
    removed_staff: frozenset[str]
    withdrawals: dict[str, Withdrawals]  # by customer

    def joined_with(self, other: Self | None) -> Self:
        if other is None:
            return self
        everyone = self.withdrawals.keys() | other.withdrawals.keys()
        return type(self)(
            epoch=max(self.epoch, other.epoch),
            erased=self.erased | other.erased,
            removed_staff=self.removed_staff | other.removed_staff,
            withdrawals={
                each: latest(self.withdrawals.get(each, {}), other.withdrawals.get(each, {}))
                for each in everyone
            },
        )


def tombstones_of(home: Home) -> Tombstones:
    """From whatever rows are whole, since a home that is being restored is often damaged."""
    events = [row.event for row in salvaged_rows(home.practice)]
    withdrawals = {ledgers.id: withdrawals_of(ledgers) for ledgers in home.customers()}
    return Tombstones(
        epoch=max((getattr(each, "epoch", 0) for each in events), default=0),
        erased=frozenset(each.customer for each in events if isinstance(each, CustomerErased)),
        removed_staff=frozenset(each.staff_id for each in events if isinstance(each, StaffRemoved)),
        withdrawals={identity: each for identity, each in withdrawals.items() if each},
    )


def read_tombstones(path: Path) -> Tombstones:
    try:
        with path.open("rb") as file:
            return msgspec.json.decode(file.read(MAX_FILE_BYTES), type=Tombstones)
    except OSError as error:
        raise Refusal("file_unreadable", path=str(path), cause=error.strerror) from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise Refusal("tombstones_unreadable", path=str(path)) from None


def withdrawals_of(ledgers: Ledgers) -> Withdrawals:
    """Those that no later consent has taken back."""
    return _last_words(salvaged_rows(ledgers.authority), ConsentWithdrawn)


def grants_of(ledgers: Ledgers) -> dict[Purpose, datetime]:
    return _last_words(salvaged_rows(ledgers.authority), ConsentGranted)


def latest(*withdrawals: Withdrawals) -> Withdrawals:
    in_order = sorted((pair for each in withdrawals for pair in each.items()), key=lambda p: p[1])
    return dict(in_order)


def _last_words(rows: Iterable[Row[AuthorityEvent]], kind: type) -> dict[Purpose, datetime]:
    last = {
        row.event.purpose: row
        for row in rows
        if isinstance(row.event, ConsentGranted | ConsentWithdrawn)
    }
    return {name: row.envelope.at for name, row in last.items() if isinstance(row.event, kind)}
