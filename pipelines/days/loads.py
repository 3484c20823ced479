"""A day's training load: the trainer's actual session if there is one, else the schedule."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise
from typing import Final

import polars as pl

from pipelines.days.fold import KEYS
from pipelines.frames import frame_of
from pipelines.history.customer import Customer
from pipelines.records.event import Value
from pipelines.records.units import Load

_LEVELS: Final[dict[Load | None, int]] = {"low": 0, "medium": 1, "high": 2}
_SHIFTS: Final = {"as_planned": 0, "above_plan": 1, "below_plan": -1, "not_done": -2}


class _Week(Value):
    customer: int
    day: date  # from which it holds
    monday: int | None  # its place among the days of all the weeks; None with no schedule


class _Exception(Value):
    customer: int
    day: date
    exception: int  # a level


def with_loads(days: pl.DataFrame, customers: Sequence[Customer]) -> pl.DataFrame:
    """Adds `load` to a frame of `customer`, `day` and `session`, sorted by the first two."""
    weeks, weekdays = _weeks(customers)
    exceptions = frame_of(_Exception, _exceptions(customers)).unique(KEYS, keep="last")
    scheduled = pl.lit(weekdays).gather(pl.col("monday") + pl.col("day").dt.weekday() - 1)
    planned = pl.coalesce("exception", scheduled)
    unplanned = (
        pl.when(pl.col("monday").is_null()).then(_LEVELS["medium"]).otherwise(_LEVELS["low"])
    )
    level = pl.coalesce(_as_it_turned_out(pl.col("planned")), "planned", unplanned)
    return (
        days.join_asof(weeks, on="day", by="customer", check_sortedness=False)
        .join(exceptions, on=KEYS, how="left", maintain_order="left")
        .with_columns(planned=planned)
        .with_columns(load=pl.lit(pl.Series(list(_LEVELS))).gather(level))
        .drop("monday", "exception", "planned")
    )


def _as_it_turned_out(planned: pl.Expr) -> pl.Expr:
    """Null without a session. A session that nobody planned is measured against medium."""
    shift = pl.coalesce(pl.when(session=name).then(by) for name, by in _SHIFTS.items())
    return (planned.fill_null(_LEVELS["medium"]) + shift).clip(_LEVELS["low"], _LEVELS["high"])


def _weeks(customers: Sequence[Customer]) -> tuple[pl.DataFrame, pl.Series]:
    """Each schedule, and all their weekdays' levels end to end, for it to point into.

    As a column of the schedules, a join would copy a list of seven to every day of the batch.
    """
    weeks: list[_Week] = []
    weekdays: list[int | None] = []
    for place, customer in enumerate(customers):
        for since, schedule in customer.authority.schedules.items():
            monday = len(weekdays) if schedule else None
            weeks.append(_Week(customer=place, day=since, monday=monday))
            weekdays.extend(map(_LEVELS.get, schedule.week if schedule else ()))
    return frame_of(_Week, weeks).sort(KEYS), pl.Series(weekdays, dtype=pl.Int64)


def _exceptions(customers: Sequence[Customer]) -> Iterator[_Exception]:
    """The schedule's dated exceptions, and then the loads that an operator set in a plan."""
    for place, customer in enumerate(customers):
        schedules = customer.authority.schedules
        for since, until in pairwise([*sorted(schedules), date.max]):
            schedule = schedules[since]
            for day, load in schedule.exceptions.items() if schedule else ():
                if since <= day < until:
                    yield _Exception(customer=place, day=day, exception=_LEVELS[load])
        for overlay in customer.timeline.overlays:
            for day, load in overlay.plan.content.choices.loads.items():
                if overlay.first_day <= day <= overlay.last_day:
                    yield _Exception(customer=place, day=day, exception=_LEVELS[load])
