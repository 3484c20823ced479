"""Reads one row of the spreadsheet as a food, or says all that is wrong with it."""

import re
from fractions import Fraction
from typing import Final

import msgspec

from pipelines.importers.cells.amounts import number_and_unit
from pipelines.meals.diets.allergens import allergens_named
from pipelines.records.findings import Finding, finding
from pipelines.records.foods import Food
from pipelines.records.units import nfc
from workbench.catalog.columns import CODES, COLUMNS, Cells, code_named

ID_CHARACTERS: Final = 60
NAME_CHARACTERS: Final = 30  # so that a day of them fits a message
TEXT_CHARACTERS: Final = 300
MOST_PORTIONS: Final = 20
MOST_PORTION_G: Final = 1_500
MOST_KCAL: Final = 950  # in 100 g: oil has 921

_SEPARATOR: Final = re.compile(r"[,;]")
_NEAR_A_FRACTION: Final = 0.011  # 0.33 and 0.66 are thirds


def read_food(row: int, cells: Cells) -> tuple[Food | None, list[Finding]]:
    """The food and no findings, or else no food and all that is wrong with the row."""
    read = _Reader(row, cells)
    fields = _names(read) | _nutrients(read) | _portions(read) | _uses(read)
    if blanks := tuple(each for each in COLUMNS if each in read.blanks):
        return None, [finding("food_blank", row=row, columns=blanks), *read.findings]
    if read.findings:
        return None, read.findings
    food = msgspec.convert(fields, Food)
    if food.least_g > food.most_g or len(food.portions_g) > MOST_PORTIONS:
        return None, [finding("food_portions", row=row, limit=MOST_PORTIONS)]
    if food.protein_mg + food.carbs_mg + food.fat_mg > 101_000:  # tables round each of them
        return None, [finding("food_over_100_g", row=row)]
    return food, []


def _names(read: "_Reader") -> dict[str, object]:
    return {
        "id": read.text("id", ID_CHARACTERS),
        "name_ko": (name_ko := read.text("name_ko", NAME_CHARACTERS)),
        "name_en": read.text("name_en", NAME_CHARACTERS, otherwise=name_ko),
        "role": read.code("role"),
        "family": read.text("family", ID_CHARACTERS, otherwise=read.cells["id"]).casefold(),
    }


def _nutrients(read: "_Reader") -> dict[str, object]:
    return {
        "energy_kcal": read.number("energy_kcal", most=MOST_KCAL),
        "protein_mg": read.number("protein_g", most=100, times=1_000),
        "carbs_mg": read.number("carbs_g", most=100, times=1_000),
        "fat_mg": read.number("fat_g", most=100, times=1_000),
        "weighed": read.code("weighed"),
    }


def _portions(read: "_Reader") -> dict[str, object]:
    unit = read.code("unit")
    unit_g = 1 if unit == "g" else read.number("unit_g", least=4, most=MOST_PORTION_G)
    sizes = {f"{each}_g": read.portion(each, unit_g) for each in ("least", "step", "most")}
    return {"unit": unit, "unit_g": unit_g, **sizes}


def _uses(read: "_Reader") -> dict[str, object]:
    is_dish = code_named("role", read.cells["role"]) == "dish"
    return {
        "times": read.codes("times"),
        "styles": read.codes("styles", is_required=not is_dish),
        "allergens": read.allergens(),
        "diet": read.code("diet"),
        "cost": read.code("cost"),
        "cooking": read.code("cooking"),
        "places": read.codes("places"),
        "is_everyday": not read.cells["everyday"] or read.code("everyday") == "yes",
        "keywords": _listed(read.text("keywords", TEXT_CHARACTERS, otherwise="")),
        "source": read.text("source", TEXT_CHARACTERS),
    }


def _listed(text: str) -> list[str]:
    return [word.strip() for word in _SEPARATOR.split(text) if word.strip()]


class _Reader:
    """Each method returns a stand-in for a cell that it cannot read, and notes why."""

    def __init__(self, row: int, cells: Cells) -> None:
        self.row, self.cells = row, cells
        self.findings: list[Finding] = []
        self.blanks: list[str] = []

    def text(self, column: str, limit: int, otherwise: str | None = None) -> str:
        printable = (each if each.isprintable() else " " for each in self.cells[column])
        text = " ".join(nfc("".join(printable)).split())
        if len(text) > limit:
            self.findings.append(finding("food_too_long", row=self.row, column=column, limit=limit))
        elif not text and otherwise is None:
            self.blanks.append(column)
        return text or otherwise or ""

    def number(self, column: str, *, least: int = 0, most: int, times: int = 1) -> int:
        cell = self.cells[column]
        number = _number_in(cell, unit="kcal" if column == "energy_kcal" else "g")
        if not cell:
            self.blanks.append(column)
        elif number is not None and least <= number <= most:
            return round(number * times)
        else:
            self.findings.append(
                finding("food_number", row=self.row, column=column, low=least, high=most)
            )
        return 0

    def portion(self, column: str, unit_g: int) -> int:
        """In grams, from a number of household units."""
        cell = self.cells[column]
        if not cell:
            self.blanks.append(column)
            return 0
        stated = _number_in(cell, unit="g" if unit_g == 1 else "") or Fraction(0)
        units = stated.limit_denominator(1 if unit_g == 1 else 4)
        grams = round(units * unit_g)
        is_sayable = units > 0 and abs(units - stated) < _NEAR_A_FRACTION
        if not is_sayable or grams > MOST_PORTION_G:
            self.findings.append(
                finding("food_portion", row=self.row, column=column, limit=MOST_PORTION_G)
            )
        return grams

    def code(self, column: str) -> str:
        if not (cell := self.cells[column]):
            self.blanks.append(column)
            return ""
        return code_named(column, cell) or self._unknown(column, cell)

    def codes(self, column: str, *, is_required: bool = True) -> list[str]:
        words = _listed(self.cells[column])
        if is_required and not words:
            self.blanks.append(column)
        named = {code_named(column, word) or self._unknown(column, word) for word in words}
        return [code for code in CODES[column] if code in named]

    def allergens(self) -> list[str] | None:
        """A blank is unknown, and only "none" is none."""
        named: set[str] = set()
        for word in _listed(self.cells["allergens"]):
            code = code_named("allergens", word)
            named |= {code} if code else allergens_named(word) or {self._unknown("allergens", word)}
        return [each for each in CODES["allergens"] if each in named - {"none"}] if named else None

    def _unknown(self, column: str, word: str) -> str:
        self.findings.append(
            finding(
                "food_word",
                row=self.row,
                column=column,
                cell=word[:NAME_CHARACTERS],
                codes=CODES[column],
            )
        )
        return ""


def _number_in(cell: str, unit: str) -> Fraction | None:
    """With either decimal mark, and with its column's unit or none."""
    number, stated = number_and_unit(cell, ".") or (None, "")
    return number if stated in ("", unit) else None
