"""Puts a customer's ledgers back to an earlier state, without forgetting what must be kept.

The earlier state is made safe in a folder of its own, and only then takes the ledgers' place.
"""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC
from pathlib import Path
from typing import Any

from pipelines.history.customer import read_customer
from pipelines.history.revisions import Tracked
from pipelines.ledger import disk
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.locks import Held
from pipelines.ledger.rows import Entry
from pipelines.ledger.salvage import salvaged_rows
from pipelines.ledger.streams import Stream
from pipelines.records.adaptive import SendDoubted
from pipelines.records.authority import ConsentWithdrawn, FlagsCleared
from pipelines.records.event import Event
from pipelines.records.observations import Corrected, Observed
from workbench.care.tombstones import Withdrawals, grants_of, latest, withdrawals_of


@dataclass(frozen=True)
class Rewind:
    """One holder of one lock, at work on that owner's streams."""

    home: Home
    held: Held
    by: str

    def append(self, stream: Stream[Any], events: Sequence[Event]) -> None:
        first = len(stream.lines()) + 1
        entries = [Entry(event, key=f"row {seq}") for seq, event in enumerate(events, first)]
        stream.append(self.held, entries, by=self.by, now=self.home.clock())

    def make_safe(self, earlier: Ledgers, live: Ledgers, withdrawn: Withdrawals) -> int:
        """Returns how many revisions may have gone out since."""
        granted, withdrawn = grants_of(earlier), latest(withdrawn, withdrawals_of(live))
        ended = [each for each, at in withdrawn.items() if each in granted and granted[each] <= at]
        self.append(earlier.authority, [ConsentWithdrawn(purpose=each) for each in ended])
        self.append(earlier.observations, _later_flags(earlier, live))
        doubted = [
            SendDoubted(revision=each.id, destination=each.content.pins.destination)
            for each in read_customer(earlier).revisions
            if _may_have_gone_out(each)
        ]
        self.append(earlier.adaptive, doubted)
        return len(doubted)

    def put_in_place(self, earlier: Sequence[Stream[Any]], live: Sequence[Stream[Any]]) -> None:
        """Whatever that would lose is first copied aside, within the folder that it came from."""
        stamp = self.home.clock().astimezone(UTC).strftime("%Y%m%dT%H%M%S%fZ")
        for source, target in zip(earlier, live, strict=True):
            lines = source.lines()
            if (found := disk.read(target.path)) and not b"\n".join([*lines, b""]).startswith(
                found
            ):
                disk.replace(target.folder / f"{target.name}.aside-{stamp}", found)
            target.rewrite(self.held, lines)


@contextmanager
def staged(beside: Path, files: Mapping[str, bytes]) -> Iterator[Path]:
    """A folder with these files, which is gone afterwards unless it has been moved."""
    folder = beside.with_name(f"{beside.name}.new")
    shutil.rmtree(folder, ignore_errors=True)
    try:
        disk.make_folder(folder)
        for name, data in files.items():
            disk.replace(folder / name, data)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _may_have_gone_out(tracked: Tracked) -> bool:
    """It is approved, and the ledger as it stands does not already say what became of it."""
    is_settled = tracked.delivery and tracked.delivery.state in ("delivered", "unknown")
    is_in_flight = tracked.delivery is not None and tracked.delivery.state == "reserved"
    return is_in_flight or (tracked.state in ("approved", "activated") and not is_settled)


def _later_flags(earlier: Ledgers, live: Ledgers) -> list[Observed]:
    """Safety is a union: a flag that is open now stays open."""
    known = earlier.observations.rows()
    clearings = (row.event for row in salvaged_rows(live.authority))
    cleared = {flag for each in clearings if isinstance(each, FlagsCleared) for flag in each.events}
    return [
        Observed(flow=row.event.flow, day=row.event.day, flags=row.event.flags)
        for row in salvaged_rows(live.observations)
        if isinstance(row.event, Observed | Corrected) and row.event.flags
        if row.envelope.id not in cleared and row not in known
    ]
