"""Reads a table's weights, intake and measurements, settling units and reporting each bad cell."""

from dataclasses import dataclass
from typing import Final

import polars as pl

from pipelines.frames import divide
from pipelines.importers.cells.amounts import RANGES, ColumnFormat, decimal_mark, read_amounts
from pipelines.importers.cells.headers import UNITS_OF
from pipelines.importers.layout.table import Table
from pipelines.importers.options import WeightUnit
from pipelines.importers.quoting import excerpt
from pipelines.records.findings import Finding, Refusal, finding
from pipelines.records.observations import INTAKE_FIELDS, VALUE_FIELDS
from pipelines.records.units import ACCEPTED, BP_PER_WHOLE

# Few customers weigh this many kilograms, and most weigh more than this many pounds.
_PLAUSIBLE_BELOW_G: Final = 130_000
# No adult's waist is this few centimetres, and few are this many inches.
_WAIST_IN_INCHES_BELOW: Final = 50
_MASSES: Final = ("weight_g", "muscle_g", "fat_mass_g")


@dataclass(frozen=True)
class Values:
    frame: pl.DataFrame  # a column for each of the table's value fields
    amounts: dict[str, pl.DataFrame]  # for each field, its cells and their `Amount`
    weight_units: tuple[str, ...]
    weight_unit_assumed: bool
    notes: list[Finding]
    problems: list[Finding]


def read_values(table: Table, rows: pl.DataFrame) -> Values:
    """The values of these rows of the table, in stored units. A bad cell is null."""
    weight_unit, is_typed = table.app.weight_unit or table.options.weight_unit, table.app.is_typed
    fields = table.value_fields
    cells = {field: _cells(table, rows, field) for field in fields}
    if "energy_kcal" in cells:
        cells["energy_kcal"] = _without_thousands_marks(cells["energy_kcal"])
    mark = decimal_mark(each["cell"] for each in cells.values())
    units = {field: _unit_if_unstated(field, cells, weight_unit) for field in fields}
    amounts = {
        field: read_amounts(cells[field], ColumnFormat(field, mark, units[field], is_typed))
        for field in fields
    }
    assumed = "weight_g" in amounts and weight_unit is None and _assume_kg(amounts["weight_g"])
    frame = _with_body_shares(pl.DataFrame({field: amounts[field]["value"] for field in fields}))
    notes = [finding("table_kg_assumed")] if assumed else []
    if units.get("waist_mm") == "inch":
        notes.append(finding("table_waist_in_inches"))
    if _intake_never_filled_in(frame):
        frame = frame.drop(INTAKE_FIELDS, strict=False)
        notes += [finding("table_intake_all_zero")] if is_typed else []
    problems = [problem for field in fields for problem in _problems(field, amounts[field])]
    return Values(frame, amounts, _weight_units(amounts, units), assumed, notes, problems)


def _cells(table: Table, rows: pl.DataFrame, field: str) -> pl.DataFrame:
    stated = pl.lit(table.columns[field].meaning.unit, pl.String)
    if field in _MASSES:
        beside = table.text("unit").str.normalize("NFKC").str.to_lowercase().replace("", None)
        # The unit nearest to the cell wins, but a unit column may also be about something else.
        known = pl.when(beside.str.contains(r"^(kg|lb|pound)s?$")).then(beside)
        of_weight = table.columns.get("weight_g", table.columns[field]).meaning.unit
        further = [pl.lit(unit, pl.String) for unit in (of_weight, table.title_unit)]
        stated = pl.coalesce(known, stated, beside, *further)
    return rows.select("row", cell=table.text(field), stated=stated)


def _without_thousands_marks(energies: pl.DataFrame) -> pl.DataFrame:
    """Among whole kilocalories, 2.150 and 2,150 are thousands, whatever mark the weights have."""
    if energies["cell"].str.contains(r"\d[.,](\d\d?|\d{4,})(\D|$)").any():
        return energies
    whole = pl.col("cell").str.replace(r"^([1-9]\d?)[.,](\d{3})(\D*)$", "${1}${2}${3}")
    return energies.with_columns(whole)


def _unit_if_unstated(
    field: str, cells: dict[str, pl.DataFrame], weight_unit: WeightUnit | None
) -> str:
    if field in _MASSES:
        return weight_unit or "kg"
    if field == "waist_mm":
        bare = cells[field].filter(pl.col("stated").is_null())["cell"]
        wholes = bare.str.extract(r"^([1-9][0-9]{1,2})([.,][0-9]+)?$").cast(pl.Int64).drop_nulls()
        if 2 * (wholes < _WAIST_IN_INCHES_BELOW).sum() > len(wholes):
            return "inch"
    return UNITS_OF[field][0]


def _weight_units(amounts: dict[str, pl.DataFrame], units: dict[str, str]) -> tuple[str, ...]:
    if "weight_g" not in amounts:
        return ()
    read = amounts["weight_g"].drop_nulls("value")["unit"].fill_null(units["weight_g"])
    return tuple(read.unique().sort())


def _assume_kg(weights: pl.DataFrame) -> bool:
    """Whether any weight came without a unit. Refuses if such weights may well be pounds."""
    bare = weights.filter(pl.col("unit").is_null(), pl.col("value").is_not_null())
    if bare.is_empty():
        return False
    middle = bare.sort("value", maintain_order=True).row(bare.height // 2, named=True)
    if middle["value"] >= _PLAUSIBLE_BELOW_G or (weights["unit"] == "lb").any():
        raise Refusal("table_weight_unit", row=middle["row"], cell=excerpt(middle["cell"]))
    return True


def _with_body_shares(values: pl.DataFrame) -> pl.DataFrame:
    """Some scales give fat as a mass, and muscle as a share. What a file states itself wins."""
    weight_g = pl.col("weight_g")
    conversions = {
        "fat_mass_g": ("body_fat_bp", divide(pl.col("fat_mass_g") * BP_PER_WHOLE, weight_g)),
        "muscle_bp": ("muscle_g", divide(pl.col("muscle_bp") * weight_g, pl.lit(BP_PER_WHOLE))),
    }
    for given, (field, converted) in conversions.items():
        if given in values and "weight_g" in values:
            possible = pl.when(converted.is_between(*ACCEPTED[field])).then(converted)
            stated = [field] if field in values else []
            values = values.with_columns(pl.coalesce(*stated, possible).alias(field))
    return values.select(field for field in VALUE_FIELDS if field in values)


def _intake_never_filled_in(values: pl.DataFrame) -> bool:
    """Scales write 0 for what they do not measure. Nobody fasts on every day of a weight log."""
    columns = [values[field] for field in INTAKE_FIELDS if field in values]
    if "weight_g" not in values or not columns:
        return False
    intake = pl.concat(columns).drop_nulls()
    return intake.len() > 1 and intake.max() == 0


def _problems(field: str, amounts: pl.DataFrame) -> list[Finding]:
    faulty = amounts.drop_nulls("fault").select("row", "cell", "fault")
    return [_problem(field, row, excerpt(cell), fault) for row, cell, fault in faulty.iter_rows()]


def _problem(field: str, row: int, cell: str, fault: str) -> Finding:
    low, high = RANGES[field]
    if fault == "unreadable":
        return finding("cell_unreadable", row=row, field=field, cell=cell)
    if fault == "ambiguous":
        return finding("cell_thousands_unclear", row=row, cell=cell)
    if field == "weight_g":
        return finding("cell_weight_out_of_range", row=row, cell=cell, low_g=low, high_g=high)
    if field not in INTAKE_FIELDS:
        return finding("cell_measure_impossible", row=row, field=field, cell=cell)
    return finding("cell_out_of_range", row=row, field=field, cell=cell, low=low, high=high)
