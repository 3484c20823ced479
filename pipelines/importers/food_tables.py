"""Finds foods in the Korean government's nutrient tables, as they are downloaded.

Both layouts are read by their headers' names. The columns of 전국통합식품영양성분정보 표준데이터
move between releases, and the header of 국가표준식품성분 DB is the second of three rows.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Final

from pipelines.importers.files.grids import Grid
from pipelines.records.findings import Refusal
from pipelines.records.units import nfc

_NUTRIENTS: Final = ("energy", "protein", "carbs", "fat")
_HEADERS: Final = {
    "code": r"식품코드|db[\d.]+색인",
    "name": r"식품명",
    "basis": r"영양성분함량기준량",
    "energy": r"에너지(\(kcal\))?",
    "protein": r"단백질(\(g\))?",
    "carbs": r"탄수화물(\(g\))?",
    "fat": r"지방(\(g\))?",
}
_AMOUNT: Final = re.compile(r"\(?(?P<number>\d{1,4}(\.\d+)?|Tr)\)?")  # in brackets, an estimate


@dataclass(frozen=True)
class TableFood:
    """In 100 g. None is whatever the table leaves out, garbles, or gives for 100 ml instead."""

    code: str
    name: str
    energy_kcal: Decimal | None
    protein_g: Decimal | None
    carbs_g: Decimal | None
    fat_g: Decimal | None
    is_by_volume: bool

    @property
    def is_complete(self) -> bool:
        return None not in (self.energy_kcal, self.protein_g, self.carbs_g, self.fat_g)


def food_header(cell: str) -> str | None:
    text = re.sub(r"\s", "", nfc(cell)).casefold()
    return next((name for name, pattern in _HEADERS.items() if re.fullmatch(pattern, text)), None)


def table_foods(grids: Sequence[Grid]) -> list[TableFood]:
    """From the sheet with most foods: a workbook also carries earlier, shorter editions."""
    tables = [
        list(_foods_under(grid, row, named))
        for grid in grids
        for row, cells in grid.top()
        if {"name", *_NUTRIENTS} <= set(named := [food_header(cell) for cell in cells])
    ]
    if not tables:
        raise Refusal("food_table_unknown")
    return max(tables, key=len)


def search(foods: Sequence[TableFood], query: str) -> list[TableFood]:
    """Those with this code or name if there are any, or else with every word in their name."""
    words = _words(query)
    exact = [food for food in foods if words in (_words(food.code), _words(food.name))]
    found = exact or [food for food in foods if all(w in food.name.casefold() for w in words)]
    return found if words else []


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,_]+", nfc(text).casefold())


def _foods_under(grid: Grid, header_row: int, named: list[str | None]) -> Iterator[TableFood]:
    places = {name: named.index(name) for name in _HEADERS if name in named}
    for row, cells in grid.rows():
        given = {name: cells[place] for name, place in places.items() if place < len(cells)}
        if row <= header_row or not given.get("name", "").strip("-"):
            continue
        is_by_volume = given.get("basis", "100g").replace(" ", "").casefold() != "100g"
        energy, protein, carbs, fat = (
            None if is_by_volume else _amount(given.get(each, "")) for each in _NUTRIENTS
        )
        code, name = given.get("code") or str(row), " ".join(nfc(given["name"]).split())
        yield TableFood(code, name, energy, protein, carbs, fat, is_by_volume)


def _amount(cell: str) -> Decimal | None:
    """A trace was measured, and is as good as none. A blank was not."""
    if not (found := _AMOUNT.fullmatch(cell)):
        return None
    return Decimal(0 if found["number"] == "Tr" else found["number"])
