"""Rows for foods from a government table, for an operator to finish in the spreadsheet."""

from collections.abc import Sequence

from pipelines.importers.food_tables import TableFood
from pipelines.records.findings import Finding, finding
from workbench.catalog.columns import NUTRIENT_COLUMNS, Cells


def with_foods(rows: Sequence[Cells], foods: Sequence[TableFood], table_name: str) -> list[Cells]:
    """Only what the table says is filled in. A food that is there already is not added again."""
    extended = list(rows)
    for food in foods:
        mark = f"#{food.code} {food.name}"
        if not any(cells.get("source", "").endswith(mark) for cells in extended):
            amounts = {each: getattr(food, each) for each in NUTRIENT_COLUMNS}
            extended.append(
                {
                    "id": _free_id(food.code, extended),
                    "name_ko": food.name,
                    **{name: str(amount) for name, amount in amounts.items() if amount is not None},
                    "source": f"{table_name} {mark}",
                }
            )
    return extended


def gaps_in(foods: Sequence[TableFood]) -> list[Finding]:
    return [
        finding("food_by_volume", name=food.name)
        if food.is_by_volume
        else finding("food_incomplete", name=food.name)
        for food in foods
        if not food.is_complete
    ]


def _free_id(code: str, rows: Sequence[Cells]) -> str:
    """The tables give one code to several foods."""
    taken = {cells["id"] for cells in rows}
    ids = (code if number == 1 else f"{code}-{number}" for number in range(1, len(rows) + 2))
    return next(each for each in ids if each not in taken)
