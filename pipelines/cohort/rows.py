"""The columns of each view. They are public: coaches' queries and notebooks depend on them.

That is why `DayRow` names its own selection from the frame of trend days, whose other columns may
change. `customer` is always the customer's key. A docstring here is the view's entry in the docs.
"""

from datetime import date, datetime
from typing import Final, Literal, get_args

from pipelines.records.adaptive import Kind, Origin
from pipelines.records.authority import Sex
from pipelines.records.candidate import Decision
from pipelines.records.event import Value

# Most in need of attention first.
Standing = Literal["needs_review", "dropping_out", "drifting", "watching", "on_track", "inactive"]
Outcome = Literal["worked", "no_effect", "not_followed", "too_little_data"]
STANDINGS: Final[tuple[Standing, ...]] = get_args(Standing)
OUTCOMES: Final[tuple[Outcome, ...]] = get_args(Outcome)


class CustomerRow(Value):
    """A row for each customer, with their programme, goal and active targets."""

    customer: str
    name: str
    sex: Sex
    birth_year: int
    height_mm: int
    coach: str | None
    is_active: bool
    starts_on: date
    ends_on: date
    program_day: int
    goal_low_bp: int | None
    goal_high_bp: int | None
    goal_weight_g: int | None
    target_kcal: int | None


class DayRow(Value):
    """A row for each day from the first record to the last. Values are as read, flagged or not."""

    customer: str | None
    day: date
    weight_g: int | None
    energy_kcal: int | None
    protein_g: int | None
    carbs_g: int | None
    fat_g: int | None
    trend_weight_g: int | None
    rate_bp: int | None
    expenditure_kcal: int | None
    expenditure_sd_kcal: int | None
    target_kcal: int | None
    weight_outlier: bool
    intake_outlier: bool
    partial: bool


class WellbeingKey(Value):
    """The same days, with sleep, condition, digestion, training, measurements and marks."""

    customer: str
    day: date


class SnapshotKey(Value):
    """The day's snapshot and estimate, for each customer who passes the first two gates."""

    customer: str
    as_of: date


class CandidateRow(Value):
    """The day's computed decision for each customer, with its average day if it has targets."""

    customer: str
    as_of: date
    decision: Decision
    reasons: tuple[str, ...]
    warnings: tuple[str, ...]
    energy_kcal: int | None
    protein_g: int | None
    carbs_g: int | None
    fat_g: int | None


class RevisionRow(Value):
    """Every plan, note and report that was proposed, with its state and its exact message."""

    customer: str
    revision: str
    kind: Kind
    origin: Origin
    state: str
    made_at: datetime
    made_by: str
    approved_at: datetime | None
    approved_by: str | None
    activated_on: date | None
    decision: Decision | None
    reasons: tuple[str, ...]
    energy_kcal: int | None
    protein_g: int | None
    carbs_g: int | None
    fat_g: int | None
    message: str | None


class DeliveryRow(Value):
    """Every revision that was sent or handed over. One with no receipt yet is `unknown`."""

    customer: str
    revision: str
    kind: Kind
    delivery: str
    channel: str
    changed_at: datetime
    cause: str | None


class ChangeRow(Value):
    """Every change of energy that took effect. Its `outcome` is null while it is too soon."""

    customer: str
    revision: str
    changed_on: date
    before_kcal: int
    after_kcal: int
    unchanged_rate_bp: int | None
    predicted_rate_bp: int | None
    observed_rate_bp: int | None
    intake_mean_kcal: int | None
    weigh_ins: int
    nutrition_days: int
    outcome: Outcome | None


class MeasureRow(Value):
    """A row for each customer: how they are doing against their goal, and how well they log."""

    customer: str
    name: str
    program_day: int
    standing: Standing
    decision: Decision
    reason: str
    trend_weight_g: int | None
    change_g: int | None
    rate_bp: int | None
    pace_bp: int | None
    goal_low_bp: int | None
    goal_high_bp: int | None
    off_goal_bp: int | None
    intake_ratio_bp: int | None
    coverage_days: int | None
    earlier_coverage_days: int
    last_recorded_on: date | None
    last_outcome: Outcome | None
    cause: str  # of the standing, where `reason` is the decision's
    last_weighed_on: date | None
    rate_sd_bp: int | None
