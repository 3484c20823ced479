"""The estimate by filterpy, from matrices that are written out in full.

The state is tissue, water and glycogen in kg, and expenditure in kcal a day.
"""

from fractions import Fraction
from math import exp, sqrt

import numpy as np
from filterpy.kalman import KalmanFilter

KEPT = exp(-1 / 3)  # of glycogen, after a day
STORED = (1 - KEPT) * 0.8 / 1000
FROM_INTAKE = np.array([[1 / 7700], [0], [STORED], [22 / 7700]])
A_DAY = np.array(
    [
        [1, 0, 0, -1 / 7700],
        [0, 0.45, 0, 0],
        [0, 0, KEPT, -STORED],
        [0, 0, 0, 1 - 22 / 7700],
    ]
)
A_DAY_IN_BALANCE = np.diag([1, 0.45, KEPT, 1])
SCALE = np.array([[1.0, 1, 1, 0]])
TREND = np.array([1.0, 0, 1, 0])
FIELDS = ("trend_weight_g", "trend_sd_g", "rate_bp", "expenditure_kcal", "expenditure_sd_kcal")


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
    trends_g, has_logged = [], False  # the trends since the last long gap
    for day, weight_g in zip(days, weights_g, strict=True):
        if weight_g:
            kalman.update(weight_g / 1000)
            latest_kg, weighed_on = weight_g / 1000, day.day
        is_in_gap = (day.day - weighed_on).days > 14
        trend_g = round(1000 * (TREND @ kalman.x).item())
        trends_g = [] if is_in_gap else [*trends_g, trend_g]
        week_ago_g = trends_g[-8] if len(trends_g) >= 8 else None
        yield {
            "trend_weight_g": trend_g,
            "trend_sd_g": round(1000 * sqrt(TREND @ kalman.P @ TREND)),
            "rate_bp": week_ago_g and round(10_000 * Fraction(trend_g - week_ago_g, week_ago_g)),
            "expenditure_kcal": round(kalman.x[3, 0].item()) if has_logged else None,
            "expenditure_sd_kcal": round(sqrt(kalman.P[3, 3])) if has_logged else None,
        }

        assumed_kcal = day.reference_kcal or assumed_kcal
        if day.intake_kcal is not None:
            if not has_logged:
                kalman.P[3, 3] = max(kalman.P[3, 3], 330**2)
            has_logged = True
            kalman.predict(u=day.intake_kcal, Q=_noise(150, latest_kg))
        elif is_in_gap:
            kalman.predict(u=0, F=A_DAY_IN_BALANCE, Q=_noise(3000, latest_kg))
        else:
            sd_kcal = 3000 if day.away or day.ill else 500
            kalman.predict(u=assumed_kcal, Q=_noise(sd_kcal, latest_kg))


def _start(weight_kg, prior_kcal):
    kalman = KalmanFilter(dim_x=4, dim_z=1, dim_u=1)
    kalman.x = np.array([[weight_kg], [0], [0], [prior_kcal]])
    kalman.P = np.diag(np.square([10, 0.0075 * weight_kg, 0.2, 330]))
    kalman.F, kalman.B, kalman.H, kalman.R = A_DAY, FROM_INTAKE, SCALE, np.array([[0.05**2]])
    return kalman


def _noise(intake_sd_kcal, weight_kg):
    water = (0.0075 * weight_kg) ** 2 * (1 - 0.45**2)
    return FROM_INTAKE @ FROM_INTAKE.T * intake_sd_kcal**2 + np.diag([0, water, 0, 12**2])
