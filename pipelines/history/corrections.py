"""Applies each chain of corrections to its record, and finds the chains that cannot be applied."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from msgspec import structs

from pipelines.ledger.rows import Row
from pipelines.records.observations import (
    ConflictResolved,
    Corrected,
    Measures,
    ObservationEvent,
    Observed,
)

_VALUES = tuple(name for name in Measures.__struct_fields__ if name != "flags")


@dataclass(frozen=True)
class Record:
    """An observation as its corrections leave it."""

    observed: Observed
    tip: str  # the event that a further correction must supersede
    seq: int
    # Among a day's records the latest wins, and a corrected value is as late as its correction.
    weight_seq: int
    intake_seq: int  # of its energy: mending a macro must not bring an older total back
    is_void: bool = False


@dataclass(frozen=True)
class Conflict:
    kind: Literal["fork", "orphan", "cycle"]
    day: date
    corrections: tuple[str, ...]


def apply_corrections(rows: Sequence[Row[ObservationEvent]]) -> tuple[list[Record], list[Conflict]]:
    """A record that has a conflict keeps the corrections that came before it."""
    successors: defaultdict[str, list[Row[Corrected]]] = defaultdict(list)
    for correction in _live_corrections(rows):
        successors[correction.event.supersedes].append(correction)

    records, conflicts = [], []
    for row in rows:
        if not isinstance(row.event, Observed):
            continue
        seq = row.envelope.seq
        record = Record(row.event, row.envelope.id, seq, seq, seq)
        while len(following := successors.get(record.tip, [])) == 1:
            if following[0].event.flow != row.event.flow:
                break
            record = _corrected(record, successors.pop(record.tip)[0])
        if len(following) > 1:
            conflicts.append(_conflict("fork", _take_descendants(successors, record.tip)))
        records.append(record)
    return records, conflicts + _unreachable(successors)


def _live_corrections(rows: Sequence[Row[ObservationEvent]]) -> list[Row[Corrected]]:
    """Those that no operator has set aside, either by name or with what they supersede."""
    resolutions = [row.event for row in rows if isinstance(row.event, ConflictResolved)]
    discarded = {identity for resolution in resolutions for identity in resolution.discards}
    live = [Row(row.envelope, row.event) for row in rows if isinstance(row.event, Corrected)]
    while discarded:
        gone = [row for row in live if discarded & {row.envelope.id, row.event.supersedes}]
        live = [row for row in live if row not in gone]
        discarded = {row.envelope.id for row in gone}
    return live


def _corrected(record: Record, row: Row[Corrected]) -> Record:
    correction, seq = row.event, row.envelope.seq
    carried = {name: getattr(correction, name) for name in _VALUES}
    changes = {name: value for name, value in carried.items() if value is not None}
    changes |= {name: None for name in correction.clears if name in _VALUES}
    if correction.notes is not None:
        changes["notes"] = correction.notes
    return Record(
        observed=structs.replace(record.observed, day=correction.day, **changes),
        tip=row.envelope.id,
        seq=record.seq,
        weight_seq=seq if "weight_g" in changes else record.weight_seq,
        intake_seq=seq if "energy_kcal" in changes else record.intake_seq,
        is_void=record.is_void or correction.void,
    )


def _take_descendants(
    successors: dict[str, list[Row[Corrected]]], identity: str
) -> list[Row[Corrected]]:
    taken = successors.pop(identity, [])
    for row in taken:  # the list grows as it is walked
        taken.extend(successors.pop(row.envelope.id, []))
    return taken


def _unreachable(successors: dict[str, list[Row[Corrected]]]) -> list[Conflict]:
    """Corrections that no record of their flow leads to: orphans, and then only cycles are left."""
    stranded = {row.envelope.id: earlier for earlier, rows in successors.items() for row in rows}
    missing = [identity for identity in successors if identity not in stranded]
    conflicts = [_conflict("orphan", _take_descendants(successors, each)) for each in missing]
    while successors:
        identity = next(iter(successors))
        for _ in stranded:  # it may only hang from the cycle; so many steps back end inside it
            identity = stranded[identity]
        conflicts.append(_conflict("cycle", _take_descendants(successors, identity)))
    return conflicts


def _conflict(kind: Literal["fork", "orphan", "cycle"], rows: list[Row[Corrected]]) -> Conflict:
    return Conflict(kind, rows[0].event.day, tuple(row.envelope.id for row in rows))
