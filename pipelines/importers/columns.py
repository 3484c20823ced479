"""Finds the table in a file: its header row, and the column to read for each field."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from typing import Final

import polars as pl

from pipelines.importers.grids import HEADER_WITHIN_ROWS, Grid
from pipelines.importers.headers import UNITS, VALUE_FIELDS, Meaning, meaning_of, words_of
from pipelines.records.findings import Refusal

_UNIT_IN_TITLE: Final = re.compile(r"(?:\bunits?|단위)\W+(kg|lb)s?\b", re.IGNORECASE)
_SCALE_WORDS: Final = re.compile("bmi|muscle|bone|visceral|근육량|골격근|내장지방", re.IGNORECASE)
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
    title_unit: str | None  # "Units: lb", above the header

    @property
    def value_fields(self) -> list[str]:
        return [field for field in VALUE_FIELDS if field in self.columns]

    def text(self, field: str) -> pl.Expr:
        """A field's cells, which are all blank if it has no column."""
        column = self.columns.get(field)
        return pl.col(str(column.index)) if column else pl.lit("")


def find_table(grids: list[Grid]) -> Table:
    """The file's one table. Taking the first of several sheets would lose the rest unseen."""
    tables = [table for grid in grids if (table := _table_in(grid))]
    filled = [table for table in tables if table.body.cells.height] or tables
    if not filled:
        raise _what_is_missing(grids)
    if len(filled) > 1:
        raise Refusal("table_several_sheets", sheets=tuple(table.body.sheet for table in filled))
    return filled[0]


def is_header(cells: list[str]) -> bool:
    fields = _candidates(cells).keys()
    return "day" in fields and not fields.isdisjoint(VALUE_FIELDS)


def _table_in(grid: Grid) -> Table | None:
    top = list(islice(grid.rows(), HEADER_WITHIN_ROWS))
    title_unit = None
    for (row, headers), (_, below) in zip_longest(top, top[1:], fillvalue=(0, [])):
        if is_header(headers):
            if _continues_header(below):
                headers, row = _joined(headers, below), row + 1
            body = replace(grid, cells=grid.cells.slice(row))
            return Table(body, headers, _choose(headers), title_unit)
        if stated := _UNIT_IN_TITLE.search(" ".join(headers)):
            title_unit = stated[1].lower()
    return None


def _continues_header(cells: list[str]) -> bool:
    """Whether a row holds units, or names under a merged heading, and no data."""
    text = " ".join(cells)
    if re.search(r"\d", text) or is_header(cells):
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


def _candidates(headers: list[str]) -> dict[str, list[Column]]:
    candidates = defaultdict(list)
    for index, header in enumerate(headers):
        if meaning := meaning_of(header):
            candidates[meaning.field].append(Column(index, header, meaning))
    if "day" not in candidates and "time" in candidates:
        candidates["day"] = candidates.pop("time")  # scales call their timestamp "time"
    return candidates


def _choose(headers: list[str]) -> dict[str, Column]:
    candidates = _candidates(headers)
    if "zone" in candidates:
        raise _zone_unclear(candidates["zone"][0])
    columns = {field: _best(field, rivals) for field, rivals in candidates.items()}
    for field in _body_composition(columns, headers):
        del columns[field]
    if "day" not in columns or columns.keys().isdisjoint(VALUE_FIELDS):
        raise Refusal("table_no_value_column", headers=_shown(headers))
    return columns


def _best(field: str, rivals: list[Column]) -> Column:
    rank = min(column.meaning.rank for column in rivals)
    best = [column for column in rivals if column.meaning.rank == rank]
    if len(best) > 1 and field != "unit":
        raise Refusal("table_rival_columns", headers=tuple(column.header for column in best))
    return best[0]


def _body_composition(columns: dict[str, Column], headers: list[str]) -> list[str]:
    """A scale's bare "fat" and "protein" are shares of the body, and not food."""
    if "weight_g" not in columns or "carbs_g" in columns:
        return []
    from_a_scale = "energy_kcal" not in columns and _SCALE_WORDS.search(" ".join(headers))
    if from_a_scale:
        suspects = ["fat_g", "protein_g"]
    else:
        suspects = [] if "protein_g" in columns else ["fat_g"]
    return [field for field in suspects if field in columns and not columns[field].meaning.unit]


def _what_is_missing(grids: list[Grid]) -> Refusal:
    rows = [cells for grid in grids for _, cells in islice(grid.rows(), HEADER_WITHIN_ROWS)]
    nearest = max(rows, key=lambda cells: len(_candidates(cells)), default=[])
    fields = _candidates(nearest)
    if not fields:
        return Refusal("table_no_header", rows=HEADER_WITHIN_ROWS)
    if "zone" in fields:
        return _zone_unclear(fields["zone"][0])
    if "day" in fields:
        return Refusal("table_no_value_column", headers=_shown(nearest))
    return Refusal("table_no_day_column", headers=_shown(nearest))


def _zone_unclear(column: Column) -> Refusal:
    # Some apps write local times beside such a column, and some UTC. The file does not tell.
    return Refusal("table_zone_column", header=column.header)


def _shown(headers: list[str]) -> tuple[str, ...]:
    return tuple(header[:40] for header in headers if header)[:12]
