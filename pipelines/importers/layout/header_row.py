"""Finds the table in a file: its header row, and the column to read for each field."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import zip_longest
from typing import Final

import polars as pl

from pipelines.importers.cells.headers import (
    UNITS,
    meaning_of,
    words_of,
)
from pipelines.importers.files.grids import HEADER_WITHIN_ROWS, Grid
from pipelines.importers.layout.naming import Naming
from pipelines.importers.layout.table import App, Column, Table
from pipelines.importers.quoting import headers_shown
from pipelines.records.findings import Refusal
from pipelines.records.observations import INTAKE_FIELDS, VALUE_FIELDS

_UNIT_IN_TITLE: Final = re.compile(r"(?:\bunits?|단위)\W+(kg|lb)s?\b", re.IGNORECASE)
_ONE_OF_A_KIND: Final = ("customer", "day", "time", "weight_g", *INTAKE_FIELDS)
_SUBHEADINGS: Final = ("target", "goal", "actual", "목표", "실제", "아침", "저녁")


def is_header(cells: list[str], naming: Naming) -> bool:
    """Whether the row names a day and at least one value."""
    fields = _candidates(cells, naming).keys()
    return "day" in fields and not fields.isdisjoint(VALUE_FIELDS)


def table_in(grid: Grid, naming: Naming, app: App) -> Table | None:
    """The table under the first header row, or None if there is none near the top."""
    top = grid.top()
    title_unit = None
    above: list[str] = []
    for (row, headers), (_, below) in zip_longest(top, top[1:], fillvalue=(0, [])):
        if is_header(headers, naming):
            if _continues_header(below) and not is_header(below, naming):
                headers, row = _joined(headers, below), row + 1
            headers = _told_apart(headers, above)
            body = replace(grid, cells=grid.cells.filter(pl.col("row") > row))
            return Table(body, headers, _choose(headers, naming, body), naming, app, title_unit)
        if stated := _UNIT_IN_TITLE.search(" ".join(headers)):
            title_unit = stated[1].lower()
        above = headers
    return None


def _told_apart(headers: list[str], above: list[str]) -> list[str]:
    """Twins get the merged headings above them, or else numbers, so that one can be chosen."""
    headings = _spanned(above, len(headers)) if sum(map(bool, above)) > 1 else [""] * len(headers)
    twins = _twins(headers)
    headed = [
        f"{heading} {header}".strip() if header in twins and twins[header] != "day" else header
        for heading, header in zip(headings, headers, strict=True)
    ]
    twins = _twins(headed)
    return [
        f"{header}#{headed[: place + 1].count(header)}" if header in twins else header
        for place, header in enumerate(headed)
    ]


def _twins(headers: list[str]) -> dict[str, str]:
    """The headers that stand twice for a field which has only one column, with that field."""
    repeated = {header: meaning_of(header) for header, uses in Counter(headers).items() if uses > 1}
    return {
        header: meaning.field
        for header, meaning in repeated.items()
        if meaning and meaning.field in _ONE_OF_A_KIND
    }


def _spanned(cells: list[str], width: int) -> list[str]:
    """A merged heading spans the blank cells to its right."""
    spanned = [""]
    for cell in (cells + [""] * width)[:width]:
        spanned.append(cell or spanned[-1])
    return spanned[1:]


def _continues_header(cells: list[str]) -> bool:
    """Whether a row holds units, or names under a merged heading, and no data."""
    text = " ".join(cells)
    if re.search(r"\d", text):
        return False
    return any(word in UNITS or word in _SUBHEADINGS or meaning_of(word) for word in words_of(text))


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    """Two rows of headers as one."""
    joined = []
    headings = _spanned(upper, max(len(upper), len(lower)))
    for heading, above, below in zip_longest(headings, upper, lower, fillvalue=""):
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


def _choose(headers: list[str], naming: Naming, body: Grid) -> dict[str, Column]:
    candidates = _candidates(headers, naming)
    if "zone" in candidates:
        raise _zone_unclear(candidates["zone"][0])
    columns = {field: _best(field, rivals) for field, rivals in candidates.items()}
    if "day" not in columns:
        raise Refusal("table_no_day_column", headers=headers_shown(headers))
    # A form's timestamp, and a name beside a member's number, stand in where the best one fails.
    for rival in candidates["day"]:
        if rival != columns["day"] and rival.meaning.rank.is_when_sent:
            columns["sent"] = rival
    for rival in candidates["customer"]:
        if rival != columns["customer"] and not columns["customer"].meaning.rank.is_chosen:
            columns.setdefault("name", rival)
    email = columns.pop("email", None)
    if email and "customer" not in columns and _differ(body.cells[str(email.index)]):
        columns["customer"] = email
    return columns


def _differ(addresses: pl.Series) -> bool:
    return addresses.filter(addresses.str.contains("@")).str.to_lowercase().n_unique() > 1


def _best(field: str, rivals: list[Column]) -> Column:
    rank = min(column.meaning.rank for column in rivals)
    best = [column for column in rivals if column.meaning.rank == rank]
    if len(best) > 1 and field in _ONE_OF_A_KIND:
        raise Refusal("table_rival_columns", headers=tuple(column.header for column in best))
    return best[0]


def what_is_missing(grids: list[Grid], naming: Naming) -> Refusal:
    """Why no table was found, judging by the row that comes nearest to being a header."""
    rows = [cells for grid in grids for _, cells in grid.top()]
    nearest = max(
        rows, key=lambda cells: (len(_candidates(cells, naming)), _words_in(cells)), default=[]
    )
    fields = _candidates(nearest, naming)
    if not fields:
        return Refusal("table_no_header", rows=HEADER_WITHIN_ROWS, headers=headers_shown(nearest))
    if "zone" in fields:
        return _zone_unclear(fields["zone"][0])
    if "day" in fields:
        return Refusal("table_no_value_column", headers=headers_shown(nearest))
    return Refusal("table_no_day_column", headers=headers_shown(nearest))


def _words_in(cells: list[str]) -> int:
    return sum(cell[:1].isalpha() for cell in cells)


def _zone_unclear(column: Column) -> Refusal:
    # Some apps write local times beside such a column, and some UTC. The file does not tell.
    return Refusal("table_zone_column", header=column.header)
