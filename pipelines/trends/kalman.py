"""A Kalman filter of weight and expenditure, stepping every customer through a day at once.

The state is tissue, water and glycogen in kg, and expenditure in kcal a day. The scale reads the
sum of the first three. A day's balance (intake less expenditure) moves all but water.

Customers lie along the last axis and every operation is elementwise, with no matrix product or
library sum. That is what makes a customer's result the same, to the bit, in any batch.
"""

import math
from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import NDArray

from pipelines.records.units import KCAL_PER_KG

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

TISSUE, WATER, GLYCOGEN, EXPENDITURE = range(4)

WATER_MEMORY: Final = 0.45
WATER_SD_SHARE: Final = 0.0075
GLYCOGEN_MEMORY: Final = math.exp(-1 / 3)
GLYCOGEN_KG_PER_KCAL: Final = 0.8 / 1000
ADAPTATION_KCAL_PER_KG: Final = 22
EXPENDITURE_DRIFT_KCAL: Final = 12
SCALE_SD_KG: Final = 0.05
FIRST_TISSUE_SD_KG: Final = 10
FIRST_GLYCOGEN_SD_KG: Final = 0.2
PRIOR_SD_KCAL: Final = 330

_MEMORY: Final = (1.0, WATER_MEMORY, GLYCOGEN_MEMORY, 1.0)
_PER_KCAL_OF_BALANCE: Final = (
    1 / KCAL_PER_KG,
    0.0,
    (1 - GLYCOGEN_MEMORY) * GLYCOGEN_KG_PER_KCAL,
    ADAPTATION_KCAL_PER_KG / KCAL_PER_KG,
)


@dataclass(frozen=True)
class Inputs:
    """One value for each day: all of a customer's days in order, then the next customer's."""

    weight_kg: Floats  # NaN without a weigh-in; a customer's first day has one
    size_kg: Floats  # the latest weigh-in, which sets how far water swings
    intake_kcal: Floats  # NaN when nothing suggests that they ate other than what they spent
    intake_sd_kcal: Floats
    prior_kcal: Floats
    starts_logging: NDArray[np.bool_]


@dataclass(frozen=True)
class Outputs:
    """Each morning's estimate, after its weigh-in and before its intake."""

    trend_kg: Floats
    trend_variance: Floats
    expenditure_kcal: Floats
    expenditure_variance: Floats


def run_filter(inputs: Inputs, day_counts: Ints) -> Outputs:
    outputs = Outputs(*np.empty((4, len(inputs.weight_kg))))
    # Longest history first, so that those who still have days are always at the front.
    order = np.argsort(-day_counts, kind="stable")
    first_rows = (np.cumsum(day_counts) - day_counts)[order]
    mean, covariance = _first_state(inputs, first_rows)
    for step in range(int(day_counts.max(initial=0))):
        running = np.count_nonzero(day_counts > step)
        rows = first_rows[:running] + step
        mean, covariance = _weigh(mean[:, :running], covariance[:, :, :running], inputs, rows)
        _record(outputs, rows, mean, covariance)
        mean, covariance = _live_a_day(mean, covariance, inputs, rows)
    return outputs


def _first_state(inputs: Inputs, rows: Ints) -> tuple[Floats, Floats]:
    mean = np.zeros((4, len(rows)))
    mean[TISSUE] = inputs.weight_kg[rows]
    mean[EXPENDITURE] = inputs.prior_kcal[rows]
    covariance = np.zeros((4, 4, len(rows)))
    covariance[TISSUE, TISSUE] = FIRST_TISSUE_SD_KG**2
    covariance[WATER, WATER] = (WATER_SD_SHARE * inputs.size_kg[rows]) ** 2
    covariance[GLYCOGEN, GLYCOGEN] = FIRST_GLYCOGEN_SD_KG**2
    covariance[EXPENDITURE, EXPENDITURE] = PRIOR_SD_KCAL**2
    return mean, covariance


def _weigh(mean: Floats, covariance: Floats, inputs: Inputs, rows: Ints) -> tuple[Floats, Floats]:
    surprise = inputs.weight_kg[rows] - _on_the_scale(mean)
    shared = _on_the_scale(covariance)
    gain = np.where(np.isnan(surprise), 0.0, shared / (_on_the_scale(shared) + SCALE_SD_KG**2))
    return mean + gain * np.nan_to_num(surprise), covariance - gain[:, None] * shared[None, :]


def _live_a_day(
    mean: Floats, covariance: Floats, inputs: Inputs, rows: Ints
) -> tuple[Floats, Floats]:
    # Until intake is logged, expenditure is only measured against a guess of it. The first real
    # figure therefore starts from the prior's doubt again.
    doubt = covariance[EXPENDITURE, EXPENDITURE]
    np.maximum(doubt, PRIOR_SD_KCAL**2, out=doubt, where=inputs.starts_logging[rows])

    intake = inputs.intake_kcal[rows]
    spends = np.where(np.isnan(intake), 0.0, 1.0)
    effect = np.array(_PER_KCAL_OF_BALANCE)[:, None]
    mean = _advance(mean, spends) + effect * np.nan_to_num(intake)
    covariance = _advance(_advance(covariance, spends).swapaxes(0, 1), spends)

    covariance += effect[:, None] * effect[None, :] * inputs.intake_sd_kcal[rows] ** 2
    water_variance = (WATER_SD_SHARE * inputs.size_kg[rows]) ** 2
    covariance[WATER, WATER] += water_variance * (1 - WATER_MEMORY**2)
    covariance[EXPENDITURE, EXPENDITURE] += EXPENDITURE_DRIFT_KCAL**2
    return mean, covariance


def _advance(state: Floats, spends: Floats) -> Floats:
    """The transition matrix times `state`, along its first axis."""
    spent = spends * state[EXPENDITURE]
    parts = zip(state, _MEMORY, _PER_KCAL_OF_BALANCE, strict=True)
    return np.array([memory * part - effect * spent for part, memory, effect in parts])


def _on_the_scale(state: Floats) -> Floats:
    total: Floats = state[TISSUE] + state[WATER] + state[GLYCOGEN]
    return total


def _record(outputs: Outputs, rows: Ints, mean: Floats, covariance: Floats) -> None:
    with_trend = covariance[TISSUE] + covariance[GLYCOGEN]
    outputs.trend_kg[rows] = mean[TISSUE] + mean[GLYCOGEN]
    outputs.trend_variance[rows] = with_trend[TISSUE] + with_trend[GLYCOGEN]
    outputs.expenditure_kcal[rows] = mean[EXPENDITURE]
    outputs.expenditure_variance[rows] = covariance[EXPENDITURE, EXPENDITURE]
