"""Folds a batch's records and marks into days, choosing among records that share a day."""

from collections.abc import Sequence
from datetime import date
from typing import Final

import polars as pl

from pipelines.contracts import checked, contract_of
from pipelines.days.calendar import Calendar, Dated, Placed
from pipelines.frames import Ints, frame_of
from pipelines.history.diary import Diary
from pipelines.history.parsing import RECORD_SCHEMA, parsed_records
from pipelines.records.event import Value
from pipelines.records.observations import INTAKE_FIELDS, Mark, Session

KEYS: Final = ["customer", "day"]
_MORNING: Final = ("waist_mm", "body_fat_bp", "muscle_g", "sleep_min", "sleep_quality", "condition")
_EVENING: Final = ("water_ml", "bristol_type", "bloated", "trained")


class Day(Value):
    """A day's weight and intake, and what is known of how far to trust them."""

    customer: int
    day: date
    is_recorded: bool
    weight_g: int | None
    energy_kcal: int | None
    protein_g: int | None
    carbs_g: int | None
    fat_g: int | None
    session_ambiguous: bool  # a trainer's reports disagree, and so its `session` is null
    complete: bool
    incomplete: bool
    fast_confirmed: bool  # an operator, and not only the customer, has marked it complete
    weight_confirmed: bool
    intake_confirmed: bool


class Wellbeing(Value):
    """The rest of a day. These are also the columns of the public view `wellbeing`."""

    sleep_min: int | None
    sleep_quality: int | None
    condition: int | None
    water_ml: int | None
    bristol_type: int | None
    bloated: bool | None
    trained: bool | None
    session: Session | None
    waist_mm: int | None
    body_fat_bp: int | None
    muscle_g: int | None
    period: bool
    away: bool
    ill: bool


class _MarkRow(Value):
    customer: int
    order: int
    mark: Mark
    day: date
    last_day: date
    removed: bool
    by_customer: bool


_NEXT_CUSTOMER, _NEXT_DAY = (pl.col(key).to_physical().diff() for key in KEYS)
_IN_ORDER: Final = (_NEXT_CUSTOMER > 0) | ((_NEXT_CUSTOMER == 0) & (_NEXT_DAY == 1))
_DAYS: Final = contract_of(Wellbeing, Day, rules={"order_and_uniqueness": _IN_ORDER})
_COLUMNS: Final = Day.__annotations__ | Wellbeing.__annotations__
_FLAGS: Final = [name for name, kind in _COLUMNS.items() if kind is bool]


def days_of(diaries: Sequence[Diary], through: date | None = None) -> pl.DataFrame:
    """The fields of `Day` and `Wellbeing`, from each first record to `through` or to the last."""
    return _fold(parsed_records(diaries), _mark_rows(diaries), len(diaries), through)


def days_of_records(
    records: pl.DataFrame, customers: int, through: date | None = None
) -> pl.DataFrame:
    """The days of records that are in no ledger, in the order in which they were written."""
    absent = {
        name: pl.lit(None, dtype) for name, dtype in RECORD_SCHEMA.items() if name not in records
    }
    complete = records.with_columns(**absent).with_columns(seq=pl.int_range(pl.len()))
    return _fold(complete, _mark_rows([]), customers, through)


def _fold(
    records: pl.DataFrame, marks: pl.DataFrame, customers: int, through: date | None
) -> pl.DataFrame:
    # Each value lands on the day it describes, which for a morning's intake is the day before.
    days_back = pl.col("looks_back").fill_null(False).cast(pl.Int32)
    records = records.with_columns(evening=(pl.col("day").to_physical() - days_back).cast(pl.Date))
    days, eves = Dated.of(records), Dated.of(records, "evening")
    of_morning = _tells(records, "weight_g", *_MORNING)
    of_evening = _tells(records, *INTAKE_FIELDS, *_EVENING, "session")
    calendar = Calendar.around([days.where(of_morning), eves.where(of_evening)], customers, through)
    mornings, evenings = calendar.place(days), calendar.place(eves)
    is_recorded = mornings.best(of_morning).is_not_null() | evenings.best(of_evening).is_not_null()
    parts = [
        calendar.keys().with_columns(is_recorded=is_recorded),
        _earliest_weight(records, mornings),
        _latest_intake(records, evenings),
        _latest_each(records, mornings, _MORNING),
        _latest_each(records, evenings, _EVENING),
        calendar.spread(_sessions(records)),
        calendar.spread(_marked_days(marks)),
    ]
    folded = pl.DataFrame([column for part in parts for column in part])
    folded = folded.with_columns(pl.col(_FLAGS).fill_null(False))
    return checked(_DAYS, folded.select(list(_COLUMNS)))


def _tells(records: pl.DataFrame, *names: str) -> pl.Series:
    """For each record, whether it has any of these values."""
    return records.select(pl.any_horizontal(pl.col(names).is_not_null())).to_series()


def _ranks(records: pl.DataFrame, **ranks: pl.Expr) -> list[Ints]:
    return [rank.cast(pl.Int64).to_numpy() for rank in records.select(**ranks)]


def _earliest_weight(records: pl.DataFrame, placed: Placed) -> pl.DataFrame:
    """A weigh-in with only a date ranks after the timed ones, and of equals the last wins."""
    ranks = _ranks(
        records,
        is_timed=pl.col("weighed_at").is_not_null(),
        earliness=-pl.col("weighed_at").cast(pl.Int64).fill_null(0),
        order=pl.coalesce("weight_seq", "seq"),
    )
    return records[["weight_g"]][placed.best(_tells(records, "weight_g"), *ranks)]


def _latest_intake(records: pl.DataFrame, placed: Placed) -> pl.DataFrame:
    """All four numbers come from one record, since sources cannot be added or mixed."""
    ranks = _ranks(
        records,
        has_energy=pl.col("energy_kcal").is_not_null(),
        order=pl.coalesce("intake_seq", "seq"),
    )
    return records[list(INTAKE_FIELDS)][placed.best(_tells(records, *INTAKE_FIELDS), *ranks)]


def _latest_each(records: pl.DataFrame, placed: Placed, names: Sequence[str]) -> pl.DataFrame:
    order = records["seq"].to_numpy()
    return pl.DataFrame([each[placed.best(each.is_not_null(), order)] for each in records[names]])


def _sessions(records: pl.DataFrame) -> pl.DataFrame:
    agree = pl.col("session").n_unique() == 1
    return (
        records.select("customer", "session", day="evening")
        .drop_nulls("session")
        .group_by(KEYS)
        .agg(session=pl.when(agree).then(pl.col("session").first()), session_ambiguous=~agree)
    )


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
