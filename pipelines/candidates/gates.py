"""The eight gates that a customer passes before their targets may change, as one table of checks.

The first check that fails gives the decision, and all that fail are listed as reasons. A condition
that is unknown does not fail. That is safe because missing data fails gate 6.

A check may read any field of `SituationRow`, `Policy`, `Snapshot` or `Limits` as a column. The
docs' table, what stops a revision and what warns an operator all follow from its row here.
"""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from enum import IntEnum
from typing import Final

import polars as pl
from polars import col

from pipelines.candidates.limits import BODY_G
from pipelines.frames import codes_where
from pipelines.records.candidate import Decision
from pipelines.records.units import BP_PER_WHOLE, LAST_DAY_WITHOUT_EXTENSION, PROGRAM_DAYS

RAPID_BP: Final = 150  # of body weight, in a week
ADHERENCE_BP: Final = 1_500  # how far intake may be from target
WEIGH_INS_FOR_A_RATE: Final = 3  # in each window
FEWER_WEIGH_INS: Final = pl.min_horizontal("current_weigh_ins", "prior_weigh_ins")


class Gate(IntEnum):
    LEDGER = 1
    CONSENT = 2  # until this is passed, no figure is computed from the customer's days
    SAFETY = 3
    SETUP = 4
    PROGRAM = 5  # the last that stops a person's numbers too
    DATA = 6
    TIMING = 7  # the last before the energy rule
    RESULT = 8  # looks at what that rule came to


@dataclass(frozen=True)
class Check:
    gate: Gate
    reason: str  # stored in revisions, so never renamed
    decision: Decision
    _: KW_ONLY
    fails: pl.Expr
    means: str  # for the docs
    warns: bool = False  # an operator's own plan may go ahead, with this reason as a warning


_GOAL_DIRECTION: Final = (col("goal_low_bp") + col("goal_high_bp")).sign()
_UNDERWEIGHT: Final = 10_000 * BODY_G < 185 * col("height_mm") ** 2  # a BMI under 18.5, exactly
_AVERAGES_VERY_LOW: Final = (col("nutrition_days") >= 3) & (col("intake_ratio_bp") < 6_500)
_EATS_UNDER_TARGET: Final = col("intake_ratio_bp") < BP_PER_WHOLE - ADHERENCE_BP
# The trend sets aside the water that goes with eating less, and so is slow to show a crash diet.
_CRASHING: Final = (col("rate_with_glycogen_bp") < -RAPID_BP) & _EATS_UNDER_TARGET
_MOVES_RAPIDLY: Final = (col("rate_bp").abs() > RAPID_BP) | _CRASHING
_NEEDS_EXTENSION: Final = col("program_day").is_between(
    LAST_DAY_WITHOUT_EXTENSION + 1, PROGRAM_DAYS
)
_PAST_THE_GOAL: Final = _GOAL_DIRECTION * (col("trend_weight_g") - col("goal_weight_g")) >= 0

LEDGER_DAMAGED: Final = Check(
    Gate.LEDGER,
    "ledger_damaged",
    "human_review",
    fails=pl.lit(False),  # such a customer never enters the frame: `decide` gives them this alone
    means="One of the customer's ledgers does not verify",
)

CHECKS: Final = (
    LEDGER_DAMAGED,
    Check(
        Gate.LEDGER,
        "correction_conflict",
        "human_review",
        fails=col("has_conflict"),
        means="The corrections of a record contradict each other",
    ),
    Check(
        Gate.CONSENT,
        "customer_inactive",
        "observe",
        fails=col("is_paused"),
        means="The customer is paused",
    ),
    Check(
        Gate.CONSENT,
        "consent_missing",
        "observe",
        fails=~col("has_consent"),
        means="There is no consent to health data",
    ),
    Check(
        Gate.SAFETY,
        "safety_hold",
        "human_review",
        fails=col("open_flags").list.len() > 0,
        means="A safety flag has not been cleared",
    ),
    Check(
        Gate.SAFETY,
        "medical_review",
        "human_review",
        fails=col("needs_clearance") | (_UNDERWEIGHT & (_GOAL_DIRECTION < 0)),
        means="Under 19, pregnant or with a condition, without clearance; "
        "or a loss goal at a BMI under 18.5",
    ),
    Check(
        Gate.SAFETY,
        "very_low_intake",
        "human_review",
        fails=(col("very_low_days") >= 3) | _AVERAGES_VERY_LOW,
        means="3 current days are under half their target, unless marked `incomplete` or confirmed "
        "by an operator as a fast; or 3 or more nutrition days average under 65%",
        warns=True,
    ),
    Check(
        Gate.SAFETY,
        "rapid_change",
        "human_review",
        fails=_MOVES_RAPIDLY & (FEWER_WEIGH_INS >= WEIGH_INS_FOR_A_RATE),
        means="The rate is beyond ±1.5% a week, or `rate_with_glycogen_bp` is under −1.5% on under "
        "85% of target; with 3 weigh-ins in each window",
        warns=True,
    ),
    Check(
        Gate.SETUP,
        "candidates_disabled",
        "observe",
        fails=~col("candidates_enabled"),
        means="The `candidates` feature is off",
    ),
    Check(
        Gate.SETUP,
        "policy_missing",
        "observe",
        fails=~col("has_policy"),
        means="No policy has been approved",
    ),
    Check(
        Gate.SETUP,
        "goal_missing",
        "observe",
        fails=col("goal_low_bp").is_null(),
        means="The programme has no goal band",
        warns=True,
    ),
    Check(
        Gate.PROGRAM,
        "not_started",
        "observe",
        fails=col("program_day") < 1,
        means="Before D+1",
        warns=True,
    ),
    Check(
        Gate.PROGRAM,
        "extension_required",
        "observe",
        fails=_NEEDS_EXTENSION & (col("as_of") > col("extended_through")).fill_null(True),
        means="D+29 to D+84, without an extension that reaches the day",
    ),
    Check(
        Gate.PROGRAM,
        "program_ended",
        "human_review",
        fails=col("program_day") > PROGRAM_DAYS,
        means="From D+85",
    ),
    Check(
        Gate.PROGRAM,
        "goal_reached",
        "human_review",
        # With no weigh-in all week, the trend has only run on by itself.
        fails=(_GOAL_DIRECTION != 0) & _PAST_THE_GOAL & (col("current_weigh_ins") > 0),
        means="The trend is at or past the goal weight, with a weigh-in in the current window",
        warns=True,
    ),
    Check(
        Gate.DATA,
        "too_few_weights",
        "observe",
        fails=(FEWER_WEIGH_INS < 4) | (col("current_weigh_ins") + col("prior_weigh_ins") < 10),
        means="Under 4 weigh-ins in a window, or under 10 in both together",
        warns=True,
    ),
    Check(
        Gate.DATA,
        "too_few_nutrition_days",
        "observe",
        fails=col("nutrition_days") < 5,
        means="Under 5 nutrition days in the current window",
        warns=True,
    ),
    Check(
        Gate.TIMING,
        "low_adherence",
        "maintain",
        fails=(col("intake_ratio_bp") - BP_PER_WHOLE).abs() > ADHERENCE_BP,
        means="The week's intake is more than 15% from target",
        warns=True,
    ),
    Check(
        Gate.TIMING,
        "cooldown",
        "maintain",
        fails=col("as_of") < col("next_change_on"),  # an operator gets `change_in_cooldown` instead
        means="A start or any change of targets, a baseline's step included, is more recent than "
        "the policy allows",
    ),
    Check(
        Gate.TIMING,
        "temporary_plan",
        "maintain",
        fails=col("temporary_until").is_not_null(),
        means="The active targets have an end date",
    ),
    Check(
        Gate.TIMING,
        "settling",
        "maintain",
        fails=col("disrupted_days") > 0,
        means="The current window has an `away` or `ill` day",
        warns=True,
    ),
    Check(
        Gate.TIMING,
        "not_told",
        "maintain",
        fails=col("is_untold"),
        means="The active targets have not reached the customer",
    ),
    Check(
        Gate.RESULT,
        "at_energy_bound",
        "human_review",
        fails=col("is_at_energy_bound"),
        means="A change is called for, and a bound leaves no room for it",
    ),
    Check(
        Gate.RESULT,
        "infeasible_targets",
        "human_review",
        fails=col("is_infeasible"),
        means="No exact macros meet the bounds within one step",
    ),
    Check(
        Gate.RESULT,
        "schedule_ambiguous",
        "human_review",
        fails=col("schedule_ambiguous"),
        means="Trainer records disagree on a day from E−7 to E",
    ),
)
_BY_REASON: Final = {check.reason: check for check in CHECKS}


def checks_named(codes: Iterable[str]) -> list[Check]:
    """The checks among a candidate's or a revision's codes, which hold other reasons too."""
    return [_BY_REASON[code] for code in codes if code in _BY_REASON]


def is_about_safety(codes: Iterable[str]) -> bool:
    return any(check.gate is Gate.SAFETY for check in checks_named(codes))


def passes(through: Gate) -> pl.Expr:
    """Whether no check of this gate or an earlier one fails."""
    failures = (check.fails for check in CHECKS if check.gate <= through)
    return ~pl.any_horizontal(failures).fill_null(False)


def failing_reasons() -> pl.Expr:
    return codes_where({check.reason: check.fails for check in CHECKS})


def gated_decision() -> pl.Expr:
    """The decision of the first check that fails, or null if none does."""
    return pl.coalesce(pl.when(check.fails).then(pl.lit(check.decision)) for check in CHECKS)
