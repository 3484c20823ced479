"""Invented people who eat, log and weigh in with the noise of real life, many at a time.

They log less than they eat, skip days, and scatter around their target. Some have a hardship that
makes their records mislead. A seed repeats them exactly, and chance is drawn the same whatever
they are told to eat, so two ways of coaching meet the very same luck. Day 0 is a Monday.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import NDArray

from pipelines.evaluation.simulated.bodies import BodyName, body_of
from pipelines.frames import Floats

NEVER: Final = 1_000_000  # as a day
HOLIDAY_DAYS: Final = 5
HOLIDAY_APPETITE: Final = 1.5
PERIOD_DAYS: Final = 5
_SATURDAY: Final = 5
_WEIGHT_TYPOS_KG: Final = (-10, -3, -2, -1, 1, 2, 3, 10)
_ENERGY_TYPOS: Final = (0.1, 0.55, 1.5, 2)  # as factors: a lost digit, a wrong first one, twice


@dataclass(frozen=True)
class Person:
    weight_kg: float
    expenditure_kcal: float  # in what they really eat, not in what they log
    logged_share: float = 0.93
    eats_share: float = 1.0  # of their target, as they log it
    intake_scatter: float = 0.16
    skips_weigh_ins: float = 0.15
    skips_logs: float = 0.10

    keeps_to_target_from: int = NEVER  # whatever share of it they ate before
    weekend_extra_kcal: float = 0  # on Saturday and on Sunday, and never logged
    period_water_kg: float = 0
    cycle_days: int = 28
    cycle_offset: int = 0
    holiday_on: int = NEVER  # feasting, with no log and no scale
    marks_holiday: bool = False
    new_scale_on: int = NEVER
    new_scale_kg: float = 0
    typo_share: float = 0


class People:
    """Each day is `weigh` in the morning and then `eat`. What a person skips is NaN."""

    def __init__(self, people: Sequence[Person], seed: int, body: BodyName = "plain") -> None:
        self._count, self._day = len(people), 0
        self._each = {
            trait: np.array([getattr(person, trait) for person in people], dtype=np.float64)
            for trait in Person.__dataclass_fields__
        }
        self._random = np.random.default_rng(seed)
        self._slips = np.random.default_rng([seed, 1])
        self._body = body_of(
            body, self._each["weight_kg"], self._each["expenditure_kcal"], self._random
        )

    def weigh(self) -> Floats:
        """In kg, as they report it from a bathroom scale."""
        cycle_day = (self._day + self._each["cycle_offset"]) % self._each["cycle_days"]
        period_kg = self._each["period_water_kg"] * (cycle_day < PERIOD_DAYS)
        shown_kg = self.true_weight_kg() + self._body.passing_water_kg(self._day) + period_kg
        typed_kg = np.round(shown_kg, 1) + self._typos(_WEIGHT_TYPOS_KG, otherwise=0)
        return self._unless_skipped(typed_kg, "skips_weigh_ins")

    def eat(self, target_kcal: Floats) -> Floats:
        """Lives out the day, and returns the kcal that each of them logs."""
        scatter = self._each["intake_scatter"]
        appetite = np.exp(scatter * self._random.standard_normal(self._count) - scatter**2 / 2)
        logged_kcal = self.usual_log_kcal(target_kcal) * appetite
        feasting = np.where(self._is_on_holiday(), HOLIDAY_APPETITE, 1)
        hidden_kcal = self._each["weekend_extra_kcal"] * (self._day % 7 >= _SATURDAY)
        self._body.digest(feasting * logged_kcal / self._each["logged_share"] + hidden_kcal)

        typed_kcal = np.round(logged_kcal * self._typos(_ENERGY_TYPOS, otherwise=1))
        reported_kcal = self._unless_skipped(typed_kcal, "skips_logs")
        self._day += 1
        return reported_kcal

    def is_marked_away(self) -> NDArray[np.bool_]:
        return self._is_on_holiday() & (self._each["marks_holiday"] > 0)

    def true_weight_kg(self) -> Floats:
        """Without passing water, on the scale that they use today."""
        has_new_scale = self._day >= self._each["new_scale_on"]
        return self._body.weight_kg() + self._each["new_scale_kg"] * has_new_scale

    def usual_log_kcal(self, target_kcal: Floats) -> Floats:
        """What they log on average when this is their target."""
        has_reformed = self._day >= self._each["keeps_to_target_from"]
        return target_kcal * np.where(has_reformed, 1, self._each["eats_share"])

    def log_kcal_for(self, gain_kg: Floats) -> Floats:
        """The truth: the average logged intake on which they would gain this much a day."""
        hidden_kcal = self._each["weekend_extra_kcal"] * 2 / 7
        return (self._body.intake_for(gain_kg) - hidden_kcal) * self._each["logged_share"]

    def _is_on_holiday(self) -> NDArray[np.bool_]:
        days_in = self._day - self._each["holiday_on"]
        return (days_in >= 0) & (days_in < HOLIDAY_DAYS)

    def _typos(self, slips: Sequence[float], otherwise: float) -> Floats:
        has_slipped = self._slips.random(self._count) < self._each["typo_share"]
        return np.where(has_slipped, self._slips.choice(slips, self._count), otherwise)

    def _unless_skipped(self, values: Floats, habit: str) -> Floats:
        skips = self._random.random(self._count) < self._each[habit]
        return np.where(skips | self._is_on_holiday(), np.nan, values)
