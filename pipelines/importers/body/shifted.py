"""Finds the rows in which an unquoted separator, as in 2,150, has pushed cells to the right.

Read as they stand, such rows would give each later value to the wrong field.
"""

import re
from typing import Final

import polars as pl

from pipelines.importers.layout.table import Table
from pipelines.records.observations import INTAKE_FIELDS

_MEMO: Final = re.compile("memo|note|comment|remark|메모|비고|특이|코멘트|기타|일기", re.IGNORECASE)
_AMOUNT: Final = r"^\d+(\.\d+)? ?(?i:kg|lbs?|cm|%|kcal|g)?$"
_ONE_DIGIT: Final = "^[1-9]$"


def is_shifted(table: Table) -> pl.Expr:
    if table.body.separator is None:
        return pl.lit(False)
    width, expected = pl.col("width"), len(table.headers)
    beyond = [pl.col(name) != "" for name in table.body.cells.columns[2 + expected :]]
    too_long = (width > expected) & pl.any_horizontal(width > width.min(), *beyond)
    # Words straight after the last number show that the extra separators are in a note.
    last = max(table.columns_read, key=lambda column: column.index)
    if last.meaning.field != "customer":
        too_long &= ~_after(table, last.index).str.contains(r"^\p{L}")
    if table.body.separator != ",":
        return too_long
    return too_long | _split_thousands(table) | _split_fraction(table)


def _split_thousands(table: Table) -> pl.Expr:
    if "energy_kcal" not in table.columns:
        return pl.lit(False)
    rest = _after(table, table.columns["energy_kcal"].index).str.contains(r"^\d{3}\b")
    return table.text("energy_kcal").str.contains(_ONE_DIGIT) & rest


def _split_fraction(table: Table) -> pl.Expr:
    """`70,2` in a row that is no longer for it, since its last cell was left out.

    By itself that may be 70 kg and a score of 2. It gives itself away by a number that has landed
    in a memo, or by a day's energy of one digit.
    """
    splits = []
    for field in (each for each in table.value_fields if each not in INTAKE_FIELDS):
        index = table.columns[field].index
        is_whole = table.text(field).str.contains(r"^\d{1,3}$")
        has_fraction = _after(table, index).str.contains(r"^\d\d? ?(?i:kg|lbs?|cm|%)?$")
        signs = [_after(table, each - 1).str.contains(_AMOUNT) for each in _memos(table, index)]
        if "energy_kcal" in table.columns and table.columns["energy_kcal"].index == index + 1:
            signs.append(table.text("energy_kcal").str.contains(_ONE_DIGIT))
        splits.append(is_whole & has_fraction & pl.any_horizontal(False, *signs))
    return pl.any_horizontal(False, *splits)


def _memos(table: Table, after: int) -> list[int]:
    later = enumerate(table.headers[after + 1 :], after + 1)
    return [index for index, header in later if _MEMO.search(header)]


def _after(table: Table, index: int) -> pl.Expr:
    name = str(index + 1)
    return pl.col(name) if name in table.body.cells.columns else pl.lit("")
