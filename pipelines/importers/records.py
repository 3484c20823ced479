"""What every reader delivers, and the rules that hold for it whichever app wrote the file."""

from typing import Any, Final

import pandera.polars as pa
import polars as pl

from pipelines.importers.headers import VALUE_FIELDS
from pipelines.records.findings import Refusal, finding
from pipelines.records.observations import INTAKE_FIELDS
from pipelines.records.units import ACCEPTED, EARLIEST_DAY, ONE_DAY

CAUSES_SHOWN: Final = 10
HAS_VALUE: Final = pl.any_horizontal(pl.col(VALUE_FIELDS).is_not_null())
_HAS_INTAKE: Final = pl.any_horizontal(pl.col(INTAKE_FIELDS).is_not_null())


def _accepted(field: str) -> Any:
    lowest, highest = ACCEPTED[field]
    return pa.Field(ge=lowest, le=highest, nullable=True)


class Records(pa.DataFrameModel):
    row: pl.Int64 = pa.Field(ge=1)
    customer: pl.String = pa.Field(nullable=True)
    day: pl.Date = pa.Field(ge=EARLIEST_DAY)
    weighed_at: pl.Time = pa.Field(nullable=True)
    weight_g: pl.Int64 = _accepted("weight_g")
    energy_kcal: pl.Int64 = _accepted("energy_kcal")
    protein_g: pl.Int64 = _accepted("protein_g")
    carbs_g: pl.Int64 = _accepted("carbs_g")
    fat_g: pl.Int64 = _accepted("fat_g")

    class Config:
        strict = True
        ordered = True

    @pa.dataframe_check
    @classmethod
    def has_a_value(cls, data: pa.PolarsData) -> pl.LazyFrame:
        return data.lazyframe.select(HAS_VALUE)


def require_daily_totals(records: pl.DataFrame) -> None:
    """Refuses a day with differing intakes: they may be meals to add up, or a correction.

    The whole file is refused, since a lone row of another day could then be a single meal too.
    """
    intakes = records.filter(_HAS_INTAKE).unique(
        ["customer", "day", *INTAKE_FIELDS], keep="first", maintain_order=True
    )
    repeated = intakes.filter(pl.len().over("customer", "day") > 1)
    if repeated.is_empty():
        return
    days = repeated.group_by("customer", "day", maintain_order=True).agg(
        pl.col("row").head(CAUSES_SHOWN).cast(pl.String)
    )
    raise Refusal("table_intake_repeated", count=days.height).because(
        finding("table_intake_rows", day=day, rows=tuple(rows))
        for _, day, rows in days.head(CAUSES_SHOWN).iter_rows()
    )


def intake_on_day_before(records: pl.DataFrame) -> pl.DataFrame:
    """Splits each row into yesterday's intake, then today's weigh-in."""
    intakes = records.drop("weight_g", "weighed_at").with_columns(pl.col("day") - ONE_DAY)
    weights = records.drop(INTAKE_FIELDS)
    both = pl.concat([intakes, weights], how="diagonal").select(records.columns)
    return both.filter(HAS_VALUE).sort("row", maintain_order=True)
