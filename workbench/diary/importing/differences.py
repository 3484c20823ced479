"""Where the days that files offer are not the days that are recorded."""

from dataclasses import dataclass
from datetime import date

import polars as pl

from pipelines.days.fold import days_of, days_of_records
from pipelines.history.customer import Customer
from pipelines.importers.log import joined
from pipelines.records.observations import VALUE_FIELDS, Observed


@dataclass(frozen=True)
class DifferingValue:
    day: date
    field: str
    recorded: int
    offered: int


@dataclass(frozen=True)
class Comparison:
    different_rows: int = 0
    differences: tuple[DifferingValue, ...] = ()  # in the rows that are new
    overtaken: tuple[DifferingValue, ...] = ()  # in those that an earlier import has brought


def compared(customer: Customer, tables: list[pl.DataFrame], fresh: list[Observed]) -> Comparison:
    """`fresh` is what the tables hold that no import has brought."""
    if not (customer.diary.records and tables):
        return Comparison()
    recorded = _values_of(days_of([customer.diary]))
    rows = [_values_in(record) for record in fresh]
    differing = [_differences(recorded, row) for row in rows]
    records = joined(tables).with_columns(customer=pl.lit(0, pl.Int64), looks_back=False)
    offered = _values_of(days_of_records(records, customers=1))
    brought = {place for row in rows for place in row}
    already_there = {place: value for place, value in offered.items() if place not in brought}
    return Comparison(
        different_rows=sum(map(bool, differing)),
        differences=tuple(each for own in differing for each in own),
        overtaken=tuple(_differences(recorded, already_there)),
    )


_Values = dict[tuple[date, str], int]  # by day and field


def _values_of(days: pl.DataFrame) -> _Values:
    values = days.unpivot(VALUE_FIELDS, index="day").drop_nulls().sort("day", maintain_order=True)
    return {(day, name): value for day, name, value in values.iter_rows()}


def _values_in(record: Observed) -> _Values:
    values = {(record.day, name): getattr(record, name) for name in VALUE_FIELDS}
    return {place: value for place, value in values.items() if value is not None}


def _differences(recorded: _Values, offered: _Values) -> list[DifferingValue]:
    return [
        DifferingValue(day, name, recorded[day, name], value)
        for (day, name), value in offered.items()
        if recorded.get((day, name), value) != value
    ]
