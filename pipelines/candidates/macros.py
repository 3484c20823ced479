"""Whole grams with exact energy: protein stays, fat moves the least it can, carbs take the rest.

Protein and carbs give multiples of 4 kcal and a gram of fat gives 9, so the sum is exact just when
fat and energy leave the same remainder by 4.
"""

from typing import Final

import polars as pl
from polars import col

from pipelines.candidates.limits import CHANGE_KCAL, fat_ceiling_g, fat_floor_g
from pipelines.records.targets import carbs_for, energy_of

ENERGY_OF_MACROS: Final = energy_of(col("protein_g"), col("carbs_g"), col("fat_g"))

_ENERGY: Final = col("energy_kcal")
_PRESENT: Final = col("present_fat_g")  # the fat to stay close to


def with_macros(frame: pl.DataFrame) -> pl.DataFrame:
    """Adds `fat_g` and `carbs_g`. Where nothing fits, carbs come out under their bound."""
    carbs_g = carbs_for(_ENERGY, col("protein_g"), col("fat_g"))
    return frame.with_columns(fat_g=_fat()).with_columns(carbs_g=carbs_g)


def _fat() -> pl.Expr:
    # Rounding never takes fat from inside the policy to outside it, or the next plan would have
    # to bring it back. Only carbs' minimum can push it down to the absolute floor.
    usual_floor = pl.when(_PRESENT >= col("usual_fat_min_g")).then("usual_fat_min_g")
    wanted = pl.max_horizontal(_nearest(), _exact_at_or_above(usual_floor))
    fitting = pl.min_horizontal(wanted, _exact_at_or_below(fat_ceiling_g()))
    return pl.max_horizontal(fitting, _exact_at_or_above(fat_floor_g()))


def _nearest() -> pl.Expr:
    """The exact amount next to the present one. A tie goes down in a cut, and otherwise up."""
    below, above = _exact_at_or_below(_PRESENT), _exact_at_or_above(_PRESENT)
    down_by, up_by = _PRESENT - below, above - _PRESENT
    goes_down = (down_by < up_by) | ((down_by == up_by) & (CHANGE_KCAL < 0))
    return pl.when(goes_down).then(below).otherwise(above)


def _exact_at_or_below(fat_g: pl.Expr) -> pl.Expr:
    return fat_g - (fat_g - _ENERGY) % 4


def _exact_at_or_above(fat_g: pl.Expr) -> pl.Expr:
    return fat_g + (_ENERGY - fat_g) % 4
