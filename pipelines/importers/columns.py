"""Finds the table in a file: its header row, and the column to read for each field."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Final, Self

import polars as pl

from pipelines.importers.grids import HEADER_WITHIN_ROWS, Grid
from pipelines.importers.headers import (
    AMOUNT_FIELDS,
    UNITS,
    VALUE_FIELDS,
    Meaning,
    key_of,
    meaning_of,
    words_of,
)
from pipelines.importers.naming import Naming
from pipelines.importers.options import DateOrder
from pipelines.records.findings import Refusal
from pipelines.records.observations import INTAKE_FIELDS

_UNIT_IN_TITLE: Final = re.compile(r"(?:\bunits?|단위)\W+(kg|lb)s?\b", re.IGNORECASE)
_SCALE_WORDS: Final = re.compile("bmi|muscle|bone|visceral|근육량|골격근|내장지방", re.IGNORECASE)
_ACTIVITY_WORDS: Final = re.compile("distance|duration|이동거리", re.IGNORECASE)
_LIFTING_WORDS: Final = re.compile(r"\breps\b|반복 ?횟?수", re.IGNORECASE)
_CARB_WORDS: Final = re.compile("carb|탄수", re.IGNORECASE)
_ONE_OF_A_KIND: Final = ("customer", "day", "time", "weight_g", *INTAKE_FIELDS)
_SUBHEADINGS: Final = ("target", "goal", "actual", "목표", "실제", "아침", "저녁")


@dataclass(frozen=True)
class Column:
    index: int
    header: str
    meaning: Meaning


@dataclass(frozen=True)
class Table:
    body: Grid  # the rows below the header
    headers: list[str]
    columns: dict[str, Column]
    naming: Naming
    title_unit: str | None  # "Units: lb", above the header
    date_order: DateOrder | None = None  # the one that its app writes

    @property
    def value_fields(self) -> list[str]:
        return [field for field in AMOUNT_FIELDS if field in self.columns]

    def text(self, field: str) -> pl.Expr:
        """A field's cells, which are all blank if it has no column."""
        column = self.columns.get(field)
        return pl.col(str(column.index)) if column else pl.lit("")

    def under(self, pattern: str) -> pl.Expr:
        """The cells under the first header whose key matches, or blanks if none does."""
        for index, header in enumerate(self.headers):
            if re.fullmatch(pattern, key_of(header)):
                return pl.col(str(index))
        return pl.lit("")

    def with_cells(self, field: str, cells: pl.Expr, header: str) -> Self:
        """The table with a new column, made from the others, from which the field is read."""
        index = self.body.cells.width - 2  # after `row` and `width`
        unit = self.columns[field].meaning.unit if field in self.columns else None
        column = Column(index, header, Meaning(field, unit, (False, 0, False)))
        grid = self.body.cells.with_columns(cells.fill_null("").alias(str(index)))
        return replace(
            self, body=replace(self.body, cells=grid), columns=self.columns | {field: column}
        )

    def where(self, condition: pl.Expr) -> Self:
        return replace(self, body=replace(self.body, cells=self.body.cells.filter(condition)))

    def is_header(self, cells: list[str]) -> bool:
        return _is_header(cells, self.naming)


def find_tables(grids: list[Grid], naming: Naming) -> list[Table]:
    """The table of each grid that has one. Refuses if none has, and says what is missing."""
    tables = [table for grid in grids if (table := _table_in(grid, naming))]
    if not tables:
        raise _what_is_missing(grids, naming)
    return [table for table in tables if table.body.cells.height] or tables[:1]


def _is_header(cells: list[str], naming: Naming) -> bool:
    fields = _candidates(cells, naming).keys()
    return "day" in fields and not fields.isdisjoint(VALUE_FIELDS)


def _table_in(grid: Grid, naming: Naming) -> Table | None:
    top = grid.top()
    title_unit = None
    for (row, headers), (_, below) in zip_longest(top, top[1:], fillvalue=(0, [])):
        if _is_header(headers, naming):
            if _continues_header(below) and not _is_header(below, naming):
                headers, row = _joined(headers, below), row + 1
            body = replace(grid, cells=grid.cells.filter(pl.col("row") > row))
            return Table(body, headers, _choose(headers, naming), naming, title_unit)
        if stated := _UNIT_IN_TITLE.search(" ".join(headers)):
            title_unit = stated[1].lower()
    return None


def _continues_header(cells: list[str]) -> bool:
    """Whether a row holds units, or names under a merged heading, and no data."""
    text = " ".join(cells)
    if re.search(r"\d", text):
        return False
    return any(word in UNITS or word in _SUBHEADINGS or meaning_of(word) for word in words_of(text))


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """Two rows of headers as one. A merged heading spans the blank cells to its right."""
    joined = []
    heading = ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        heading = above or heading
        meaning = meaning_of(above)
        says_more = words_of(below) and not (meaning and meaning.field in ("customer", "day"))
        joined.append(f"{heading} {below}".strip() if says_more else above)
    return joined


def _candidates(headers: list[str], naming: Naming) -> dict[str, list[Column]]:
    candidates = defaultdict(list)
    for index, meaning in enumerate(naming.meanings(headers)):
        if meaning:
            candidates[meaning.field].append(Column(index, headers[index], meaning))
    if "day" not in candidates and "time" in candidates:
        candidates["day"] = candidates.pop("time")  # scales call their timestamp "time"
    return candidates


def _choose(headers: list[str], naming: Naming) -> dict[str, Column]:
    candidates = _candidates(headers, naming)
    if "zone" in candidates:
        raise _zone_unclear(candidates["zone"][0])
    columns = {field: _best(field, rivals) for field, rivals in candidates.items()}
    for field in _lookalikes(columns, " ".join(headers)):
        if field in columns and not columns[field].meaning.is_chosen:
            del columns[field]
    if "day" not in columns or columns.keys().isdisjoint(VALUE_FIELDS):
        raise Refusal("table_no_value_column", headers=_shown(headers))
    return columns


def _best(field: str, rivals: list[Column]) -> Column:
    rank = min(column.meaning.rank for column in rivals)
    best = [column for column in rivals if column.meaning.rank == rank]
    if len(best) > 1 and field in _ONE_OF_A_KIND:
        raise Refusal("table_rival_columns", headers=tuple(column.header for column in best))
    return best[0]


def _lookalikes(columns: dict[str, Column], headers: str) -> Iterator[str]:
    """The fields whose columns, by the company that they keep, hold something else."""
    yield from (each for each in _shares_of_the_body(columns, headers) if _is_bare(columns, each))
    if _LIFTING_WORDS.search(headers):
        yield from ("weight_g", "energy_kcal")  # lifted, and burned
    if _ACTIVITY_WORDS.search(headers) and columns.keys().isdisjoint(("weight_g", "protein_g")):
        yield "energy_kcal"
    body_fat = columns.get("body_fat_bp")
    if body_fat and words_of(body_fat.header)[:1] == ["fat"] and _CARB_WORDS.search(headers):
        yield "body_fat_bp"  # a share of the day's energy


def _shares_of_the_body(columns: dict[str, Column], headers: str) -> list[str]:
    """A scale's bare "fat" and "protein" are not food."""
    if "weight_g" not in columns or "carbs_g" in columns:
        return []
    if "energy_kcal" not in columns and _SCALE_WORDS.search(headers):
        return ["fat_g", "protein_g"]
    return [] if "protein_g" in columns else ["fat_g"]


def _is_bare(columns: dict[str, Column], field: str) -> bool:
    return field in columns and not columns[field].meaning.unit


def _what_is_missing(grids: list[Grid], naming: Naming) -> Refusal:
    rows = [cells for grid in grids for _, cells in grid.top()]
    nearest = max(
        rows, key=lambda cells: (len(_candidates(cells, naming)), _words_in(cells)), default=[]
    )
    fields = _candidates(nearest, naming)
    if not fields:
        return Refusal("table_no_header", rows=HEADER_WITHIN_ROWS, headers=_shown(nearest))
    if "zone" in fields:
        return _zone_unclear(fields["zone"][0])
    if "day" in fields:
        return Refusal("table_no_value_column", headers=_shown(nearest))
    return Refusal("table_no_day_column", headers=_shown(nearest))


def _words_in(cells: list[str]) -> int:
    return sum(cell[:1].isalpha() for cell in cells)


def _zone_unclear(column: Column) -> Refusal:
    # Some apps write local times beside such a column, and some UTC. The file does not tell.
    return Refusal("table_zone_column", header=column.header)


def _shown(headers: list[str]) -> tuple[str, ...]:
    return tuple(header[:100] for header in headers if header)[:30]
