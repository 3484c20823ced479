"""An import's preview and a past import in words, for the command line and the screen alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Final

from pipelines.importers.records import Log
from pipelines.records.observations import ImportFinished
from workbench.wording.phrases import Phrases

_FORMATS_OF: Final = {
    "weight_g": "kg",
    "muscle_g": "kg",
    "body_fat_bp": "pct",
    "waist_mm": "tenths",
}


@dataclass(frozen=True)
class LogSummary:
    name: str
    overview: str  # its format, rows, days and unit
    columns: list[tuple[str, str]]  # a field in words, and its header


def summary_of(say: Phrases, log: Log) -> LogSummary:
    days = log.records["day"].sort()
    parts = [say(f"format.{log.format}"), say("importing.rows", count=len(days))]
    if len(days):
        parts.append(span_text(say, days[0], days[-1]))
    if log.weight_units:
        parts.append(say("importing.weights_in", units=log.weight_units))
    columns = [(say(f"field.{field}"), header) for field, header in log.columns.items()]
    return LogSummary(log.name, " · ".join(parts), columns)


def span_text(say: Phrases, first: date | None, last: date | None) -> str:
    return say("importing.span", first=first, last=last) if first else say.format(None)


def difference_text(say: Phrases, day: date, field: str, recorded: int, offered: int) -> str:
    before, after = (say.format(each, _FORMATS_OF.get(field, "n")) for each in (recorded, offered))
    return say("importing.difference", day=day, field=field, recorded=before, offered=after)


def origin_text(say: Phrases, finished: ImportFinished) -> str:
    return ", ".join(finished.files or [say(f"format.{name}") for name in finished.formats])


def whose_text(say: Phrases, keys: Sequence[str]) -> str:
    return keys[0] if len(keys) == 1 else say("importing.customers", count=len(keys))


def undoing_text(say: Phrases, rows: int, flags_kept: int, damaged: Sequence[str]) -> str:
    lines = [say("importing.undone", count=rows) if rows else say("cli.nothing_changed")]
    if flags_kept:
        lines.append(say("importing.flags_kept", count=flags_kept))
    if damaged:
        lines.append(say("importing.undo_skipped", keys=damaged))
    return "\n".join(lines)
