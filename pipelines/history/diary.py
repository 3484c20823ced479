"""One customer's verified observations, sorted into records, marks, flags and conflicts.

Nearly every row is a plain record. Those stay as bytes, for Polars to parse in one batch with
everyone else's; only the rare rows are decoded here.
"""

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

import msgspec

from pipelines.history.corrections import Conflict, Record, apply_corrections
from pipelines.ledger.rows import FORMAT_VERSION, Row
from pipelines.ledger.streams import Stream
from pipelines.records.observations import (
    ConflictResolved,
    Corrected,
    Marked,
    Measures,
    ObservationEvent,
)

if TYPE_CHECKING:
    import polars as pl

# Lines are told apart by these bytes. Nobody can type them, since JSON escapes a quote in a string.
_OBSERVED = b',"v":%d,"type":"observed",' % FORMAT_VERSION
_FLAGGED = b',"flags":['


@dataclass(frozen=True)
class Flag:
    """A safety signal, and the id of the observation that carries it."""

    event: str
    day: date
    signs: tuple[str, ...]


class Parsed(msgspec.Struct, frozen=True):
    """One customer's records from the cache: their slice of a frame that holds a whole shard's."""

    frame: "pl.DataFrame"
    rows: slice

    @property
    def count(self) -> int:
        return int(self.rows.stop - self.rows.start)


class Diary(msgspec.Struct, frozen=True):
    rows: int = 0
    unparsed: list[bytes] = []  # records as JSON objects, corrections applied
    marks: list[Marked] = []
    flags: list[Flag] = []
    conflicts: list[Conflict] = []
    parsed: Parsed | None = None  # further records, in a diary that came by way of the cache

    @property
    def records(self) -> list[bytes]:
        """All of them as JSON objects, which only a diary that was read from its ledger has."""
        if self.parsed:
            raise RuntimeError("a diary from the cache has its records only in a frame")
        return self.unparsed


def read_diary(stream: Stream[ObservationEvent], lines: list[bytes]) -> Diary:
    rare = _rare_rows(stream, lines, first_seq=1)
    if not any(isinstance(row.event, Corrected) for row in rare):
        return _continued(Diary(), lines, rare)
    rows = [stream.decode(line, seq) for seq, line in enumerate(lines, 1)]
    corrected, conflicts = apply_corrections(rows)
    records = [_encoded(record) for record in corrected if not record.is_void]
    return Diary(len(lines), records, _marks(rare), _flags(rare), conflicts)


def extended(diary: Diary, stream: Stream[ObservationEvent], lines: list[bytes]) -> Diary | None:
    """The diary with the lines that follow it, or None if it must be read again from the start.

    That is so if they hold a correction, or may hold the record that an orphaned one corrects.
    """
    if not lines:
        return diary
    rare = _rare_rows(stream, lines, first_seq=diary.rows + 1)
    reaches_back = any(isinstance(row.event, Corrected | ConflictResolved) for row in rare)
    return None if reaches_back or diary.conflicts else _continued(diary, lines, rare)


def _rare_rows(
    stream: Stream[ObservationEvent], lines: list[bytes], first_seq: int
) -> list[Row[ObservationEvent]]:
    return [
        stream.decode(line, seq)
        for seq, line in enumerate(lines, first_seq)
        if line.find(_OBSERVED) < 0 or line.find(_FLAGGED) >= 0  # `in` is slower on bytes
    ]


def _continued(diary: Diary, lines: list[bytes], rare: list[Row[ObservationEvent]]) -> Diary:
    records = [line for line in lines if _OBSERVED in line] if rare else lines
    return Diary(
        diary.rows + len(lines),
        diary.unparsed + records,
        diary.marks + _marks(rare),
        diary.flags + _flags(rare),
        diary.conflicts,
        diary.parsed,
    )


def _marks(rows: list[Row[ObservationEvent]]) -> list[Marked]:
    return [row.event for row in rows if isinstance(row.event, Marked)]


def _flags(rows: list[Row[ObservationEvent]]) -> list[Flag]:
    """A flag counts even if its event was corrected since, so that no correction hides one."""
    return [
        Flag(row.envelope.id, row.event.day, row.event.flags)
        for row in rows
        if isinstance(row.event, Measures) and row.event.flags
    ]


def _encoded(record: Record) -> bytes:
    order = {"seq": record.seq, "weight_seq": record.weight_seq, "intake_seq": record.intake_seq}
    return msgspec.json.encode(msgspec.to_builtins(record.observed) | order)
