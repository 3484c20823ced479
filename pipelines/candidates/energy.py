"""The energy rule: the estimate says how much to change, and the weight trend must agree."""

from typing import Final

import polars as pl
from polars import col

from pipelines.candidates.policy import CHANGE_UNIT_KCAL
from pipelines.frames import divide
from pipelines.records.units import BP_PER_WHOLE
from pipelines.trends.estimate import daily_kcal

_MIN_ESTIMATE_WEIGH_INS: Final = 4  # before the trend can confirm anything

_ACTIVE, _NEED = col("active_energy_kcal"), col("need_kcal")
_TO_EAT: Final = col("expenditure_kcal") + col("goal_kcal")  # to move at the middle of the band


def with_energy(frame: pl.DataFrame) -> pl.DataFrame:
    """Adds `EnergySum`, `verdict`, `is_at_energy_bound` and the `energy_kcal` to propose.

    Where `may_change` is false the verdict is null and the active energy stays.
    """
    low, high, weight = col("goal_low_bp"), col("goal_high_bp"), col("trend_weight_g")
    wants_change = col("verdict").is_in(["above_goal_band", "below_goal_band"]).fill_null(False)
    # Room that rounds to nothing is no room: it would start a cooldown for a few kcal.
    has_room = 2 * _NEED.sign() * (_within_bounds() - _ACTIVE) >= CHANGE_UNIT_KCAL
    return (
        frame.with_columns(goal_kcal=daily_kcal(low + high, weight))
        .with_columns(offset_kcal=_allowing_for_offset(_TO_EAT) - _TO_EAT)
        .with_columns(
            need_kcal=_TO_EAT + col("offset_kcal") - _ACTIVE,
            tolerance_kcal=pl.max_horizontal(daily_kcal(high - low, weight), "expenditure_sd_kcal"),
        )
        .with_columns(stepped_kcal=_stepped(), verdict=pl.when("may_change").then(_verdict()))
        .with_columns(
            is_at_energy_bound=wants_change & ~has_room,
            energy_kcal=pl.when(wants_change & has_room).then(_within_bounds()).otherwise(_ACTIVE),
        )
    )


def _allowing_for_offset(intake_kcal: pl.Expr) -> pl.Expr:
    """The target on which this customer, eating as they do, would log that much."""
    return divide(BP_PER_WHOLE * intake_kcal, BP_PER_WHOLE + col("offset_bp"))


def _verdict() -> pl.Expr:
    """A need beyond the tolerance counts only if the rate is outside the band on the same side."""
    is_weighed = col("estimate_weigh_ins") >= _MIN_ESTIMATE_WEIGH_INS
    return (
        pl.when(_NEED.abs() <= col("tolerance_kcal"))
        .then(pl.lit("on_track"))
        .when(is_weighed, _NEED < 0, col("rate_bp") > col("goal_high_bp"))
        .then(pl.lit("above_goal_band"))
        .when(is_weighed, _NEED > 0, col("rate_bp") < col("goal_low_bp"))
        .then(pl.lit("below_goal_band"))
        .otherwise(pl.lit("trend_unconfirmed"))
    )


def _stepped() -> pl.Expr:
    clamped = _NEED.clip(-col("step_kcal"), col("step_kcal"))
    return CHANGE_UNIT_KCAL * divide(clamped, CHANGE_UNIT_KCAL)


def _within_bounds() -> pl.Expr:
    """The deficit bound stops a cut, but never pushes a raise past the step."""
    cut_floor = pl.when(_NEED < 0).then("usual_cut_floor_kcal")
    lifted = pl.max_horizontal(_ACTIVE + col("stepped_kcal"), "energy_min_kcal", cut_floor)
    return pl.min_horizontal(lifted, "energy_max_kcal")
