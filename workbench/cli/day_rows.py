"""The JSON rows of `days` and `analyze`."""

from datetime import date

import msgspec
import polars as pl

from pipelines.records.event import Value


class DayRow(Value):
    """Values are as they were read, flagged or not."""

    customer: str | None
    day: date
    weight_g: int | None
    energy_kcal: int | None
    protein_g: int | None
    carbs_g: int | None
    fat_g: int | None
    trend_weight_g: int | None
    rate_bp: int | None
    expenditure_kcal: int | None
    expenditure_sd_kcal: int | None
    target_kcal: int | None
    weight_outlier: bool
    intake_outlier: bool
    partial: bool


def day_rows(days: pl.DataFrame) -> list[DayRow]:
    """From trend days whose `customer` is the key."""
    return msgspec.convert(days.select(DayRow.__struct_fields__).to_dicts(), list[DayRow])
