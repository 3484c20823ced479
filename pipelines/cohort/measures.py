"""Who is on track, who is drifting and who is dropping out. No plan rests on these labels."""

from datetime import date
from typing import Final

import polars as pl

from pipelines.cohort.database import run_stage
from pipelines.cohort.rows import STANDINGS, MeasureRow
from pipelines.contracts import checked, contract_of
from pipelines.trends.shown import SILENT_DAYS

PACE_DAYS: Final = 21
LEEWAY_BP: Final = 10  # a band is often only 25 wide, which is less than a pace can be known to
FALL_DAYS: Final = 4  # fewer recorded days than in the week before

_DAY_COLUMNS: Final = (
    "customer",
    "day",
    "is_recorded",
    "is_weighed",
    "away",
    "ill",
    "is_in_gap",
    "trend_weight_g",
    "trend_sd_g",
    "rate_bp",
)
_MEASURES: Final = contract_of(
    MeasureRow,
    unique=["customer"],
    rules={
        "a_known_standing": pl.col("standing").is_in(STANDINGS),
        "a_week_has_seven_days": pl.col("earlier_coverage_days") <= 7,
    },
)


def measures_of(
    *,
    customers: pl.DataFrame,
    days: pl.DataFrame,
    snapshots: pl.DataFrame,
    candidates: pl.DataFrame,
    changes: pl.DataFrame,
    as_of: date,
) -> pl.DataFrame:
    """The fields of `MeasureRow`, from the batch's trend days and four of the views."""
    tables = {
        "customers": customers.with_columns(place=pl.int_range(pl.len())),
        "days": days.select(_DAY_COLUMNS),
        "snapshots": snapshots.select("customer", "intake_ratio_bp", "coverage_days"),
        "candidates": candidates.select("customer", "decision", "reasons"),
        "changes": changes,
    }
    measures = run_stage(
        "measures",
        tables,
        as_of=as_of,
        pace_days=PACE_DAYS,
        leeway_bp=LEEWAY_BP,
        silent_days=SILENT_DAYS,
        fall_days=FALL_DAYS,
    )
    return checked(_MEASURES, measures)
