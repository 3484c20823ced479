"""A log: what the reader makes of one table, and the ways in which logs are combined."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Final

import pandera.polars as pa
import polars as pl

from pipelines.importers.options import Choice
from pipelines.records.findings import Finding
from pipelines.records.observations import (
    BODY_FIELDS,
    INTAKE_FIELDS,
    VALUE_FIELDS,
    Corrected,
    Observed,
)
from pipelines.records.units import ACCEPTED, EARLIEST_DAY, ONE_DAY

DAY: Final = ("customer", "day")
HAS_VALUE: Final = pl.any_horizontal(pl.col(VALUE_FIELDS).is_not_null())
HAS_INTAKE: Final = pl.any_horizontal(pl.col(INTAKE_FIELDS).is_not_null())


def _accepted(name: str) -> Any:
    lowest, highest = ACCEPTED[name]
    return pa.Field(ge=lowest, le=highest, nullable=True)


class Records(pa.DataFrameModel):
    """A log's rows in stored units. `row` is the row of the file, and `customer` is as written."""

    row: pl.Int64 = pa.Field(ge=1)
    customer: pl.String = pa.Field(nullable=True)
    day: pl.Date = pa.Field(ge=EARLIEST_DAY)
    weighed_at: pl.Time = pa.Field(nullable=True)
    weight_g: pl.Int64 = _accepted("weight_g")
    energy_kcal: pl.Int64 = _accepted("energy_kcal")
    protein_g: pl.Int64 = _accepted("protein_g")
    carbs_g: pl.Int64 = _accepted("carbs_g")
    fat_g: pl.Int64 = _accepted("fat_g")
    waist_mm: pl.Int64 = _accepted("waist_mm")
    body_fat_bp: pl.Int64 = _accepted("body_fat_bp")
    muscle_g: pl.Int64 = _accepted("muscle_g")

    class Config:
        strict = True
        ordered = True

    @pa.dataframe_check
    @classmethod
    def has_a_value(cls, data: pa.PolarsData) -> pl.LazyFrame:
        return data.lazyframe.select(HAS_VALUE)


@dataclass(frozen=True)
class Log:
    """One table of one file, as it was read."""

    name: str
    format: str  # the app that wrote it, or "table"
    records: pl.DataFrame  # `Records`, in the file's order
    columns: dict[str, str] = field(default_factory=dict)  # a field, and the header that held it
    ignored: tuple[str, ...] = ()  # the other headers
    weight_units: tuple[str, ...] = ()  # that the weights were read in
    weight_unit_assumed: bool = False  # nothing gave a unit, so kilograms were assumed
    notes: tuple[Finding, ...] = ()  # worth saying, but no fault
    problems: tuple[Finding, ...] = ()  # bad cells, each with its `row`; the good ones are kept
    choices: dict[str, Choice] = field(default_factory=dict)  # to remember, if it is imported
    is_typed: bool = False  # by people, and not written by an app
    names: dict[str, str] = field(default_factory=dict)  # that stand beside customers' numbers
    ledger: "ForeignLedger | None" = None  # is imported in place of the records, if there is one


@dataclass(frozen=True)
class ForeignLedger:
    """Another program's events, which say more than records can: corrections and safety flags."""

    owner: str | None
    events: dict[str, Observed | Corrected]  # by their ids there, which `supersedes` names too


def as_records(frame: pl.DataFrame) -> pl.DataFrame:
    """The rows that have a value, with a column for every field, whether the file has it or not."""
    absent = [pl.lit(None, pl.Int64).alias(name) for name in VALUE_FIELDS if name not in frame]
    weighed_at = pl.when(pl.col("weight_g").is_not_null()).then("time").alias("weighed_at")
    rows = frame.with_columns(absent).filter(HAS_VALUE)
    return rows.select("row", "customer", "day", weighed_at, *VALUE_FIELDS)


def joined(frames: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """Several files' records, in order. Energy alone does not displace the same with its macros."""
    has_macros = pl.any_horizontal(pl.col(INTAKE_FIELDS[1:]).is_not_null())
    is_poorer = ~has_macros & has_macros.any().over("customer", "day", "energy_kcal")
    return without_intake(pl.concat(frames), where=is_poorer)


def loosely(name: str) -> str:
    """A customer's key or name, without what differs between two typings of it."""
    plain = "".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")
    return re.sub("(?<=..)(회원|고객)?님$", "", plain)


def with_one_spelling(records: pl.DataFrame) -> pl.DataFrame:
    """Where no roster says who is who, "Minji" and "minji " are one, spelled as they mostly are."""
    uses = Counter(records["customer"].drop_nulls())
    usual = {loosely(name): name for name, _ in reversed(uses.most_common())}
    spellings = {name: usual[loosely(name)] for name in uses}
    return records.with_columns(pl.col("customer").replace(spellings)) if spellings else records


def without_intake(records: pl.DataFrame, where: pl.Expr) -> pl.DataFrame:
    kept = pl.when(~where.fill_null(False)).then(pl.col(INTAKE_FIELDS)).name.keep()
    return records.with_columns(kept).filter(HAS_VALUE)


def intake_on_day_before(records: pl.DataFrame) -> pl.DataFrame:
    """Splits each row into yesterday's intake, then today's weigh-in."""
    intakes = records.drop("weight_g", "weighed_at", *BODY_FIELDS)
    intakes = intakes.with_columns(pl.col("day") - ONE_DAY)
    weights = records.drop(INTAKE_FIELDS)
    both = pl.concat([intakes, weights], how="diagonal").select(records.columns)
    return both.filter(HAS_VALUE).sort("row", maintain_order=True)
