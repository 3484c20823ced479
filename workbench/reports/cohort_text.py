"""The cohort and its past changes in words and cells, for the screen and the practice's report."""

from dataclasses import dataclass
from datetime import date
from typing import Final

import polars as pl
from msgspec.structs import asdict

from pipelines.cohort.rows import OUTCOMES, STANDINGS, ChangeRow, MeasureRow, Standing
from pipelines.cohort.views import Views
from pipelines.frames import divide, records_of
from pipelines.records.candidate import Candidate
from pipelines.records.units import BP_PER_WHOLE
from pipelines.trends.shown import figures_stop_on
from workbench.reports.parts import Figure, Table
from workbench.reports.progress_text import day_text
from workbench.wording.customers import day_number_text
from workbench.wording.explaining import Explained
from workbench.wording.phrases import Phrases

# The columns after a customer's name and standing, each named for the field that it shows.
FIGURES: Final = {
    "trend_weight_g": "kg",
    "change_g": "+kg",
    "rate_bp": "+pct",
    "goal": "",
    "intake_ratio_bp": "pct0",
    "coverage_days": "n",
    "last_recorded_on": "",
}
_CHANGE_COLUMNS: Final = ("changed_on", "energy", "eaten", "unchanged", "predicted", "observed")


@dataclass(frozen=True)
class Line:
    id: str  # the customer's
    name: str
    standing: Standing
    program_day: str
    why: str
    cells: list[str]  # one for each of `FIGURES`


def lines_of(views: Views, measures: pl.DataFrame, say: Phrases) -> list[Line]:
    """For some rows of the view `cohort`, in their order."""
    places = {customer.key: place for place, customer in enumerate(views.batch)}
    lines = []
    for row in records_of(MeasureRow, measures):
        place = places[row.customer]
        lines.append(
            Line(
                id=views.batch[place].ledgers.id,
                name=row.name,
                standing=row.standing,
                program_day=day_number_text(say, row.program_day),
                why=_why(row, views.decided[place], say),
                cells=[_cell(row, name, say, views.as_of) for name in FIGURES],
            )
        )
    return lines


def standing_counts(cohort: pl.DataFrame) -> dict[Standing, int]:
    return {standing: len(cohort.filter(standing=standing)) for standing in STANDINGS}


def coverage_bp(cohort: pl.DataFrame) -> int | None:
    """The share of last week's days on which active customers recorded anything."""
    days = pl.col("coverage_days").filter(pl.col("standing") != "inactive")
    share: int | None = cohort.select(
        divide(BP_PER_WHOLE * days.sum(), 7 * days.count().cast(int))
    ).item()
    return share


def outcome_figures(changes: pl.DataFrame, say: Phrases) -> list[Figure]:
    return [
        Figure(
            label=say(f"outcome.{outcome}"),
            value=say.format(len(changes.filter(outcome=outcome)), "n"),
            note=say(f"outcome_means.{outcome}"),
        )
        for outcome in OUTCOMES
    ]


def changes_table(
    changes: pl.DataFrame, say: Phrases, views: Views | None = None, *, for_customer: bool = False
) -> Table:
    """Latest first. With `views`, each row begins with its customer's name."""
    names = dict(views.customers.select("customer", "name").iter_rows()) if views else None
    columns = [*(["name"] if views else []), *_CHANGE_COLUMNS, "outcome"]
    rows, outcomes = [], "outcome_for_customer" if for_customer else "outcome"
    for change in records_of(ChangeRow, changes.sort("changed_on", descending=True)):
        cells = [say(f"change_cell.{name}", **asdict(change)) for name in _CHANGE_COLUMNS]
        outcome = say(f"{outcomes}.{change.outcome or 'pending'}")
        rows.append([*([names[change.customer]] if names else []), *cells, outcome])
    return Table(say("cohort.changes"), [say(f"change_column.{name}") for name in columns], rows)


def outcome_sentence(change: ChangeRow, say: Phrases) -> str:
    return say(f"outcome_told.{change.outcome or 'pending'}", **asdict(change))


def _why(row: MeasureRow, candidate: Candidate, say: Phrases) -> str:
    """The cause of the standing, which for some standings is the day's decision."""
    if row.cause == "silent" and row.last_recorded_on is None:
        return say("trends.no_records")
    if say.has(f"standing_cause.{row.cause}"):
        why = say(f"standing_cause.{row.cause}", **asdict(row))
    else:
        why = Explained.of_candidate(say, candidate).brief
    stopped_on = figures_stop_on(row.last_weighed_on, candidate.as_of)
    if stopped_on is None or (row.cause == "silent" and stopped_on == row.last_recorded_on):
        return why
    return " · ".join([why, say("cohort.last_weighed", day=stopped_on)])


def _cell(row: MeasureRow, name: str, say: Phrases, today: date) -> str:
    if name == "last_recorded_on":
        return day_text(say, row.last_recorded_on, today)
    if name != "goal":
        return say.format(getattr(row, name), FIGURES[name])
    return say.format(None) if row.goal_low_bp is None else say("cohort.band", **asdict(row))
