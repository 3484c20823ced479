"""Reads a table's weights and intake, settling their units and reporting each bad cell."""

from dataclasses import dataclass
from typing import Final

import polars as pl

from pipelines.importers.amounts import DecimalMark, decimal_mark, read_amounts
from pipelines.importers.columns import Table
from pipelines.importers.headers import UNITS_OF
from pipelines.importers.options import WeightUnit
from pipelines.importers.rows import excerpt
from pipelines.records.findings import Finding, Refusal, finding
from pipelines.records.units import ACCEPTED

# Few customers weigh this many kilograms, and most weigh more than this many pounds.
_PLAUSIBLE_BELOW_G: Final = 130_000


@dataclass(frozen=True)
class Values:
    frame: pl.DataFrame  # a column for each of the table's value fields
    weight_unit_assumed: bool
    notes: list[Finding]
    problems: list[Finding]


def read_values(table: Table, rows: pl.DataFrame, weight_unit: WeightUnit | None) -> Values:
    fields = table.value_fields
    mark = decimal_mark(rows.select(table.text(field)).to_series() for field in fields)
    amounts = {field: _amounts(table, rows, field, mark, weight_unit) for field in fields}
    assumed = "weight_g" in amounts and weight_unit is None and _assume_kg(amounts["weight_g"])
    frame = pl.DataFrame({field: amounts[field]["value"] for field in fields})
    problems = [problem for field in fields for problem in _problems(field, amounts[field])]
    notes = [finding("table_kg_assumed")] if assumed else []
    if _intake_never_filled_in(frame):
        frame = frame.select("weight_g")
        notes.append(finding("table_intake_all_zero"))
    return Values(frame, assumed, notes, problems)


def _amounts(
    table: Table, rows: pl.DataFrame, field: str, mark: DecimalMark, weight_unit: WeightUnit | None
) -> pl.DataFrame:
    stated = pl.lit(table.columns[field].meaning.unit, pl.String)
    unit = UNITS_OF[field][0]
    if field == "weight_g":
        beside = table.text("unit").str.normalize("NFKC").str.to_lowercase().replace("", None)
        # The unit nearest to the cell wins, but a unit column may also be about something else.
        known = pl.when(beside.str.contains(r"^(kg|lb|pound)s?$")).then(beside)
        stated = pl.coalesce(known, stated, beside, pl.lit(table.title_unit, pl.String))
        unit = weight_unit or unit
    cells = rows.select("row", cell=table.text(field), stated=stated)
    return read_amounts(cells, field, mark, unit)


def _assume_kg(weights: pl.DataFrame) -> bool:
    """Whether any weight came without a unit. Refuses if such weights may well be pounds."""
    bare = weights.filter(pl.col("unit").is_null(), pl.col("value").is_not_null())
    if bare.is_empty():
        return False
    middle = bare.sort("value", maintain_order=True).row(bare.height // 2, named=True)
    if middle["value"] >= _PLAUSIBLE_BELOW_G or (weights["unit"] == "lb").any():
        raise Refusal("table_weight_unit", row=middle["row"], cell=excerpt(middle["cell"]))
    return True


def _intake_never_filled_in(values: pl.DataFrame) -> bool:
    """Scales write 0 for what they do not measure. Nobody fasts on every day of a weight log."""
    if "weight_g" not in values or values.width == 1:
        return False
    intake = pl.concat(values.drop("weight_g").get_columns()).drop_nulls()
    return intake.len() > 1 and intake.max() == 0


def _problems(field: str, amounts: pl.DataFrame) -> list[Finding]:
    faulty = amounts.drop_nulls("fault").select("row", "cell", "fault")
    return [_problem(field, row, excerpt(cell), fault) for row, cell, fault in faulty.iter_rows()]


def _problem(field: str, row: int, cell: str, fault: str) -> Finding:
    low, high = ACCEPTED[field]
    if fault == "unreadable":
        return finding("cell_unreadable", row=row, field=field, cell=cell)
    if fault == "ambiguous":
        return finding("cell_thousands_unclear", row=row, cell=cell)
    if field == "weight_g":
        return finding("cell_weight_out_of_range", row=row, cell=cell, low_g=low, high_g=high)
    return finding("cell_out_of_range", row=row, field=field, cell=cell, low=low, high=high)
