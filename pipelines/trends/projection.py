"""Where weight is heading on the planned intake, as a range that should hold four times in five.

It follows the filter's own body: a balance becomes tissue, expenditure adapts as weight moves, and
a change of intake moves glycogen at once. `docs/method.md` gives the measured coverage.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Final, Literal, Self

import polars as pl

from pipelines.contracts import checked, contract_of
from pipelines.frames import divide, frame_of
from pipelines.records.event import Value
from pipelines.records.units import KCAL_PER_KG
from pipelines.trends.assumptions import ASSUMED, GLYCOGEN_KG_PER_KCAL, GLYCOGEN_MEMORY
from pipelines.trends.offset import eaten_kcal

HORIZON_DAYS: Final = 365
HABIT_DAYS: Final = 28
MIN_DAYS_KNOWN: Final = 7  # of weigh-ins for any outlook, and of food logs for a habit

SDS_FOR_80_PCT: Final = 1.2816
_DAILY_SCATTER_KCAL: Final = 500  # for somebody whose logs do not say
_UNLOGGED_SCATTER_KCAL: Final = 250  # of activity, and of what a log leaves out
_GLYCOGEN_SD_G: Final = 250  # from how they will happen to have eaten in the last days
_PACE_SD_KCAL: Final = 200
_TISSUE_SD_SHARE: Final = 0.1  # a kilogram is not 7,700 kcal in everyone

# What is assumed: the target is eaten, recent intake goes on, or the recent pace does.
Basis = Literal["target", "habit", "pace"]
# How far intake comes to differ from that, lastingly. With no target, nothing holds it in place.
_SLIP_KCAL: Final[dict[Basis, int]] = {"target": 60, "habit": 200, "pace": 60}


@dataclass(frozen=True)
class Outlook:
    """Where a projection starts from, and what drives it."""

    day: date
    basis: Basis
    energy_kcal: int | None
    trend_weight_g: int
    trend_sd_g: int
    balance_kcal: int
    balance_sd_kcal: int
    scatter_kcal: int = _DAILY_SCATTER_KCAL  # of one day's intake
    shift_kcal: int = 0  # from what they have been eating
    steps_kcal: Mapping[date, int] = field(default_factory=dict)  # changes that are scheduled
    offset_bp: int = 0  # how far above `energy_kcal`, as a target, they are expected to eat

    def aiming_at(self, target_kcal: int) -> Self:
        """The same person on another target, which they miss as they usually do."""
        eating = self.eating(eaten_kcal(target_kcal, self.offset_bp))
        return replace(eating, energy_kcal=target_kcal, offset_bp=self.offset_bp)

    def eating(self, energy_kcal: int) -> Self:
        """The same person on another intake, which stays as it is."""
        step = energy_kcal - eaten_kcal(self.energy_kcal, self.offset_bp) if self.energy_kcal else 0
        return replace(
            self,
            energy_kcal=energy_kcal,
            balance_kcal=self.balance_kcal + step,
            shift_kcal=self.shift_kcal + step,
            steps_kcal={},
            offset_bp=0,
        )


class Projected(Value):
    day: date
    projected_g: int
    low_g: int
    high_g: int


class Arrival(Value):
    """When a weight is reached. A day is None if that is beyond the horizon."""

    earliest: date | None
    likely: date | None
    latest: date | None


_PROJECTED: Final = contract_of(
    Projected, rules={"within_its_range": pl.col("projected_g").is_between("low_g", "high_g")}
)


def outlook_of(days: pl.DataFrame, target_kcal: int | None) -> Outlook | None:
    """From one customer's trend days. None with too few recent weigh-ins to say anything."""
    recent = days.tail(HABIT_DAYS + 1)
    if recent["is_weighed"].sum() < MIN_DAYS_KNOWN or recent["is_in_gap"][-1]:
        return None
    today, habit = recent.row(-1, named=True), habit_kcal(days)
    on_pace = Outlook(
        day=today["day"],
        basis="pace",
        energy_kcal=target_kcal,
        trend_weight_g=today["trend_weight_g"],
        trend_sd_g=today["trend_sd_g"],
        balance_kcal=_pace_kcal(recent),
        balance_sd_kcal=_PACE_SD_KCAL,
    )
    if habit is None or today["expenditure_kcal"] is None:
        return on_pace
    on_habit = replace(
        on_pace,
        basis="habit",
        energy_kcal=habit,
        balance_kcal=habit - today["expenditure_kcal"],
        balance_sd_kcal=today["expenditure_sd_kcal"],
        scatter_kcal=round(recent.select(pl.col("intake_kcal").shift().std()).item()),
    )
    if not target_kcal:
        return on_habit
    on_target = on_habit.eating(eaten_kcal(target_kcal, today["offset_bp"]))
    return replace(on_target, basis="target", energy_kcal=target_kcal, offset_bp=today["offset_bp"])


def habit_kcal(days: pl.DataFrame) -> int | None:
    """The mean of the last four weeks' usable food logs, if there are enough of them."""
    eaten = pl.col("intake_kcal").shift().tail(HABIT_DAYS)  # today's may be unfinished
    mean = divide(eaten.sum(), eaten.count().cast(pl.Int64))
    habit: int | None = days.select(pl.when(eaten.count() >= MIN_DAYS_KNOWN).then(mean)).item()
    return habit


def project(outlook: Outlook) -> pl.DataFrame:
    """The fields of `Projected`, for the outlook's day and each of the year after it."""
    rows = (projected(outlook, days) for days in range(HORIZON_DAYS + 1))
    return checked(_PROJECTED, frame_of(Projected, rows))


def arrival(path: pl.DataFrame, weight_g: int, *, is_loss: bool) -> Arrival:
    def first_day(column: str) -> pl.Expr:
        has_arrived = pl.col(column) <= weight_g if is_loss else pl.col(column) >= weight_g
        return pl.col("day").filter(has_arrived).first()

    sooner, later = ("low_g", "high_g") if is_loss else ("high_g", "low_g")
    days = path.select(
        earliest=first_day(sooner), likely=first_day("projected_g"), latest=first_day(later)
    )
    return Arrival(**days.row(0, named=True))


def expected_change_g(balance_kcal: int, shift_kcal: int, days: int) -> float:
    glycogen_kg = shift_kcal * GLYCOGEN_KG_PER_KCAL * (1 - GLYCOGEN_MEMORY**days)
    return balance_kcal * _grams_per_kcal(days) + 1_000 * glycogen_kg


def _grams_per_kcal(days: int) -> float:
    """What a lasting daily balance adds up to, as expenditure adapts and wears it away."""
    worn_away = 1 - math.exp(-ASSUMED.adaptation_kcal_per_kg * days / KCAL_PER_KG)
    return 1_000 * worn_away / ASSUMED.adaptation_kcal_per_kg


def projected(outlook: Outlook, days: int) -> Projected:
    change_g = expected_change_g(outlook.balance_kcal, outlook.shift_kcal, days)
    for day, step_kcal in outlook.steps_kcal.items():
        days_since = max(days - (day - outlook.day).days, 0)
        change_g += expected_change_g(step_kcal, step_kcal, days_since)
    weight_g = outlook.trend_weight_g + change_g
    balance_sd_kcal = math.hypot(
        outlook.balance_sd_kcal,
        _SLIP_KCAL[outlook.basis],
        _TISSUE_SD_SHARE * outlook.balance_kcal,
        ASSUMED.drift_kcal * math.sqrt(days / 3),  # a random walk, averaged over them
        math.hypot(outlook.scatter_kcal, _UNLOGGED_SCATTER_KCAL) / math.sqrt(days or 1),
    )
    glycogen_sd_g = _GLYCOGEN_SD_G * (1 - GLYCOGEN_MEMORY**days)
    sd_g = math.hypot(outlook.trend_sd_g, glycogen_sd_g, balance_sd_kcal * _grams_per_kcal(days))
    return Projected(
        day=outlook.day + timedelta(days=days),
        projected_g=round(weight_g),
        low_g=round(weight_g - SDS_FOR_80_PCT * sd_g),
        high_g=round(weight_g + SDS_FOR_80_PCT * sd_g),
    )


def _pace_kcal(recent: pl.DataFrame) -> int:
    """The balance that the trend's slope implies, for somebody whose intake is not known."""
    trend = recent.filter("is_weighed")
    change_g: int = trend["trend_weight_g"][-1] - trend["trend_weight_g"][0]
    return round(change_g / _grams_per_kcal((trend["day"][-1] - trend["day"][0]).days))
