"""A table whose columns are known, and all that an app may say about how to read its own."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import polars as pl

from pipelines.importers.cells.headers import AMOUNT_FIELDS, Meaning, Rank, key_of
from pipelines.importers.files.grids import Grid
from pipelines.importers.files.sources import Source
from pipelines.importers.layout.naming import Naming
from pipelines.importers.options import DateOrder, ReadOptions, WeightUnit


@dataclass(frozen=True)
class App:
    """How an app's export is recognised, and how it differs from a table that a person made.

    The patterns for cells, headers and sheets must match a whole key, which is the text in lower
    case without spaces and punctuation: "Weight (kg)" is `weightkg`.
    """

    name: str  # stored with each import, and shown as the phrase `format.<name>`

    # An export that is a table is recognised by its cells or by its sheets.
    signs: str = ""  # patterns separated by spaces; each must match some cell near the top
    never: str = ""  # a header that rules the app out, since only a person's own sheet has it
    sheets: tuple[str, ...] = ()  # the only sheets of its workbook that hold observations

    # Any other is recognised by a pattern in its first bytes, and then made into a grid.
    opening: bytes = b""
    to_grid: Callable[[Source], Grid] | None = None

    renames: Mapping[str, str] = field(default_factory=dict)  # to a plain header, or "" to ignore
    reshape: "Callable[[Table], Table]" = lambda table: table  # runs before any row is read
    rows_are_meals: bool = False  # which are added up to days
    weight_unit: WeightUnit | None = None  # that it always writes, without saying so
    date_order: DateOrder | None = None  # likewise
    is_typed: bool = False  # its cells are people's answers, and may be as untidy


@dataclass(frozen=True)
class Column:
    index: int
    header: str
    meaning: Meaning


@dataclass(frozen=True)
class Table:
    body: Grid  # the rows below the header
    headers: list[str]
    columns: dict[str, Column]  # by the field that each holds
    naming: Naming
    app: App
    title_unit: str | None  # "Units: lb", above the header

    @property
    def options(self) -> ReadOptions:
        return self.naming.options

    @property
    def value_fields(self) -> list[str]:
        return [field for field in AMOUNT_FIELDS if field in self.columns]

    @property
    def columns_read(self) -> list[Column]:
        """Without those whose labels only help to tell what a row is."""
        return [column for field, column in self.columns.items() if field not in ("meal", "food")]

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

    def other_texts(self, but: tuple[str, ...] = ()) -> list[pl.Expr]:
        """The cells of every column but those of days, values and these fields."""
        fields = ("day", *AMOUNT_FIELDS, *but)
        taken = {self.columns[field].index for field in fields if field in self.columns}
        return [pl.col(str(index)) for index in range(len(self.headers)) if index not in taken]

    def with_cells(self, field: str, cells: pl.Expr, header: str) -> Self:
        """The table with a new column, made from the others, from which the field is read."""
        index = self.body.cells.width - 2  # after `row` and `width`
        unit = self.columns[field].meaning.unit if field in self.columns else None
        column = Column(index, header, Meaning(field, unit, Rank()))
        grid = self.body.cells.with_columns(cells.fill_null("").alias(str(index)))
        return replace(
            self, body=replace(self.body, cells=grid), columns=self.columns | {field: column}
        )

    def where(self, condition: pl.Expr) -> Self:
        return replace(self, body=replace(self.body, cells=self.body.cells.filter(condition)))
