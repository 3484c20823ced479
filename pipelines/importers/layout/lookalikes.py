"""Columns with a field's name which, by their company or their numbers, hold something else."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Final

import polars as pl

from pipelines.importers.cells.headers import words_of
from pipelines.importers.layout.table import Table
from pipelines.records.findings import Finding, finding

_SCALE: Final = "bmi|muscle|bone|visceral|근육량|골격근|내장지방|체지방량|체수분|무기질"
_ACTIVITY: Final = "distance|duration|이동거리"
_EXERCISE: Final = "exercise|workout|운동|종목"
_LIFTING: Final = r"\b(reps|sets)\b|반복 ?횟?수|세트"
_OF_THE_BODY: Final = "body|체중|몸무게"
_EATEN: Final = "intake|eaten|consumed|food|섭취|먹은|식단"
_MACROS: Final = ("protein_g", "carbs_g", "fat_g")
_WORKOUT_BELOW_KCAL: Final = 1_000  # few workouts burn more, and few days' food has less
_BODY_PROTEIN_BELOW: Final = 25  # in kg or in %, and far less than the grams eaten in a day
_MOST_LITRES: Final = 10
_MOST_KCAL_IN_100_G: Final = 900


def without_lookalikes(table: Table) -> tuple[Table, list[Finding]]:
    """The table without them, and a note on each. A column that the user named is never one."""
    suspects = {*_of_a_scale(table), *_of_a_workout(table), *_shares(table), *_portions(table)}
    doubted = {
        field: column
        for field, column in table.columns.items()
        if field in suspects and not column.meaning.rank.is_chosen
    }
    kept = {field: column for field, column in table.columns.items() if field not in doubted}
    notes = [
        finding("table_column_doubted", header=column.header, field=field)
        for field, column in doubted.items()
    ]
    return replace(table, columns=kept), notes


def _of_a_scale(table: Table) -> Iterator[str]:
    """A scale's bare "fat" and "protein" are not food."""
    fields = table.columns.keys()
    if "carbs_g" in fields or "food" in fields:
        return
    is_scale = _mentions(table, _SCALE)
    is_small = _mostly(table, _numbers(table, "protein_g") < _BODY_PROTEIN_BELOW)
    if is_scale and (is_small or ("weight_g" in fields and "energy_kcal" not in fields)):
        yield from _bare(table, "fat_g", "protein_g")
    elif "weight_g" in fields and "protein_g" not in fields:
        yield from _bare(table, "fat_g")


def _of_a_workout(table: Table) -> Iterator[str]:
    """What was lifted is no weigh-in, and what was burned was not eaten."""
    fields = table.columns.keys()
    is_lifting = _mentions(table, _LIFTING) and not _is_named(table, "weight_g", _OF_THE_BODY)
    if is_lifting:
        yield "weight_g"
    if _is_named(table, "energy_kcal", _EATEN) or not fields.isdisjoint((*_MACROS[:2], "food")):
        return
    is_small = _mostly(table, _numbers(table, "energy_kcal") < _WORKOUT_BELOW_KCAL)
    is_activity = _mentions(table, _ACTIVITY) and "weight_g" not in fields
    is_exercise = (
        _mentions(table, _EXERCISE) and is_small and not _mentions(table, "meal|끼니|식사")
    )
    if is_lifting or is_activity or is_exercise:
        yield "energy_kcal"


def _shares(table: Table) -> Iterator[str]:
    """Shares of the day's energy. A workbook shows 50% and holds 0.5."""
    amounts = [_numbers(table, field) for field in _MACROS]
    whole = pl.sum_horizontal(amounts, ignore_nulls=False)
    is_too_little = _numbers(table, "energy_kcal") > _MOST_KCAL_IN_100_G
    is_percent = whole.is_between(99, 101) & is_too_little
    if _mostly(table, whole.is_between(0.98, 1.02) | is_percent, among=whole > 0):
        yield from _MACROS
    for field, amount in zip(_MACROS, amounts, strict=True):
        if _mostly(table, (amount < 1) & is_too_little, among=amount > 0):
            yield field
    body_fat = table.columns.get("body_fat_bp")
    if body_fat and words_of(body_fat.header)[:1] == ["fat"] and _mentions(table, "carb|탄수"):
        yield "body_fat_bp"


def _portions(table: Table) -> Iterator[str]:
    """Beside a food, or with numbers like litres, a bare "섭취량" is no energy."""
    is_tiny = _mostly(table, _numbers(table, "energy_kcal").is_between(0.1, _MOST_LITRES))
    is_amount = is_tiny or "food" in table.columns
    if is_amount and not _is_named(table, "energy_kcal", "energy|열량|에너지"):
        yield from _bare(table, "energy_kcal")


def _mentions(table: Table, words: str) -> bool:
    return bool(re.search(words, " ".join(table.headers), re.IGNORECASE))


def _is_named(table: Table, field: str, words: str) -> bool:
    column = table.columns.get(field)
    return bool(column and re.search(words, column.header, re.IGNORECASE))


def _bare(table: Table, *fields: str) -> list[str]:
    return [
        each for each in fields if each in table.columns and not table.columns[each].meaning.unit
    ]


def _numbers(table: Table, field: str) -> pl.Expr:
    """Roughly, and only to judge the column by."""
    digits = table.text(field).str.replace(r"^([1-9]\d?)[,. ](\d{3})\b", "${1}${2}")
    return digits.str.replace(",", ".").str.extract(r"^([0-9]+(\.[0-9]+)?)").cast(pl.Float64)


def _mostly(table: Table, holds: pl.Expr, among: pl.Expr | None = None) -> bool:
    judged = holds if among is None else pl.when(among).then(holds)
    verdicts = table.body.cells.select(judged).to_series().drop_nulls()
    return 2 * verdicts.sum() > len(verdicts)
