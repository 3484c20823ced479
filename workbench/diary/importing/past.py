"""Past imports, and undoing one. Its records are voided, and its safety flags stay."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime

from pipelines.history.corrections import apply_corrections
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.rows import Row
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.findings import Refusal
from pipelines.records.observations import (
    ConflictResolved,
    Corrected,
    ImportFinished,
    ImportUndone,
    ObservationEvent,
    Observed,
)
from workbench.case import LockedCase, locked_case

Rows = Sequence[Row[ObservationEvent]]


@dataclass(frozen=True)
class PastShare:
    """One customer's share of an import."""

    finished: ImportFinished
    at: datetime
    by: str
    events: dict[str, Observed | Corrected] = field(repr=False)  # by id
    is_undone: bool

    @property
    def import_id(self) -> str:
        return self.finished.batch


@dataclass(frozen=True)
class PastImport:
    id: str
    shares: dict[Ledgers, PastShare]

    @property
    def first(self) -> PastShare:
        return next(iter(self.shares.values()))

    @property
    def rows(self) -> int:
        return sum(len(share.events) for share in self.shares.values())

    @property
    def span(self) -> tuple[date, date]:
        days = [event.day for share in self.shares.values() for event in share.events.values()]
        return min(days), max(days)

    @property
    def is_undone(self) -> bool:
        return all(share.is_undone for share in self.shares.values())


@dataclass(frozen=True)
class Undone:
    customers: tuple[Ledgers, ...]
    rows: int
    flags_kept: int
    damaged: tuple[str, ...]  # customers in whose ledgers it could not be looked for


def past_imports(everyone: Sequence[Ledgers]) -> list[PastImport]:
    """The newest first. A damaged ledger's are left out."""
    shares: defaultdict[str, dict[Ledgers, PastShare]] = defaultdict(dict)
    for ledgers in everyone:
        with suppress(LedgerDamaged):
            for share in _shares_of(ledgers):
                shares[share.import_id][ledgers] = share
    imports = [PastImport(import_id, own) for import_id, own in shares.items()]
    return sorted(imports, key=lambda each: each.first.at)[::-1]


def undo_import(home: Home, import_id: str, everyone: Sequence[Ledgers], by: str) -> Undone:
    """All or nothing for each of these customers. A repeat finishes the rest."""
    holders, damaged = [], []
    for ledgers in everyone:
        try:
            if any(share.import_id == import_id for share in _shares_of(ledgers)):
                holders.append(ledgers)
        except LedgerDamaged:
            damaged.append(ledgers.key)
    if not holders:
        raise Refusal("import_unknown", import_id=import_id)
    events: list[Observed | Corrected] = []
    for ledgers in holders:
        with locked_case(home, ledgers, by) as case:
            events += _undo(case, import_id)
    flags_kept = sum(bool(event.flags) for event in events)
    return Undone(tuple(holders), len(events), flags_kept, tuple(damaged))


def undone_events(rows: Rows) -> set[str]:
    """The ids of what undone imports brought, and of every correction that hangs from it."""
    undone = {each for share in _shares_in(rows) if share.is_undone for each in share.events}
    for row in rows:
        if isinstance(row.event, Corrected) and row.event.supersedes in undone:
            undone.add(row.envelope.id)
    return undone


def _shares_of(ledgers: Ledgers) -> list[PastShare]:
    """Decodes only the lines that can be an import's, which spares it every check-in."""
    stream = ledgers.observations
    about_imports = (
        stream.decode(line, seq) for seq, line in enumerate(stream.lines(), 1) if b'"import' in line
    )
    return _shares_in(list(about_imports))


def _shares_in(rows: Rows) -> list[PastShare]:
    """Each share was written in one append, and is known by that append's last row."""
    undone = {row.event.batch for row in rows if isinstance(row.event, ImportUndone)}
    appends: defaultdict[range, list[Row[ObservationEvent]]] = defaultdict(list)
    for row in rows:
        appends[row.envelope.appended_together].append(row)
    shares = []
    for append in appends.values():
        if finished := _ending(append[-1]):
            events = {
                row.envelope.id: row.event
                for row in append
                if isinstance(row.event, Observed | Corrected)
            }
            envelope = append[0].envelope
            shares.append(
                PastShare(
                    finished, envelope.recorded_at, envelope.by, events, finished.batch in undone
                )
            )
    return shares


def _ending(row: Row[ObservationEvent]) -> ImportFinished | None:
    """An import that was stored without an `ImportFinished` is named after its last record."""
    if isinstance(row.event, Observed) and row.event.flow == "import":
        return ImportFinished(batch=row.envelope.id[:8], formats=("table",))
    return row.event if isinstance(row.event, ImportFinished) else None


def _undo(case: LockedCase, import_id: str) -> list[Observed | Corrected]:
    """Its corrections are set aside, which restores what they replaced. Its records are voided."""
    rows = case.customer.observations()
    share = next(each for each in _shares_in(rows) if each.import_id == import_id)
    if share.is_undone:
        return []
    corrections = tuple(key for key, event in share.events.items() if isinstance(event, Corrected))
    set_aside = [ConflictResolved(discards=corrections, reason=import_id)] if corrections else []
    own = [row for row in rows if not _is_other_record(row, share)]
    records, conflicts = apply_corrections([*own, *(Row(rows[-1].envelope, e) for e in set_aside)])
    if any(conflict.kind == "fork" for conflict in conflicts):
        raise Refusal("conflict_unresolved", key=case.customer.key)
    voids = [
        Corrected(flow="import", day=record.observed.day, supersedes=record.tip, void=True)
        for record in records
        if not record.is_void
    ]
    case.observe(ImportUndone(batch=import_id), *set_aside, *voids)
    return list(share.events.values())


def _is_other_record(row: Row[ObservationEvent], share: PastShare) -> bool:
    return isinstance(row.event, Observed) and row.envelope.id not in share.events
