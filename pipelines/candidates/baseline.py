"""A first guess at a programme's targets, for an operator to accept or change."""

from typing import Final, Literal, get_args

import polars as pl
from polars import col

from pipelines.candidates.limits import MILLION, fat_floor_g, per_kg_weight_g, with_limits
from pipelines.candidates.macros import with_macros
from pipelines.candidates.policy import CHANGE_UNIT_KCAL
from pipelines.frames import divide, divide_up, frame_of, struct_of
from pipelines.records.authority import Sex
from pipelines.records.event import Value
from pipelines.records.policy import Policy
from pipelines.records.targets import Macros
from pipelines.trends.estimate import daily_kcal

Activity = Literal["sedentary", "light", "moderate", "high"]
ACTIVITIES: Final[tuple[Activity, ...]] = get_args(Activity)

# Expenditure as a multiple of the resting rate, in %. These are customary figures, not measured.
_ACTIVITY_PCT: Final = {"sedentary": 130, "light": 145, "moderate": 160, "high": 175}
_SEX_KCAL: Final = {"female": -161, "male": 5}
_PROTEIN_MG_PER_KG: Final = 1_800
_FAT_PCT_OF_ENERGY: Final = 25


class BodyData(Value):
    sex: Sex
    age: int
    height_mm: int
    registered_weight_g: int
    activity: Activity
    goal_low_bp: int
    goal_high_bp: int
    estimated_kcal: int | None = None  # from their own history, which beats any formula


class Suggestion(Macros):
    expenditure_kcal: int


def suggest_baseline(body: BodyData, policy: Policy) -> Suggestion:
    """Expenditure plus the goal's midpoint, within the policy, with exact macros."""
    frame = frame_of(BodyData, [body]).hstack(frame_of(Policy, [policy]))
    frame = frame.with_columns(
        expenditure_kcal=pl.coalesce("estimated_kcal", _by_formula()),
        trend_weight_g=pl.lit(None, pl.Int64),
        active_energy_kcal=pl.lit(None, pl.Int64),
    )
    frame = with_limits(frame).with_columns(energy_kcal=_energy(), protein_g=_protein())
    by_share = divide(col("energy_kcal") * _FAT_PCT_OF_ENERGY, 9 * 100)
    frame = frame.with_columns(
        present_fat_g=pl.max_horizontal(by_share, "usual_fat_min_g", fat_floor_g())
    )
    return Suggestion(**with_macros(frame).select(struct_of(Suggestion)).item())


def _by_formula() -> pl.Expr:
    """Mifflin and St Jeor (1990): 10 a kg, 6.25 a cm and −5 a year, here in thousandths."""
    sex_kcal = col("sex").replace_strict(_SEX_KCAL, return_dtype=pl.Int64)
    resting = (
        10 * col("registered_weight_g")
        + 625 * col("height_mm")
        + 1_000 * (sex_kcal - 5 * col("age"))
    )
    return divide(
        resting * col("activity").replace_strict(_ACTIVITY_PCT, return_dtype=pl.Int64), 100_000
    )


def _energy() -> pl.Expr:
    goal_kcal = daily_kcal(col("goal_low_bp") + col("goal_high_bp"), col("registered_weight_g"))
    wanted = divide(col("expenditure_kcal") + goal_kcal, CHANGE_UNIT_KCAL)
    lowest = divide_up(
        pl.max_horizontal("energy_min_kcal", "usual_cut_floor_kcal"), CHANGE_UNIT_KCAL
    )
    return pl.min_horizontal(
        CHANGE_UNIT_KCAL * pl.max_horizontal(wanted, lowest), "energy_max_kcal"
    )


def _protein() -> pl.Expr:
    to_five_g = 5 * divide(per_kg_weight_g() * _PROTEIN_MG_PER_KG, 5 * MILLION)
    return to_five_g.clip("usual_protein_min_g", "usual_protein_max_g")
