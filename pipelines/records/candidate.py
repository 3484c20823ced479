"""A computed decision with its evidence, as one row of the candidates frame and as stored."""

from datetime import date
from typing import Final, Literal, get_args

from pipelines.records.event import Value
from pipelines.records.targets import Macros, Targets
from pipelines.records.units import Load

Decision = Literal["observe", "maintain", "adjust_energy", "adjust_macros", "human_review"]
Confidence = Literal["low", "medium", "high"]
DECISIONS: Final[tuple[Decision, ...]] = get_args(Decision)


class Snapshot(Value):
    """The two weeks before an evaluation day, and the estimate on that morning."""

    # Of the seven days before the day or, where it says `prior`, of the seven before those.
    current_mean_g: int | None
    prior_mean_g: int | None
    weekly_change_bp: int | None
    current_weigh_ins: int
    prior_weigh_ins: int
    nutrition_days: int
    intake_mean_kcal: int | None
    intake_ratio_bp: int | None  # to the target, on the days that have both
    coverage_days: int  # on which anything was recorded
    protein_days: int
    protein_mean_g: int | None
    protein_ratio_bp: int | None
    sleep_days: int
    sleep_mean_min: int | None
    poor_sleep_days: int
    condition_days: int
    condition_mean_tenths: int | None
    poor_condition_days: int
    digestion_days: int
    digestive_trouble_days: int
    training_reports: int
    training_days: int

    weight_outliers: int  # in both weeks, and on the day itself
    intake_outliers: int
    partial_days: int
    very_low_days: int
    mismatched_days: int
    disrupted_days: int  # marked away or ill
    long_nutrition_days: int  # `long` is six weeks
    long_intake_ratio_bp: int | None

    trend_weight_g: int | None
    rate_bp: int | None
    expenditure_kcal: int | None
    expenditure_sd_kcal: int | None
    confidence: Confidence | None
    estimate_weigh_ins: int  # those of the week's that the estimate used
    offset_bp: int = 0  # how far above their target they steadily eat
    rate_with_glycogen_bp: int | None = None


class Limits(Value):
    """This customer's bounds in their own units. `usual_` ones are policy; the rest, absolute."""

    energy_min_kcal: int
    energy_max_kcal: int
    cut_floor_kcal: int | None
    protein_min_g: int
    protein_max_g: int
    fat_min_g: int
    usual_cut_floor_kcal: int | None
    usual_protein_min_g: int
    usual_protein_max_g: int
    usual_fat_min_g: int
    step_kcal: int
    carb_spread_pct: int


class EnergySum(Value):
    """The lines of the energy rule, so that a card can show its working."""

    goal_kcal: int
    need_kcal: int
    tolerance_kcal: int
    stepped_kcal: int
    offset_kcal: int = 0  # allows for their eating steadily over or under target


class Situation(Value):
    """What held on the evaluation day, apart from the data."""

    active: Macros | None  # before D+1, what will apply on D+1
    starts_on: date
    ends_on: date
    extended_through: date | None
    goal_low_bp: int | None
    goal_high_bp: int | None
    goal_weight_g: int | None
    next_change_on: date | None  # the first day after the cooldown
    last_cut_on: date | None
    temporary_until: date | None
    next_step_on: date | None
    open_flags: tuple[str, ...]
    loads: tuple[Load, ...]  # of the seven days that a plan would cover


class Candidate(Value):
    customer: str
    as_of: date
    program_day: int | None
    decision: Decision
    reasons: tuple[str, ...]
    warnings: tuple[str, ...]
    snapshot: Snapshot | None
    targets: Targets | None
    situation: Situation | None
    limits: Limits | None
    energy_sum: EnergySum | None
