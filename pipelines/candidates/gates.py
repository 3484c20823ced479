"""The eight gates, as one table. The first reason that holds decides; all that hold are listed.

A condition that is unknown does not hold. That is safe because missing data fails gate 6.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

import polars as pl
from polars import col

from pipelines.candidates.limits import BODY_G
from pipelines.records.candidate import Decision
from pipelines.records.units import BP_PER_WHOLE, LAST_DAY_WITHOUT_EXTENSION, PROGRAM_DAYS

SAFETY_GATE: Final = 3
RAPID_BP: Final = 150
ADHERENCE_BP: Final = 1_500  # how far intake may be from target


@dataclass(frozen=True)
class Gate:
    number: int
    reason: str
    decision: Decision
    fails: pl.Expr


_GOAL_DIRECTION: Final = (col("goal_low_bp") + col("goal_high_bp")).sign()
_FEWER_WEIGH_INS: Final = pl.min_horizontal("current_weigh_ins", "prior_weigh_ins")
_UNDERWEIGHT: Final = 10_000 * BODY_G < 185 * col("height_mm") ** 2  # a BMI under 18.5, exactly

_UNDERWEIGHT_AND_LOSING: Final = _UNDERWEIGHT & (_GOAL_DIRECTION < 0)
_VERY_LOW_INTAKE: Final = (col("very_low_days") >= 3) | (
    (col("nutrition_days") >= 3) & (col("intake_ratio_bp") < 6_500)
)
# The trend sets aside the water that goes with eating less, and so is slow to show a crash diet.
_CRASHING: Final = (col("rate_with_glycogen_bp") < -RAPID_BP) & (
    col("intake_ratio_bp") < BP_PER_WHOLE - ADHERENCE_BP
)
_RAPID_CHANGE: Final = ((col("rate_bp").abs() > RAPID_BP) | _CRASHING) & (_FEWER_WEIGH_INS >= 3)
_EXTENSION_REQUIRED: Final = col("program_day").is_between(
    LAST_DAY_WITHOUT_EXTENSION + 1, PROGRAM_DAYS
) & (col("as_of") > col("extended_through")).fill_null(True)
_PAST_THE_GOAL: Final = _GOAL_DIRECTION * (col("trend_weight_g") - col("goal_weight_g")) >= 0
# With no weigh-in all week, the trend has only run on by itself.
_GOAL_REACHED: Final = (_GOAL_DIRECTION != 0) & _PAST_THE_GOAL & (col("current_weigh_ins") > 0)
_OFF_TARGET: Final = (col("intake_ratio_bp") - BP_PER_WHOLE).abs() > ADHERENCE_BP
_TOO_FEW_WEIGHTS: Final = (_FEWER_WEIGH_INS < 4) | (
    col("current_weigh_ins") + col("prior_weigh_ins") < 10
)

GATES: Final = (
    # A damaged customer never enters the frame; `decide` gives them this reason directly.
    Gate(1, "ledger_damaged", "human_review", pl.lit(False)),
    Gate(1, "correction_conflict", "human_review", col("has_conflict")),
    Gate(2, "customer_inactive", "observe", col("is_paused")),
    Gate(2, "consent_missing", "observe", ~col("has_consent")),
    Gate(3, "safety_hold", "human_review", col("open_flags").list.len() > 0),
    Gate(3, "medical_review", "human_review", col("needs_clearance") | _UNDERWEIGHT_AND_LOSING),
    Gate(3, "very_low_intake", "human_review", _VERY_LOW_INTAKE),
    Gate(3, "rapid_change", "human_review", _RAPID_CHANGE),
    Gate(4, "candidates_disabled", "observe", ~col("candidates_enabled")),
    Gate(4, "policy_missing", "observe", ~col("has_policy")),
    Gate(4, "goal_missing", "observe", col("goal_low_bp").is_null()),
    Gate(5, "not_started", "observe", col("program_day") < 1),
    Gate(5, "extension_required", "observe", _EXTENSION_REQUIRED),
    Gate(5, "program_ended", "human_review", col("program_day") > PROGRAM_DAYS),
    Gate(5, "goal_reached", "human_review", _GOAL_REACHED),
    Gate(6, "too_few_weights", "observe", _TOO_FEW_WEIGHTS),
    Gate(6, "too_few_nutrition_days", "observe", col("nutrition_days") < 5),
    Gate(7, "low_adherence", "maintain", _OFF_TARGET),
    Gate(7, "cooldown", "maintain", col("as_of") < col("next_change_on")),
    Gate(7, "temporary_plan", "maintain", col("temporary_until").is_not_null()),
    Gate(7, "settling", "maintain", col("disrupted_days") > 0),
    Gate(7, "not_told", "maintain", col("is_untold")),
    Gate(8, "at_energy_bound", "human_review", col("is_at_energy_bound")),
    Gate(8, "infeasible_targets", "human_review", col("is_infeasible")),
    Gate(8, "schedule_ambiguous", "human_review", col("schedule_ambiguous")),
)
GATE_OF: Final = {gate.reason: gate for gate in GATES}


def is_about_safety(codes: Iterable[str]) -> bool:
    return any(code in GATE_OF and GATE_OF[code].number == SAFETY_GATE for code in codes)


def failing(first: int = 1, last: int = 8) -> dict[str, pl.Expr]:
    """The conditions of these gates, by reason."""
    return {gate.reason: gate.fails for gate in GATES if first <= gate.number <= last}


def passes(through: int) -> pl.Expr:
    return ~pl.any_horizontal(failing(last=through).values()).fill_null(False)


def gated_decision() -> pl.Expr:
    """The decision of the first failing reason, or null if every gate passes."""
    return pl.coalesce(pl.when(gate.fails).then(pl.lit(gate.decision)) for gate in GATES)
