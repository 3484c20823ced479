"""Shares a plan's week of carbs over its seven days by training load, to the gram."""

from typing import Final

import polars as pl
from polars import col

from pipelines.candidates.limits import DAY_BOUNDS
from pipelines.candidates.macros import ENERGY_OF_MACROS
from pipelines.candidates.situations import PLAN_DAYS
from pipelines.contracts import Contract, checked
from pipelines.frames import divide, struct_of
from pipelines.records.targets import DayTarget, StandingTarget, Targets
from pipelines.records.units import LOADS

_NARROWING_PCT: Final = 5
_LEAN: Final = {"high": 1, "medium": 0, "low": -1}  # which way the spread moves a day's share
_SPREAD: Final = col("carb_spread_pct")
_IS_PLANNED: Final = col("day").is_not_null()  # the other rows are the standing targets
_BREAKS_A_BOUND: Final = pl.any_horizontal(DAY_BOUNDS.values())
_SHARED_G: Final = col("carbs_g").filter(_IS_PLANNED).sum().over("customer")

_CYCLE: Final = Contract(
    name="CarbCycle",
    types={},
    rules={
        "every_day_is_within_bounds": ~_BREAKS_A_BOUND,
        "energy_is_exact": col("energy_kcal") == ENERGY_OF_MACROS,
        "seven_days": _IS_PLANNED.sum().over("customer") == PLAN_DAYS,
        "the_week_shares_all_of_its_carbs": _SHARED_G == col("week_carbs_g"),
    },
)


def cycled(plans: pl.DataFrame) -> pl.DataFrame:
    """`customer` and `targets`, for plans whose average day is within its bounds."""
    weeks = (
        checked(_CYCLE, _within_bounds(_slots(plans)))
        .group_by("customer")
        .agg(
            days=struct_of(DayTarget).filter(_IS_PLANNED),
            standing=struct_of(StandingTarget).filter(~_IS_PLANNED),
        )
    )
    return plans.join(weeks, on="customer").select("customer", targets=struct_of(Targets))


def _within_bounds(slots: pl.DataFrame) -> pl.DataFrame:
    """Each week shared out, and again with a narrower spread while a day breaks a bound."""
    rows = _shared_out(slots)
    too_wide = rows.select((_BREAKS_A_BOUND & (_SPREAD > 0)).any().over("customer")).to_series()
    if not too_wide.any():
        return rows
    narrower = rows.filter(too_wide).with_columns((_SPREAD - _NARROWING_PCT).clip(lower_bound=0))
    return pl.concat([rows.filter(~too_wide), _within_bounds(narrower)])


def _slots(plans: pl.DataFrame) -> pl.DataFrame:
    """Ten rows for each plan: its seven days, then a standing target for each load."""
    kept = [
        "customer",
        "protein_g",
        "fat_g",
        "energy_min_kcal",
        "energy_max_kcal",
        "carb_spread_pct",
    ]
    slots = plans.select(
        *kept,
        "plan_day",
        week_carbs_g=PLAN_DAYS * col("carbs_g"),
        load=pl.concat_list("loads", *map(pl.lit, LOADS)),
    ).explode("load")
    place = pl.int_range(pl.len()) % (PLAN_DAYS + len(LOADS))
    day = pl.when(place < PLAN_DAYS).then(col("plan_day") + pl.duration(days=place))
    return slots.with_columns(day=day)


def _shared_out(rows: pl.DataFrame) -> pl.DataFrame:
    """Each day gets its share rounded down, and the largest remainders get the grams left over.

    A standing target is no part of that sum, and is simply rounded.
    """
    weight = 100 + _SPREAD * col("load").replace_strict(_LEAN, return_dtype=pl.Int64)
    share, total = col("share"), col("total")
    whole_g = pl.when(_IS_PLANNED).then(share // total)
    fraction = pl.when(_IS_PLANNED).then(share % total)
    left_over_g = col("week_carbs_g") - whole_g.sum().over("customer")
    # An ordinal rank breaks ties by row, which is by day.
    gets_one_more = (-fraction).rank("ordinal").over("customer") <= left_over_g
    return (
        rows.with_columns(weight=weight)
        .with_columns(
            share=col("week_carbs_g") * col("weight"),
            total=col("weight").filter(_IS_PLANNED).sum().over("customer"),
        )
        .with_columns(
            carbs_g=pl.coalesce(whole_g + gets_one_more.cast(pl.Int64), divide(share, total))
        )
        .with_columns(energy_kcal=ENERGY_OF_MACROS)
    )
