"""The estimate by filterpy, from matrices that are written out in full.

The state is tissue, water and glycogen in kg, expenditure in kcal a day, and the absorbed share.
"""

from fractions import Fraction
from math import exp, hypot, sqrt

import numpy as np
from filterpy.kalman import KalmanFilter

KEPT = exp(-1 / 3)  # of glycogen, after a day
STORED = (1 - KEPT) * 0.8 / 1000
FROM_INTAKE = np.array([[1 / 7700], [0], [STORED], [30 / 7700], [0]])
A_DAY_IN_BALANCE = np.diag([1, 0.42, KEPT, 1, 1])
SCALE = np.array([[1.0, 1, 1, 0, 0]])
TREND = np.array([1.0, 0, 1, 0, 0])
FIELDS = (
    "trend_weight_g",
    "trend_sd_g",
    "rate_bp",
    "rate_with_glycogen_bp",
    "expenditure_kcal",
    "expenditure_sd_kcal",
)


def a_day(usual_moved_kcal):
    return np.array(
        [
            [1, 0, 0, -1 / 7700, 0],
            [0, 0.42, 0, 0, 0],
            [0, 0, KEPT, -STORED, 0],
            [0, 0, 0, 1 - 30 / 7700, usual_moved_kcal],
            [0, 0, 0, 0, 1],
        ]
    )


def estimates(log, days):
    """The estimate's fields for each of the judged days."""
    usable = [None if day.period else day.sample_g for day in days]
    start = next((n for n, weight_g in enumerate(usable) if weight_g), len(days))
    blank = [dict.fromkeys(FIELDS) for _ in range(start)]
    return blank + (list(_run(log, days[start:], usable[start:])) if usable[start:] else [])


def _run(log, days, weights_g):
    midpoint_bp = Fraction(log.goal.low_bp + log.goal.high_bp, 2) if log.goal else 0
    goal_kcal = round(midpoint_bp * Fraction(weights_g[0], 1_000) / 10_000 * 7_700 / 7)
    assumed_kcal = prior_kcal = log.weeks[1].energy_kcal - goal_kcal
    kalman = _start(weights_g[0] / 1000, prior_kcal)
    trends_g, with_glycogen_g = [], []  # since the last long gap
    usual_kcal = last_target_kcal = None
    logs = silent_days = run = passing_kg = 0
    for day, weight_g in zip(days, weights_g, strict=True):
        if weight_g:
            run = _weigh(kalman, weight_g / 1000, run)
            latest_kg, weighed_on = weight_g / 1000, day.day
        is_in_gap = (day.day - weighed_on).days > 14
        trend_g = round(1000 * ((TREND @ kalman.x).item() - passing_kg))
        trends_g = [] if is_in_gap else [*trends_g, trend_g]
        whole_g = round(1000 * (TREND @ kalman.x).item())
        with_glycogen_g = [] if is_in_gap else [*with_glycogen_g, whole_g]
        yield {
            "trend_weight_g": trend_g,
            "trend_sd_g": round(1000 * sqrt(TREND @ kalman.P @ TREND)),
            "rate_bp": _rate_bp(trends_g),
            "rate_with_glycogen_bp": _rate_bp(with_glycogen_g),
            "expenditure_kcal": round(kalman.x[3, 0].item()) if logs else None,
            "expenditure_sd_kcal": round(sqrt(kalman.P[3, 3])) if logs else None,
        }

        offset = Fraction(day.offset_bp, 10_000) if day.target_kcal else 0
        if day.reference_kcal:
            assumed_kcal = round(day.reference_kcal * (1 + offset))
        if usual_kcal is None:
            usual_kcal = assumed_kcal
        elif day.target_kcal and last_target_kcal:
            usual_kcal += day.target_kcal - last_target_kcal
        last_target_kcal = day.target_kcal
        silent_days = 0 if weight_g or day.intake_kcal is not None else silent_days + 1
        passing_kg *= KEPT

        if day.intake_kcal is not None:
            if not logs:
                kalman.P[3, 3] = max(kalman.P[3, 3], 280**2)
            logs += 1
            moved_kcal = (day.intake_kcal - usual_kcal) / min(logs, 14)
            usual_kcal += moved_kcal
            passing_kg += STORED * (day.intake_kcal - usual_kcal)
            noise = _noise(hypot(100, (day.intake_kcal - usual_kcal) / 4), latest_kg)
            kalman.predict(u=day.intake_kcal, F=a_day(moved_kcal), Q=noise)
        elif is_in_gap:
            kalman.predict(u=0, F=A_DAY_IN_BALANCE, Q=_noise(3000, latest_kg))
        else:
            sd_kcal = 3000 if day.away or day.ill else 500 + 1000 * max(silent_days - 1, 0)
            kalman.predict(u=assumed_kcal, F=a_day(0), Q=_noise(min(sd_kcal, 3000), latest_kg))


def _rate_bp(weights_g):
    if len(weights_g) < 8:
        return None
    return round(10_000 * Fraction(weights_g[-1] - weights_g[-8], weights_g[-8]))


def _weigh(kalman, weight_kg, run):
    """An ordinary update, once the surprise has set the scale's noise and the tissue's."""
    variance = (SCALE @ kalman.P @ SCALE.T).item() + 0.05**2
    sds = (weight_kg - (SCALE @ kalman.x).item()) / sqrt(variance)
    run = 0.8 * run + 0.6 * max(-3, min(sds, 3))
    kalman.P[0, 0] += 0.05**2 * max(run**2 - 3, 0)
    kalman.update(weight_kg, R=0.05**2 + variance * max((sds / 2.2) ** 2 - 1, 0))
    return run


def _start(weight_kg, prior_kcal):
    kalman = KalmanFilter(dim_x=5, dim_z=1, dim_u=1)
    kalman.x = np.array([[weight_kg], [0], [0], [prior_kcal], [0.1]])
    kalman.P = np.diag(np.square([10, 0.0077 * weight_kg, 0.2, 280, 0.2]))
    kalman.B, kalman.H = FROM_INTAKE, SCALE
    return kalman


def _noise(intake_sd_kcal, weight_kg):
    water = (0.0077 * weight_kg) ** 2 * (1 - 0.42**2)
    return FROM_INTAKE @ FROM_INTAKE.T * intake_sd_kcal**2 + np.diag([0, water, 0, 13**2, 0])
