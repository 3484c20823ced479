"""The catalog as a spreadsheet: written for people to edit, and read back."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Final, Literal

import polars as pl

from pipelines.importers.files.grids import Grid, read_grids
from pipelines.records.findings import Finding, Refusal, finding
from pipelines.records.foods import FOOD_ROLES, Catalog, Food, catalog_of
from workbench.catalog.columns import (
    CODES,
    COLUMNS,
    NUMBER_COLUMNS,
    Cells,
    cells_of,
    column_named,
)
from workbench.catalog.rows import read_food
from workbench.shipped import samples_folder
from workbench.table_files import csv_file, xlsx_file
from workbench.wording.phrases import Phrases

MOST_FOODS: Final = 2_000
MOST_FINDINGS: Final = 30
_HEADERS_IN_A_HEADER: Final = 8


@cache
def starter_catalog() -> Catalog:
    return read_catalog(samples_folder() / "catalog.csv")


def read_catalog(path: Path) -> Catalog:
    return catalog_in(read_grids(path, column_named))


def catalog_in(grids: Sequence[Grid]) -> Catalog:
    """Every row, or else a refusal that lists what to mend."""
    foods: dict[str, Food] = {}
    findings: list[Finding] = []
    for row, cells in rows_in(grids):
        food, wrong = read_food(row, cells)
        findings += wrong
        if food and foods.setdefault(food.id, food) is not food:
            findings.append(finding("food_id_repeated", row=row, cell=food.id))
    if findings:
        raise Refusal("catalog_unusable", count=len(findings)).because(findings[:MOST_FINDINGS])
    if not foods:
        raise Refusal("catalog_empty")
    return catalog_of(foods.values())


def rows_in(grids: Sequence[Grid]) -> list[tuple[int, Cells]]:
    """The rows under the first header, unjudged. Columns of the operator's own are passed over."""
    for grid in grids:
        for header_row, headers in grid.top():
            named = [column_named(each) for each in headers]
            if sum(map(bool, named)) >= _HEADERS_IN_A_HEADER:
                return _rows_under(grid, header_row, named)
    raise Refusal("catalog_no_header")


def in_reading_order(foods: Iterable[Food]) -> list[Food]:
    return sorted(foods, key=lambda food: (FOOD_ROLES.index(food.role), food.family, food.id))


def rows_of(say: Phrases, catalog: Catalog) -> list[Cells]:
    return [cells_of(say, food) for food in in_reading_order(catalog.foods)]


def sheet_file(say: Phrases, rows: Sequence[Cells], file_format: Literal["xlsx", "csv"]) -> bytes:
    """A workbook has a second sheet that explains the columns."""
    columns = [_column(say, name, [cells.get(name) or None for cells in rows]) for name in COLUMNS]
    if file_format == "csv":
        return csv_file(pl.DataFrame(columns))
    guide = [
        (
            say(f"food_column.{name}"),
            say(f"food_column_help.{name}"),
            ", ".join(say(f"food_{name}.{code}") for code in CODES.get(name, ())),
        )
        for name in COLUMNS
    ]
    headers = [say(f"catalog.guide_{each}") for each in ("column", "meaning", "values")]
    return xlsx_file(
        {
            say("catalog.sheet"): pl.DataFrame(columns),
            say("catalog.guide"): pl.DataFrame(guide, headers, orient="row"),
        }
    )


def _column(say: Phrases, name: str, cells: list[str | None]) -> pl.Series:
    texts = pl.Series(say(f"food_column.{name}"), cells, pl.String)
    numbers = texts.cast(pl.Float64, strict=False)
    is_numeric = name in NUMBER_COLUMNS and numbers.null_count() == texts.null_count()
    return numbers if is_numeric else texts


def _rows_under(grid: Grid, header_row: int, named: list[str | None]) -> list[tuple[int, Cells]]:
    if wrong := tuple(each for each in COLUMNS if named.count(each) != 1):
        raise Refusal("catalog_columns", columns=wrong)
    rows = []
    for row, cells in grid.rows():
        if row > header_row and any(cells):
            if grid.separator and any(cells[len(named) :]):
                raise Refusal("catalog_row_too_wide", row=row)
            given = {name: cell for name, cell in zip(named, cells, strict=False) if name}
            rows.append((row, dict.fromkeys(COLUMNS, "") | given))
        if len(rows) > MOST_FOODS:
            raise Refusal("catalog_too_large", limit=MOST_FOODS)
    return rows
