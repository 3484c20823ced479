"""Reads cells such as `72.4`, `2,150 kcal` and `1.234,5` as whole grams and kilocalories.

Arithmetic is in fractions, so that pounds and kilojoules too are rounded only once. That takes
Python, but just for each distinct cell, and a million rows have only a few thousand of those.
"""

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction
from typing import Final, Literal, NamedTuple

import polars as pl

from pipelines.importers.cells.headers import UNITS, UNITS_OF
from pipelines.records.observations import INTAKE_FIELDS
from pipelines.records.units import ACCEPTED

DecimalMark = Literal[".", ","]
Fault = Literal["unreadable", "ambiguous", "out_of_range"]

STORED_PER_UNIT: Final = {
    "kg": Fraction(1_000),
    "lb": Fraction("453.59237"),
    "g": Fraction(1),
    "kcal": Fraction(1),
    "kj": 1 / Fraction("4.184"),
    "%": Fraction(100),
    "cm": Fraction(10),
    "inch": Fraction("25.4"),
}
RANGES: Final = ACCEPTED | {"fat_mass_g": (500, 250_000), "muscle_bp": (500, 9_900)}
MILLION: Final = 1_000_000
_CELL_UNITS: Final = UNITS | {"in": "inch"}
_BLANK: Final = re.compile(r"[-–—−.?]*|x|#?n/?a|nan|null|none|없음|모름|미측정|미기록|미입력")
_CELL: Final = re.compile(
    r"(?P<number>[-+]?[\d.,][\d.,' ]{0,40}?(e[-+]?\d\d?)?) *(?P<unit>%|[^\W\d]*)"
)
_PLAIN: Final = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?")
_GROUPED: Final = re.compile(r"[-+]?[1-9]\d{0,2}([,' ]\d{3})+(\.\d*)?")
_SWAP_MARKS: Final = str.maketrans(".,", ",.")
_LOOKALIKES: Final = str.maketrans("−–’", "--'")
# Below this, a fraction of a kilocalorie is more likely thousands with the wrong mark: 2.150.
_FEW_KCAL: Final = 20


class Amount(NamedTuple):
    value: int | None = None
    unit: str | None = None  # as the file states it
    fault: Fault | None = None
    millionths: int | None = None  # of the stored unit, so that a sum of meals is rounded once


class ColumnFormat(NamedTuple):
    """How the cells of one column are read."""

    field: str
    mark: DecimalMark
    unit: str  # for the cells that are left without one
    is_typed: bool = True  # by a person, who may use either mark


def decimal_mark(columns: Iterable[pl.Series]) -> DecimalMark:
    """The mark that most of a file's fractions use, leaving out any that could be thousands."""
    cells = pl.concat(columns)
    points = cells.str.contains(r"\d\.(\d\d?|\d{4,})(\D|$)").sum()
    commas = cells.str.contains(r"\d,(\d\d?|\d{4,})(\D|$)").sum()
    return "," if commas > points else "."


def read_amounts(cells: pl.DataFrame, written: ColumnFormat) -> pl.DataFrame:
    """Adds the fields of `Amount` to each `cell`, whose row may have a `stated` unit."""
    distinct = cells.select("cell", "stated").unique()
    amounts = [_amount(cell, stated, written) for cell, stated in distinct.iter_rows()]
    schema = {"value": pl.Int64, "unit": pl.String, "fault": pl.String, "millionths": pl.Int64}
    known = distinct.hstack(pl.DataFrame(amounts, schema, orient="row"))
    return cells.join(
        known, on=["cell", "stated"], how="left", nulls_equal=True, maintain_order="left"
    )


def is_blank(cell: str) -> bool:
    return bool(_BLANK.fullmatch(_plain(cell)))


def number_and_unit(cell: str, mark: DecimalMark) -> tuple[Fraction, str] | None:
    """Any one number, which may be negative or in thousands, and the word after it."""
    match = _CELL.fullmatch(_plain(cell))
    if match is None or (number := _number(match["number"], mark, in_thousands=True)) is None:
        return None
    return number, _CELL_UNITS.get(match["unit"], match["unit"])


def _plain(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell).casefold()
    return text.translate(_LOOKALIKES)


def _amount(cell: str, stated: str | None, written: ColumnFormat) -> Amount:
    field, text = written.field, _plain(cell)
    if _BLANK.fullmatch(text):
        return Amount()
    match = _CELL.fullmatch(text)
    if not match:
        return Amount(fault="unreadable")
    spelling = match["unit"] or stated
    stated = _CELL_UNITS.get(spelling, spelling) if spelling else None
    unit = stated or written.unit
    number = _number(match["number"], written.mark, in_thousands=unit in ("g", "kcal", "kj"))
    if number is None or unit not in UNITS_OF[field]:
        return Amount(fault="unreadable")
    if number == 0 and field not in INTAKE_FIELDS:
        return Amount()
    is_few_kcal = field == "energy_kcal" and 0 < number < _FEW_KCAL
    if written.is_typed and is_few_kcal and re.search(r"[.,]\d\d", text):
        return Amount(fault="ambiguous")
    if unit == "%" and number < 1 and not match["unit"]:
        number *= 100  # a spreadsheet shows 15% and holds 0.15
    exact = number * STORED_PER_UNIT[unit]
    lowest, highest = RANGES[field]
    if number < 0 or not lowest <= round(exact) <= highest:
        return Amount(unit=stated, fault="out_of_range")
    return Amount(round(exact), stated, millionths=round(exact * MILLION))


def _number(text: str, mark: DecimalMark, *, in_thousands: bool) -> Fraction | None:
    """The number, with the file's decimal mark if that reads, or else with the other one."""
    swapped = text.translate(_SWAP_MARKS)
    for spelling in (text, swapped) if mark == "." else (swapped, text):
        if _PLAIN.fullmatch(spelling):
            return Fraction(spelling)
        if in_thousands and _GROUPED.fullmatch(spelling):
            return Fraction(re.sub("[,' ]", "", spelling))
    return None
