"""The JSON rows of `days` and `analyze`."""

import msgspec
import polars as pl

from pipelines.cohort.rows import DayRow


def day_rows(days: pl.DataFrame) -> list[DayRow]:
    """From trend days whose `customer` is the key."""
    return msgspec.convert(days.select(DayRow.__struct_fields__).to_dicts(), list[DayRow])
