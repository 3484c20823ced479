"""One customer's verified observations, sorted into records, marks, flags and conflicts.

Nearly every row is a plain record. Those stay as bytes, for Polars to parse in one batch with
everyone else's; only the rare rows are decoded here.
"""

from dataclasses import dataclass, field
from datetime import date

import msgspec

from pipelines.history.corrections import Conflict, Record, apply_corrections
from pipelines.ledger.rows import FORMAT_VERSION, Row
from pipelines.ledger.streams import Stream
from pipelines.records.observations import Corrected, Marked, Measures, ObservationEvent

# Neither can occur inside a string, where a quote is escaped.
_OBSERVED = b',"v":%d,"type":"observed",' % FORMAT_VERSION
_FLAGGED = b',"flags":['


@dataclass(frozen=True)
class Flag:
    event: str
    day: date
    signs: tuple[str, ...]


@dataclass(frozen=True)
class Diary:
    rows: int = 0
    records: list[bytes] = field(default_factory=list)  # JSON objects, corrections applied
    marks: list[Marked] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)


def read_diary(stream: Stream[ObservationEvent], lines: list[bytes]) -> Diary:
    rare = [
        stream.decode(line, seq)
        for seq, line in enumerate(lines, 1)
        if _OBSERVED not in line or _FLAGGED in line
    ]
    if not rare:
        return Diary(len(lines), lines)

    conflicts: list[Conflict] = []
    if any(isinstance(row.event, Corrected) for row in rare):
        rows = [stream.decode(line, seq) for seq, line in enumerate(lines, 1)]
        corrected, conflicts = apply_corrections(rows)
        records = [_encoded(record) for record in corrected if not record.is_void]
    else:
        records = [line for line in lines if _OBSERVED in line]
    marks = [row.event for row in rare if isinstance(row.event, Marked)]
    return Diary(len(lines), records, marks, _flags(rare), conflicts)


def _flags(rows: list[Row[ObservationEvent]]) -> list[Flag]:
    """Safety is a union: a flag counts whether or not its event was superseded."""
    return [
        Flag(row.envelope.id, row.event.day, row.event.flags)
        for row in rows
        if isinstance(row.event, Measures) and row.event.flags
    ]


def _encoded(record: Record) -> bytes:
    order = {"seq": record.seq, "weight_seq": record.weight_seq, "intake_seq": record.intake_seq}
    return msgspec.json.encode(msgspec.to_builtins(record.observed) | order)
