"""Checks every chain, every row and the home's privacy, and that every view can be computed."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Final

from pipelines.cohort.views import Views
from pipelines.history.customer import Customer, Damaged, read_customers
from pipelines.history.practice import Practice, read_practice
from pipelines.ledger import disk
from pipelines.ledger.home import Home
from pipelines.ledger.streams import Stream
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.event import Value, stored_type
from pipelines.records.findings import Finding, Refusal
from pipelines.shards import ProgressCounter
from workbench.care.missing_customers import missing_customers
from workbench.models.selector.decisions import Decisions

MOST_EXPOSURES: Final = 10  # to name at once, since one command mends them all
_BATCH: Final = 500  # customers in memory at once


class StreamReport(Value):
    customer: str | None  # None for the practice's
    path: str  # within the home
    rows: int | None
    problem: str | None = None
    row: int | None = None  # the first that is damaged
    torn_bytes: int = 0  # of an append that was never acknowledged, which is no damage


@dataclass(frozen=True)
class Verification:
    streams: list[StreamReport]
    exposures: list[Finding]
    event_types: set[str]

    @property
    def rows(self) -> int:
        return sum(each.rows or 0 for each in self.streams)

    @property
    def damaged(self) -> list[StreamReport]:
        return [each for each in self.streams if each.problem]

    @property
    def is_sound(self) -> bool:
        return not (self.damaged or self.exposures)


def verify(home: Home, progress: ProgressCounter = iter) -> Verification:
    """It takes no lock and changes nothing."""
    types: set[str] = set()
    streams = [_report(home, None, home.practice, types)]
    practice = Practice() if streams[0].problem else read_practice(home)
    everyone = home.customers()
    for first in progress(range(0, len(everyone), _BATCH)):
        batch = read_customers(everyone[first : first + _BATCH])
        Views([each for each in batch if isinstance(each, Customer)], practice, home.today()).all()
        for customer in batch:
            streams += _reports_of(home, customer, types)
            if (decisions := Decisions(home, customer.ledgers)).exists:
                streams.append(_report(home, customer.key, decisions.stream, types))
    for lost in missing_customers(home):
        path = f"customers/{lost.id}"
        streams.append(StreamReport(customer=lost.id, path=path, rows=None, problem="folder_lost"))
    return Verification(streams, list(exposures(home)), types)


def require_private(home: Home) -> None:
    if exposed := list(islice(exposures(home), MOST_EXPOSURES)):
        raise Refusal("home_exposed").because(exposed)


def exposures(home: Home) -> Iterator[Finding]:
    """Each symlink in the home, and whatever another user owns or could open."""
    for folder, folders, files in os.walk(home.path):
        for name in sorted(folders + files):
            try:
                with suppress(FileNotFoundError):  # a working file that has just been replaced
                    disk.require_unexposed(Path(folder, name))
            except Refusal as refusal:
                yield refusal.finding


def _reports_of(home: Home, customer: Customer | Damaged, types: set[str]) -> list[StreamReport]:
    ledgers = customer.ledgers
    reports = [_report(home, ledgers.key, stream, types) for stream in ledgers.streams]
    if isinstance(customer, Damaged) and not any(each.problem for each in reports):
        # Every chain holds, and yet there is no registration in them.
        path = _within(home, ledgers.authority)
        lost = StreamReport(customer=ledgers.key, path=path, rows=None, problem="rows_lost")
        return [lost if each.path == path else each for each in reports]
    return reports


def _report(home: Home, key: str | None, stream: Stream[Any], types: set[str]) -> StreamReport:
    path = _within(home, stream)
    try:
        chain = stream.chain()
        rows = [stream.decode(line, seq) for seq, line in enumerate(chain.lines, 1)]
    except LedgerDamaged as damage:
        return StreamReport(
            customer=key, path=path, rows=None, problem=damage.problem, row=damage.row or None
        )
    types.update(stored_type(row.event) for row in rows)
    return StreamReport(customer=key, path=path, rows=len(rows), torn_bytes=len(chain.torn_tail))


def _within(home: Home, stream: Stream[Any]) -> str:
    return stream.path.relative_to(home.path).as_posix()
