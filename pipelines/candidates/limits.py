"""The bounds in one customer's own grams and kcal, and every way in which a plan can pass them.

Computed plans, an operator's own numbers and baselines are all held to these same expressions.
"""

from typing import Final

import polars as pl

from pipelines.candidates import policy
from pipelines.frames import divide_up
from pipelines.records.units import BP_PER_WHOLE

MILLION: Final = 1_000_000  # from grams of body times mg per kg, to grams
_ENERGY, _PROTEIN = pl.col("energy_kcal"), pl.col("protein_g")
CHANGE_KCAL: Final = _ENERGY - pl.col("active_energy_kcal")
BODY_G: Final = pl.coalesce("trend_weight_g", "registered_weight_g")


def per_kg_weight_g() -> pl.Expr:
    """The weight that amounts per kg are for: the body's, but no more than at the cap on BMI."""
    return pl.min_horizontal(BODY_G, policy.PER_KG_BMI_CAP * pl.col("height_mm") ** 2 // 1_000)


def with_limits(frame: pl.DataFrame) -> pl.DataFrame:
    """Adds the fields of `Limits`, from body data, the estimate and the customer's policy."""
    weight_g = per_kg_weight_g()

    def at_least(mg_per_kg: pl.Expr | int) -> pl.Expr:
        return divide_up(weight_g * mg_per_kg, MILLION)

    def at_most(mg_per_kg: pl.Expr | int) -> pl.Expr:
        return weight_g * mg_per_kg // MILLION

    def floor_at(deficit_bp: pl.Expr | int) -> pl.Expr:
        return divide_up(pl.col("expenditure_kcal") * (BP_PER_WHOLE - deficit_bp), BP_PER_WHOLE)

    usual_protein_min_g = at_least(pl.col("protein_min_mg_per_kg"))
    protein_max_g = at_most(policy.PROTEIN_MG_PER_KG[1])
    return frame.with_columns(
        energy_min_kcal=pl.col("sex").replace_strict(policy.ENERGY_MIN_KCAL, return_dtype=pl.Int64),
        energy_max_kcal=pl.lit(policy.ENERGY_MAX_KCAL, pl.Int64),
        cut_floor_kcal=floor_at(policy.DEFICIT_MAX_BP),
        protein_min_g=at_least(policy.PROTEIN_MG_PER_KG[0]),
        protein_max_g=protein_max_g,
        fat_min_g=at_least(policy.FAT_MIN_MG_PER_KG),
        usual_cut_floor_kcal=floor_at(pl.col("deficit_max_bp")),
        # A range of one value can fall between two whole grams; it then means one of them.
        usual_protein_min_g=usual_protein_min_g.clip(upper_bound=protein_max_g),
        usual_protein_max_g=pl.max_horizontal(
            at_most(pl.col("protein_max_mg_per_kg")), usual_protein_min_g
        ).clip(upper_bound=protein_max_g),
        usual_fat_min_g=at_least(pl.col("fat_min_mg_per_kg")),
    )


def fat_floor_g() -> pl.Expr:
    """The least fat that is enough both for the body and as a share of energy."""
    by_share = divide_up(_ENERGY * policy.FAT_MIN_PCT_OF_ENERGY, 9 * 100)
    return pl.max_horizontal("fat_min_g", by_share)


def fat_ceiling_g() -> pl.Expr:
    """The most fat that still leaves carbs their minimum."""
    return (_ENERGY - 4 * _PROTEIN - 4 * policy.CARBS_MIN_G) // 9


# The solver would move a fat that is out of bounds, which is not what someone who typed it wants.
_STATED_FAT: Final = pl.when("fat_is_stated").then("present_fat_g")
_IS_CUT: Final = CHANGE_KCAL < 0
_IS_RAISE_TO_EXPENDITURE: Final = (CHANGE_KCAL > 0) & (_ENERGY <= pl.col("expenditure_kcal"))
_DAYS_SINCE_CUT: Final = (pl.col("plan_day") - pl.col("last_cut_on")).dt.total_days()

# Each table names the ways of breaking a bound, and holds the one before: for a single day of the
# carb cycle, for any targets, and for targets that replace others.
DAY_BOUNDS: Final = {
    "energy_too_low": _ENERGY < pl.col("energy_min_kcal"),
    "energy_too_high": _ENERGY > pl.col("energy_max_kcal"),
    "carbs_too_low": pl.col("carbs_g") < policy.CARBS_MIN_G,
}
TARGET_BOUNDS: Final = DAY_BOUNDS | {
    "protein_too_low": _PROTEIN < pl.col("protein_min_g"),
    "protein_too_high": _PROTEIN > pl.col("protein_max_g"),
    "fat_too_low": pl.min_horizontal("fat_g", _STATED_FAT) < fat_floor_g(),
    "fat_too_high": (_STATED_FAT > fat_ceiling_g()) & ~DAY_BOUNDS["carbs_too_low"],
}
PLAN_BOUNDS: Final = TARGET_BOUNDS | {
    "change_too_large": (CHANGE_KCAL.abs() > policy.CHANGE_MAX_KCAL)
    & ~_IS_RAISE_TO_EXPENDITURE.fill_null(False),
    "deficit_too_deep": _IS_CUT & (_ENERGY < pl.col("cut_floor_kcal")),
    "cut_too_soon": _IS_CUT & (_DAYS_SINCE_CUT < policy.DAYS_BETWEEN_CUTS),
}

_IS_CHANGE: Final = pl.any_horizontal(
    pl.col(name) != pl.col(f"active_{name}") for name in ("energy_kcal", "protein_g", "fat_g")
)
# An operator may pass the policy, and is warned.
PAST_POLICY: Final = {
    "step_past_policy": CHANGE_KCAL.abs() > pl.col("step_kcal"),
    "deficit_past_policy": _IS_CUT & (_ENERGY < pl.col("usual_cut_floor_kcal")),
    "protein_past_policy": ~_PROTEIN.is_between("usual_protein_min_g", "usual_protein_max_g"),
    "fat_past_policy": pl.col("fat_g") < pl.col("usual_fat_min_g"),
    "change_in_cooldown": _IS_CHANGE & (pl.col("plan_day") < pl.col("next_change_on")),
}
# Changed targets replace the baseline, so a step that it was still to take will not happen.
HIDES_BASELINE_STEP: Final = _IS_CHANGE & pl.col("next_step_on").is_not_null()
