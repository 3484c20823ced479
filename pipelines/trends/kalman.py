"""A Kalman filter of weight and expenditure, stepping every customer through a day at once.

The state is tissue, water and glycogen in kg, expenditure in kcal a day, and the share of a change
in intake that expenditure absorbs. The scale reads the sum of the first three.

Customers lie along the last axis and every operation is elementwise, with no matrix product or
library sum. That is what makes a customer's result the same, to the bit, in any batch.
"""

import math
from dataclasses import dataclass
from typing import Final

import numpy as np

from pipelines.frames import Bools, Floats, Ints
from pipelines.records.units import KCAL_PER_KG
from pipelines.trends.assumptions import (
    GLYCOGEN_KG_PER_KCAL,
    GLYCOGEN_MEMORY,
    USUAL_INTAKE_DAYS,
    Assumptions,
)

TISSUE, WATER, GLYCOGEN, EXPENDITURE, ABSORBED = range(5)

SCALE_SD_KG: Final = 0.05
FIRST_TISSUE_SD_KG: Final = 10
FIRST_GLYCOGEN_SD_KG: Final = 0.2

# A run is a moving average of surprises, scaled so that by chance alone its variance is one.
_RUN_MEMORY: Final = 0.8
_RUN_BY_CHANCE: Final = 3  # its square
_MOST_SDS_IN_A_RUN: Final = 3

_STORED_KG_PER_KCAL: Final = (1 - GLYCOGEN_MEMORY) * GLYCOGEN_KG_PER_KCAL


@dataclass(frozen=True)
class Inputs:
    """One value for each day: all of a customer's days in order, then the next customer's."""

    weight_kg: Floats  # NaN without a weigh-in; a customer's first day has one
    size_kg: Floats  # the latest weigh-in, which sets how far water swings
    logged_kcal: Floats  # NaN without a usable log
    assumed_kcal: Floats  # NaN when nothing suggests that they ate other than what they spent
    intake_sd_kcal: Floats
    replanned_kcal: Floats  # how far the target moved from the day before
    prior_kcal: Floats
    prior_sd_kcal: Floats


@dataclass(frozen=True)
class Outputs:
    """Each morning's estimate, after its weigh-in and before its intake."""

    trend_kg: Floats
    trend_variance: Floats
    passing_kg: Floats  # the glycogen that the trend leaves out
    expenditure_kcal: Floats
    expenditure_variance: Floats


def run_filter(inputs: Inputs, day_counts: Ints, assumed: Assumptions) -> Outputs:
    outputs = Outputs(*np.empty((5, len(inputs.weight_kg))))
    # Longest history first, so that those who still have days are always at the front.
    order = np.argsort(-day_counts, kind="stable")
    first_rows = np.cumsum(day_counts) - day_counts
    beliefs = _Beliefs(inputs, first_rows[order], assumed)
    for step in range(int(day_counts.max(initial=0))):
        beliefs.keep_first(int(np.count_nonzero(day_counts > step)))
        beliefs.weigh()
        beliefs.record(outputs)
        beliefs.live_a_day()
    return outputs


class _Beliefs:
    """What is believed of each customer, on the day in their row of the inputs."""

    def __init__(self, inputs: Inputs, rows: Ints, assumed: Assumptions) -> None:
        self.inputs, self.rows, self.assumed = inputs, rows, assumed
        self.mean = np.zeros((5, len(rows)))
        self.mean[TISSUE] = inputs.weight_kg[rows]
        self.mean[EXPENDITURE] = inputs.prior_kcal[rows]
        self.mean[ABSORBED] = assumed.absorbed_share
        self.covariance = np.zeros((5, 5, len(rows)))
        first_sds: tuple[Floats | float, ...] = (
            FIRST_TISSUE_SD_KG,
            assumed.water_sd_share * inputs.size_kg[rows],
            FIRST_GLYCOGEN_SD_KG,
            inputs.prior_sd_kcal[rows],
            assumed.absorbed_share_sd,
        )
        for part, sd in enumerate(first_sds):
            self.covariance[part, part] = sd * sd
        self.usual_kcal = inputs.assumed_kcal[rows]
        self.logs, self.run, self.passing_kg = np.zeros((3, len(rows)))

    def keep_first(self, count: int) -> None:
        if count < len(self.rows):
            for name in ("rows", "mean", "covariance", "usual_kcal", "logs", "run", "passing_kg"):
                setattr(self, name, getattr(self, name)[..., :count])

    def weigh(self) -> None:
        surprise = self.inputs.weight_kg[self.rows] - _on_the_scale(self.mean)
        is_weighed = ~np.isnan(surprise)
        surprise = np.where(is_weighed, surprise, 0.0)
        shared = _on_the_scale(self.covariance)
        variance = _on_the_scale(shared) + SCALE_SD_KG**2

        shift = self._shift_variance(surprise / np.sqrt(variance), is_weighed)
        self.covariance[TISSUE, TISSUE] += shift
        shared[TISSUE] += shift
        variance = np.maximum(variance, surprise * surprise / self.assumed.believed_sds**2) + shift

        gain = shared * (is_weighed / variance)
        self.mean += gain * surprise
        self.covariance -= gain[:, None] * shared[None, :]

    def record(self, outputs: Outputs) -> None:
        mean, covariance, rows = self.mean, self.covariance, self.rows
        passing_kg = self.assumed.passing_glycogen_share * self.passing_kg
        outputs.trend_kg[rows] = mean[TISSUE] + mean[GLYCOGEN] - passing_kg
        outputs.passing_kg[rows] = passing_kg
        outputs.trend_variance[rows] = (
            covariance[TISSUE, TISSUE]
            + 2 * covariance[TISSUE, GLYCOGEN]
            + covariance[GLYCOGEN, GLYCOGEN]
        )
        outputs.expenditure_kcal[rows] = mean[EXPENDITURE]
        outputs.expenditure_variance[rows] = covariance[EXPENDITURE, EXPENDITURE]

    def live_a_day(self) -> None:
        inputs, rows, assumed = self.inputs, self.rows, self.assumed
        logged_kcal = inputs.logged_kcal[rows]
        is_logged = ~np.isnan(logged_kcal)
        intake_kcal = np.where(is_logged, logged_kcal, inputs.assumed_kcal[rows])
        self.usual_kcal += inputs.replanned_kcal[rows]  # to eat as told is nothing unusual
        unusual_kcal = np.where(is_logged, intake_kcal - self.usual_kcal, 0.0)
        moved_kcal = self._follow_intake(unusual_kcal, is_logged)
        spends = ~np.isnan(intake_kcal)

        self._advance(self.mean, spends, moved_kcal)
        self._add_balance(self.mean, np.where(spends, intake_kcal, 0.0))
        self._advance(self.covariance, spends, moved_kcal)
        self._advance(self.covariance.swapaxes(0, 1), spends, moved_kcal)

        doubt_kcal = assumed.unusual_log_sd_share * (unusual_kcal - moved_kcal)
        self._add_noise(inputs.intake_sd_kcal[rows] ** 2 + doubt_kcal**2)
        self.rows = rows + 1

    def _shift_variance(self, sds: Floats, is_weighed: Bools) -> Floats:
        """Extra doubt of the weight itself, for as long as the scale keeps surprising one way."""
        fresh = math.sqrt(1 - _RUN_MEMORY**2) * sds.clip(-_MOST_SDS_IN_A_RUN, _MOST_SDS_IN_A_RUN)
        self.run = np.where(is_weighed, _RUN_MEMORY * self.run + fresh, self.run)
        beyond_chance = np.maximum(self.run**2 - _RUN_BY_CHANCE, 0)
        return np.where(is_weighed, self.assumed.shift_kg**2 * beyond_chance, 0.0)

    def _follow_intake(self, unusual_kcal: Floats, is_logged: Bools) -> Floats:
        """Brings their usual intake up to date, and returns how far it moved."""
        # Until intake is logged, expenditure is only measured against a guess of it. The first real
        # figure therefore starts from the prior's doubt again.
        if (is_first := is_logged & (self.logs == 0)).any():
            doubt = self.covariance[EXPENDITURE, EXPENDITURE]
            np.maximum(doubt, self.inputs.prior_sd_kcal[self.rows] ** 2, out=doubt, where=is_first)
        self.logs += is_logged
        moved_kcal: Floats = unusual_kcal / self.logs.clip(1, USUAL_INTAKE_DAYS)
        self.usual_kcal += moved_kcal
        self.passing_kg *= GLYCOGEN_MEMORY
        self.passing_kg += _STORED_KG_PER_KCAL * (unusual_kcal - moved_kcal)
        return moved_kcal

    def _advance(self, state: Floats, spends: Bools, moved_kcal: Floats) -> None:
        """Multiplies `state` by the day's transition matrix, in place, along its first axis."""
        state[WATER] *= self.assumed.water_memory
        state[GLYCOGEN] *= GLYCOGEN_MEMORY
        self._add_balance(state, state[EXPENDITURE] * (-1.0 * spends))
        state[EXPENDITURE] += moved_kcal * state[ABSORBED]

    def _add_balance(self, state: Floats, balance_kcal: Floats) -> None:
        for part, per_kcal in self._effects_of_balance():
            state[part] += per_kcal * balance_kcal

    def _add_noise(self, intake_variance: Floats) -> None:
        assumed = self.assumed
        for part, per_kcal in self._effects_of_balance():
            self._add_balance(self.covariance[part], per_kcal * intake_variance)
        water_sd_kg = assumed.water_sd_share * self.inputs.size_kg[self.rows]
        self.covariance[WATER, WATER] += water_sd_kg**2 * (1 - assumed.water_memory**2)
        self.covariance[EXPENDITURE, EXPENDITURE] += assumed.drift_kcal**2

    def _effects_of_balance(self) -> tuple[tuple[int, float], ...]:
        return (
            (TISSUE, 1 / KCAL_PER_KG),
            (GLYCOGEN, _STORED_KG_PER_KCAL),
            (EXPENDITURE, self.assumed.adaptation_kcal_per_kg / KCAL_PER_KG),
        )


def _on_the_scale(state: Floats) -> Floats:
    total: Floats = state[TISSUE] + state[WATER] + state[GLYCOGEN]
    return total
