"""Invented people who eat, log and weigh in with the noise of real life, a cohort at a time.

They log less than they eat and skip days. Their intake scatters, their expenditure drifts and
adapts, and the scale adds water that has a memory and weekly and monthly rhythms. A seed repeats
a cohort exactly.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

WATER_MEMORY: Final = 0.4
WATER_SD_SHARE: Final = 0.0062
WEEKLY_WATER_SHARE: Final = 0.003
MONTHLY_WATER_SHARE: Final = 0.003
GLYCOGEN_KG_PER_KCAL: Final = 0.0008
GLYCOGEN_DAYS: Final = 3
DRIFT_KCAL: Final = 8
ADAPTATION_KCAL_PER_KG: Final = 22


@dataclass(frozen=True)
class Person:
    weight_kg: float
    expenditure_kcal: float  # in what they really eat, not in what they log
    logged_share: float = 0.93
    eats_share: float = 1.0  # of their target, as they log it
    intake_scatter: float = 0.16
    skips_weigh_ins: float = 0.15
    skips_logs: float = 0.10


class Cohort:
    """Each day is `weigh` in the morning and then `eat`. What a person skips is NaN."""

    def __init__(self, people: Sequence[Person], seed: int) -> None:
        self._people = people
        self._random = np.random.default_rng(seed)
        self._day = 0
        self._tissue_kg = self._each("weight_kg")
        self._expenditure_kcal = self._each("expenditure_kcal")
        self._kcal_per_kg = self._random.uniform(6_000, 8_800, len(people))
        self._month_phase = self._random.uniform(0, 2 * np.pi, len(people))
        self._water_share = self._noise(WATER_SD_SHARE)
        self._glycogen_kg = np.zeros(len(people))

    def weigh(self) -> Floats:
        """In kg, as a bathroom scale shows it."""
        weekly = WEEKLY_WATER_SHARE * np.cos(2 * np.pi * self._day / 7)
        monthly = MONTHLY_WATER_SHARE * np.sin(2 * np.pi * self._day / 28 + self._month_phase)
        on_the_scale = self._tissue_kg * (1 + self._water_share + weekly + monthly)
        return self._unless_skipped(
            np.round(on_the_scale + self._glycogen_kg, 1), "skips_weigh_ins"
        )

    def eat(self, target_kcal: Floats) -> Floats:
        """Lives out the day, and returns the kcal that each of them logs."""
        scatter = self._each("intake_scatter")
        appetite = np.exp(self._noise(scatter) - scatter**2 / 2)
        logged_kcal = target_kcal * self._each("eats_share") * appetite
        balance_kcal = logged_kcal / self._each("logged_share") - self._expenditure_kcal

        gained_kg = balance_kcal / self._kcal_per_kg
        self._tissue_kg += gained_kg
        self._expenditure_kcal += ADAPTATION_KCAL_PER_KG * gained_kg + self._noise(DRIFT_KCAL)
        self._glycogen_kg += (
            GLYCOGEN_KG_PER_KCAL * balance_kcal - self._glycogen_kg
        ) / GLYCOGEN_DAYS
        fresh_water = self._noise(WATER_SD_SHARE * np.sqrt(1 - WATER_MEMORY**2))
        self._water_share = WATER_MEMORY * self._water_share + fresh_water
        self._day += 1
        return self._unless_skipped(np.round(logged_kcal), "skips_logs")

    def _each(self, trait: str) -> Floats:
        return np.array([getattr(person, trait) for person in self._people], dtype=np.float64)

    def _noise(self, sd: float | Floats) -> Floats:
        return sd * self._random.standard_normal(len(self._people))

    def _unless_skipped(self, values: Floats, habit: str) -> Floats:
        return np.where(self._random.random(len(values)) < self._each(habit), np.nan, values)
