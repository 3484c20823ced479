"""A batch of customers on one day, as tables. Each is computed once, when it is first wanted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Final, Literal, get_args

import polars as pl
from msgspec import Struct

from pipelines.candidates.decide import decide_from
from pipelines.cohort import flatten, rows
from pipelines.cohort.changes import changes_of
from pipelines.cohort.measures import measures_of
from pipelines.contracts import checked, contract_of
from pipelines.days.fold import Wellbeing
from pipelines.frames import frame_of
from pipelines.history.customer import Customer
from pipelines.history.practice import Practice
from pipelines.records.candidate import Candidate, Snapshot
from pipelines.trends.daily import trend_days
from pipelines.trends.shown import only_recorded_span

ViewName = Literal[
    "cohort",
    "customers",
    "days",
    "wellbeing",
    "snapshots",
    "candidates",
    "revisions",
    "deliveries",
    "changes",
]
VIEW_NAMES: Final[tuple[ViewName, ...]] = get_args(ViewName)
COLUMNS_OF: Final[dict[ViewName, tuple[type[Struct], ...]]] = {
    "cohort": (rows.MeasureRow,),
    "customers": (rows.CustomerRow,),
    "days": (rows.DayRow,),
    "wellbeing": (rows.WellbeingKey, Wellbeing),
    "snapshots": (rows.SnapshotKey, Snapshot),
    "candidates": (rows.CandidateRow,),
    "revisions": (rows.RevisionRow,),
    "deliveries": (rows.DeliveryRow,),
    "changes": (rows.ChangeRow,),
}


@dataclass(frozen=True)
class Views:
    batch: Sequence[Customer]
    practice: Practice
    as_of: date

    def named(self, name: ViewName) -> pl.DataFrame:
        view: pl.DataFrame = getattr(self, name)
        return view

    def all(self) -> dict[str, pl.DataFrame]:
        return {name: self.named(name) for name in VIEW_NAMES}

    @cached_property
    def trend_days(self) -> pl.DataFrame:
        return trend_days(self.batch, self.as_of)

    @cached_property
    def decided(self) -> list[Candidate]:
        return self.decided_under(self.practice)

    def decided_under(self, practice: Practice) -> list[Candidate]:
        return decide_from(self.trend_days, self.batch, practice, self.as_of) if self.batch else []

    @cached_property
    def customers(self) -> pl.DataFrame:
        listed = (flatten.customer_row(each, self.practice, self.as_of) for each in self.batch)
        return _view(rows.CustomerRow, listed, unique="customer")

    @cached_property
    def days(self) -> pl.DataFrame:
        return self.recorded_days.select(_columns("days"))

    @cached_property
    def wellbeing(self) -> pl.DataFrame:
        return self.recorded_days.select(_columns("wellbeing"))

    @cached_property
    def snapshots(self) -> pl.DataFrame:
        shown = [each for each in self.decided if each.snapshot]
        keys = (rows.SnapshotKey(customer=each.customer, as_of=each.as_of) for each in shown)
        snapshots = frame_of(Snapshot, (each.snapshot for each in shown))
        return frame_of(rows.SnapshotKey, keys).hstack(snapshots)

    @cached_property
    def candidates(self) -> pl.DataFrame:
        listed = map(flatten.candidate_row, self.decided)
        return _view(rows.CandidateRow, listed, unique="customer")

    @cached_property
    def revisions(self) -> pl.DataFrame:
        listed = (row for each in self.batch for row in flatten.revision_rows(each, self.as_of))
        return _view(rows.RevisionRow, listed, unique="revision")

    @cached_property
    def deliveries(self) -> pl.DataFrame:
        listed = (row for each in self.batch for row in flatten.delivery_rows(each, self.as_of))
        return _view(rows.DeliveryRow, listed, unique="revision")

    @cached_property
    def changes(self) -> pl.DataFrame:
        return changes_of(self.batch, self.trend_days, self.as_of)

    @cached_property
    def cohort(self) -> pl.DataFrame:
        return measures_of(
            customers=self.customers,
            days=self.trend_days,
            snapshots=self.snapshots,
            candidates=self.candidates,
            changes=self.changes,
            as_of=self.as_of,
        )

    @cached_property
    def recorded_days(self) -> pl.DataFrame:
        """Trend days from each first record to the last, with the key as `customer`."""
        days = only_recorded_span(self.trend_days)
        keys = pl.Series([each.key for each in self.batch], dtype=pl.String)
        return days.with_columns(customer=keys.gather(days["customer"]))


def _columns(name: ViewName) -> list[str]:
    return [field for record in COLUMNS_OF[name] for field in record.__struct_fields__]


def _view(row: type[Struct], listed: Iterable[Struct], unique: str) -> pl.DataFrame:
    return checked(contract_of(row, unique=[unique]), frame_of(row, listed))
