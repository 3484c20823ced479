"""Folds a batch's records and marks into one row for each customer and calendar day.

In every frame of a batch, `customer` is the customer's place in that batch.
"""

from collections.abc import Sequence
from datetime import date, timedelta
from io import BytesIO
from typing import Final

import polars as pl

from pipelines.contracts import checked, contract_of
from pipelines.frames import frame_of, schema_of
from pipelines.history.diary import Diary
from pipelines.records.event import Value
from pipelines.records.observations import INTAKE_FIELDS, Mark, Measures, Session

KEYS: Final = ["customer", "day"]
_MORNING: Final = ("waist_mm", "body_fat_bp", "muscle_g", "sleep_min", "sleep_quality", "condition")
_EVENING: Final = ("water_ml", "bristol_type", "bloated", "trained")
_PADDING: Final = timedelta(days=14)

RECORD_SCHEMA: Final = pl.Schema(
    {name: dtype for name, dtype in schema_of(Measures).items() if name != "flags"}
    | {"day": pl.Date(), "looks_back": pl.Boolean()}
    | dict.fromkeys(("seq", "weight_seq", "intake_seq"), pl.Int64())
)


class Day(Value):
    customer: int
    day: date
    is_recorded: bool
    weight_g: int | None
    energy_kcal: int | None
    protein_g: int | None
    carbs_g: int | None
    fat_g: int | None
    waist_mm: int | None
    body_fat_bp: int | None
    muscle_g: int | None
    sleep_min: int | None
    sleep_quality: int | None
    condition: int | None
    water_ml: int | None
    bristol_type: int | None
    bloated: bool | None
    trained: bool | None
    session: Session | None
    session_ambiguous: bool
    period: bool
    away: bool
    ill: bool
    complete: bool
    incomplete: bool
    fast_confirmed: bool
    weight_confirmed: bool
    intake_confirmed: bool


class _MarkRow(Value):
    customer: int
    order: int
    mark: Mark
    day: date
    last_day: date
    removed: bool
    by_customer: bool


_DAYS: Final = contract_of(Day, unique=KEYS)
_FLAGS: Final = [name for name, kind in Day.__annotations__.items() if kind is bool]


def days_of(diaries: Sequence[Diary], through: date | None = None) -> pl.DataFrame:
    """The diaries' days, from the first that was recorded to the last, or else to `through`."""
    return fold_days(_parsed(diaries), _mark_rows(diaries), len(diaries), through)


def days_of_records(records: pl.DataFrame, customers: int) -> pl.DataFrame:
    """The days of records that are in no ledger, in the order in which they were written."""
    absent = {
        name: pl.lit(None, dtype) for name, dtype in RECORD_SCHEMA.items() if name not in records
    }
    complete = records.with_columns(**absent).with_columns(seq=pl.int_range(pl.len()))
    return fold_days(complete, _mark_rows([]), customers, through=None)


def fold_days(
    records: pl.DataFrame, marks: pl.DataFrame, customers: int, through: date | None
) -> pl.DataFrame:
    mornings = records.lazy()
    # Each value lands on the day it describes, which for a morning's intake is the day before.
    day_before = pl.col("day") - timedelta(days=1)
    evenings = mornings.with_columns(day=pl.when("looks_back").then(day_before).otherwise("day"))
    parts = pl.collect_all(
        [
            _earliest_weight(mornings),
            _latest_intake(evenings),
            _latest_each(mornings, _MORNING),
            _latest_each(evenings, _EVENING),
            _sessions(evenings),
        ]
    )
    recorded = pl.concat(part.select(KEYS) for part in parts).unique()
    days = _calendar(recorded, customers, through)
    for part in [recorded.with_columns(is_recorded=True), *parts, _marked_days(marks)]:
        days = days.join(part, on=KEYS, how="left", maintain_order="left")
    days = days.with_columns(pl.col(_FLAGS).fill_null(False))
    return checked(_DAYS, days.select(Day.__struct_fields__))


def _parsed(diaries: Sequence[Diary]) -> pl.DataFrame:
    # Polars reads text and then parses it several times faster than it reads dates.
    as_text = pl.Schema(RECORD_SCHEMA | {"day": pl.String(), "weighed_at": pl.String()})
    data = b"\n".join(line for diary in diaries for line in diary.records)
    records = pl.read_ndjson(BytesIO(data), schema=as_text) if data else as_text.to_frame()
    counts = pl.DataFrame({"count": [len(diary.records) for diary in diaries]}, {"count": pl.Int64})
    owners = counts.select(pl.int_range(pl.len()).repeat_by("count").explode().drop_nulls())
    return records.with_columns(
        customer=owners.to_series(),
        day=pl.col("day").str.to_date("%Y-%m-%d"),
        weighed_at=pl.col("weighed_at").str.to_time("%H:%M:%S%.f"),
    )


def _earliest_weight(records: pl.LazyFrame) -> pl.LazyFrame:
    """A weigh-in with only a date ranks after the timed ones, and of equals the last wins."""
    weighed = records.filter(pl.col("weight_g").is_not_null())
    ranked = weighed.sort(
        ["weighed_at", pl.coalesce("weight_seq", "seq")], descending=[False, True], nulls_last=True
    )
    return ranked.unique(KEYS, keep="first").select(*KEYS, "weight_g")


def _latest_intake(records: pl.LazyFrame) -> pl.LazyFrame:
    """All four numbers come from one record, since sources cannot be added or mixed."""
    eaten = records.filter(pl.any_horizontal(pl.col(INTAKE_FIELDS).is_not_null()))
    ranked = eaten.sort(pl.col("energy_kcal").is_not_null(), pl.coalesce("intake_seq", "seq"))
    return ranked.unique(KEYS, keep="last").select(*KEYS, *INTAKE_FIELDS)


def _latest_each(records: pl.LazyFrame, names: Sequence[str]) -> pl.LazyFrame:
    told = records.filter(pl.any_horizontal(pl.col(names).is_not_null()))
    return told.sort("seq").group_by(KEYS).agg(pl.col(names).drop_nulls().last())


def _sessions(records: pl.LazyFrame) -> pl.LazyFrame:
    agree = pl.col("session").n_unique() == 1
    return (
        records.filter(pl.col("session").is_not_null())
        .group_by(KEYS)
        .agg(session=pl.when(agree).then(pl.col("session").first()), session_ambiguous=~agree)
    )


def _calendar(recorded: pl.DataFrame, customers: int, through: date | None) -> pl.DataFrame:
    """Every day, recorded or not. With `through`, everyone has at least the fortnight before it."""
    extent = recorded.group_by("customer").agg(first=pl.min("day"), last=pl.max("day"))
    everyone = pl.select(customer=pl.int_range(customers))
    extent = everyone.join(extent, on="customer", how="left", maintain_order="left")
    if through:
        first = pl.min_horizontal("first", pl.lit(through - _PADDING))
        extent = extent.with_columns(first=first, last=pl.lit(through))
    extent = extent.drop_nulls("first")
    return extent.select("customer", day=pl.date_ranges("first", "last")).explode("day")


def _mark_rows(diaries: Sequence[Diary]) -> pl.DataFrame:
    rows = (
        _MarkRow(
            customer=customer,
            order=order,
            mark=marked.mark,
            day=marked.day,
            last_day=marked.last_day,
            removed=marked.removed,
            by_customer=marked.by_customer,
        )
        for customer, diary in enumerate(diaries)
        for order, marked in enumerate(diary.marks)
    )
    return frame_of(_MarkRow, rows)


def _marked_days(marks: pl.DataFrame) -> pl.DataFrame:
    daily = marks.with_columns(day=pl.date_ranges("day", "last_day")).explode("day")
    standing = daily.unique([*KEYS, "mark"], keep="last", maintain_order=True).filter(
        ~pl.col("removed")
    )

    def order_of(mark: Mark) -> pl.Expr:
        return pl.col("order").filter(pl.col("mark") == mark).max().fill_null(-1)

    # `complete` and `incomplete` contradict each other, so the later one holds.
    complete = order_of("complete") > order_of("incomplete")
    by_operator = ((pl.col("mark") == "complete") & ~pl.col("by_customer")).any()
    plain: tuple[Mark, ...] = ("period", "away", "ill", "weight_confirmed", "intake_confirmed")
    return standing.group_by(KEYS).agg(
        **{mark: order_of(mark) >= 0 for mark in plain},
        complete=complete,
        incomplete=order_of("incomplete") > order_of("complete"),
        fast_confirmed=complete & by_operator,
    )
