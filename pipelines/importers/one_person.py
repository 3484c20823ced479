"""Signs that rows which name nobody are several people's, and must not become one history."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Final

import polars as pl

from pipelines.importers.cells.headers import key_of
from pipelines.importers.log import DAY, Log
from pipelines.importers.quoting import CAUSES_SHOWN
from pipelines.records.findings import Finding, Refusal, finding
from pipelines.records.observations import VALUE_FIELDS

# Nobody's weight moves this much, in percent, between one morning and its evening.
_MOST_CHANGE_IN_A_DAY: Final = 8
_PERIOD: Final = re.compile(
    r"(20)?\d\d년(\d\d?(월|분기))?|20\d\d(\d\d?(월|분기)|\d{0,4})|\d\d?(월|주차?|분기)|(week|w|q)\d\d?"
    r"|(january|february|march|april|june|july|august|september|october|november|december"
    r"|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)\d*"
)


def without_periods(name: str) -> str:
    """What a sheet's, a file's or a heading's name says besides its months and weeks."""
    return _PERIOD.sub("", key_of(name))


def may_be_people(parts: Iterable[tuple[str, Iterable[str]]]) -> bool:
    """Whether any two parts hold one field, under names that differ by more than a period."""
    named = [(without_periods(name), set(fields)) for name, fields in parts]
    return any(
        name != other_name and fields & other_fields
        for (name, fields), (other_name, other_fields) in combinations(named, 2)
    )


def require_one_history(entries: Sequence[Log]) -> None:
    """For the tables of one zip."""
    nameless = [log for log in entries if log.is_typed and "customer" not in log.columns]
    if may_be_people((log.name, log.columns.keys() & VALUE_FIELDS) for log in nameless):
        names = tuple(log.name for log in nameless[:CAUSES_SHOWN])
        raise Refusal("zip_several_tables", names=names)


def require_one_body(logs: Sequence[Log]) -> None:
    """For what people typed, and can mend. An app's export cannot be, and has a note instead."""
    if clashes := weight_clashes([log for log in logs if log.is_typed]):
        raise Refusal("table_several_bodies").because(clashes)


def weight_clashes(logs: Sequence[Log]) -> list[Finding]:
    """The first days on which one customer has weights that no one body has."""
    if not logs:
        return []
    weighed = pl.concat(
        log.records.select(*DAY, "row", "weight_g", file=pl.lit(log.name)) for log in logs
    ).drop_nulls("weight_g")
    weight = pl.col("weight_g")
    is_far = 100 * weight.max() > (100 + _MOST_CHANGE_IN_A_DAY) * weight.min()
    ends = pl.col("file", "row", "weight_g").sort_by("weight_g")
    days = (
        weighed.filter(is_far.over(DAY))
        .group_by(DAY, maintain_order=True)
        .agg(ends.first().name.prefix("low_"), ends.last().name.prefix("high_"))
    )
    return [
        finding("table_weights_clash", **day)
        for day in days.drop("customer").head(CAUSES_SHOWN).iter_rows(named=True)
    ]
