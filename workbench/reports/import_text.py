"""Previews of imports and rosters, and past imports, in words and cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Final

from pipelines.importers.log import Log
from pipelines.records.authority import PURPOSES
from pipelines.records.observations import ImportFinished
from workbench.diary.importing.differences import DifferingValue
from workbench.diary.importing.recording import Imported
from workbench.roster.form import CustomerForm
from workbench.wording.phrases import Phrases

ROSTER_COLUMNS: Final = ("key", "name", "status", "body", "starts_on", "energy", "goal", "consents")
_DIFFERENCES_SHOWN: Final = 10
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
    ranges: str  # its lowest and highest weight and energy, or empty
    columns: list[tuple[str, str]]  # a field in words, and its header


def summary_of(say: Phrases, log: Log) -> LogSummary:
    days = log.records["day"].sort()
    parts = [say(f"format.{log.format}"), say("importing.rows", count=len(days))]
    if len(days):
        parts.append(span_text(say, days[0], days[-1]))
    if log.weight_units:
        parts.append(say("importing.weights_in", units=log.weight_units))
    columns = [(say(f"field.{field}"), header) for field, header in log.columns.items()]
    return LogSummary(log.name, " · ".join(parts), _ranges(say, log), columns)


def _ranges(say: Phrases, log: Log) -> str:
    columns = (log.records[name].drop_nulls().sort() for name in ("weight_g", "energy_kcal"))
    return " · ".join(
        say(f"importing.range_{values.name}", low=values[0], high=values[-1])
        for values in columns
        if len(values)
    )


def span_text(say: Phrases, first: date | None, last: date | None) -> str:
    return say("importing.span", first=first, last=last) if first else say.format(None)


def difference_lines(say: Phrases, shares: Sequence[Imported]) -> list[str]:
    """The values that differ from what is recorded, under a line that says what comes of them."""
    replacing = [(share.key, each) for share in shares for each in share.differences]
    overtaken = [(share.key, each) for share in shares for each in share.overtaken]
    return [
        *_listed(say, "importing.differences_replace", replacing),
        *_listed(say, "importing.overtaken", overtaken),
    ]


def _listed(say: Phrases, heading: str, differences: list[tuple[str, DifferingValue]]) -> list[str]:
    lines = [f"{key} · {_difference(say, each)}" for key, each in differences[:_DIFFERENCES_SHOWN]]
    if more := len(differences) - len(lines):
        lines.append(say("importing.more_differences", count=more))
    return [say(heading), *lines] if lines else []


def _difference(say: Phrases, each: DifferingValue) -> str:
    spec = _FORMATS_OF.get(each.field, "n")
    recorded, offered = say.format(each.recorded, spec), say.format(each.offered, spec)
    return say(
        "importing.difference", day=each.day, field=each.field, recorded=recorded, offered=offered
    )


def roster_cells(say: Phrases, form: CustomerForm, is_new: bool) -> list[str]:
    """A cell for each of `ROSTER_COLUMNS`."""
    program = form.program
    consents = [say(f"purpose.{each}") for each in PURPOSES if getattr(form.consent, each)]
    goal = " ~ ".join(f"{edge:+g}" for edge in program.goal_pct_per_week or ())
    return [
        form.key,
        form.name,
        say("roster.is_new" if is_new else "roster.is_there"),
        say(
            "roster.body",
            sex=form.sex,
            year=form.birth_year,
            cm=f"{form.height_cm:g}",
            kg=f"{form.weight_kg:.1f}",
        ),
        program.starts_on.isoformat(),
        " → ".join(say.format(week.energy_kcal, "n") for week in program.weeks),
        goal or say.format(None),
        ", ".join(consents) or say.format(None),
    ]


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
