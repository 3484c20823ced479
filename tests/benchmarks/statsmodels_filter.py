"""The starting four-state filter (tissue, water, glycogen, expenditure) for one customer.

It is the peer that the batch filter is timed against: statsmodels' compiled filter, given whole
arrays, keeping only what is used. Its constants are its own, so that it stays the same yardstick.
"""

import numpy as np
from statsmodels.tsa.statespace import kalman_filter

TISSUE, WATER, GLYCOGEN, EXPENDITURE = range(4)
WATER_MEMORY, GLYCOGEN_MEMORY = 0.45, np.exp(-1 / 3)
PER_KCAL = np.array([1 / 7_700, 0, (1 - GLYCOGEN_MEMORY) * 0.8 / 1_000, 22 / 7_700])
TRANSITION = np.diag([1, WATER_MEMORY, GLYCOGEN_MEMORY, 1])
TRANSITION[:, EXPENDITURE] -= PER_KCAL
UNUSED = (
    kalman_filter.MEMORY_NO_FORECAST
    | kalman_filter.MEMORY_NO_PREDICTED
    | kalman_filter.MEMORY_NO_GAIN
    | kalman_filter.MEMORY_NO_SMOOTHING
)


def estimate(weight_kg, intake_kcal, target_kcal, prior_kcal):
    """Each morning's trend in kg, expenditure and its SD. An unknown weight or intake is NaN."""
    first_kg = weight_kg[~np.isnan(weight_kg)][0]
    water_variance = (0.0075 * first_kg) ** 2
    is_logged = ~np.isnan(intake_kcal)
    intake_variance = np.where(is_logged, 150.0, 500.0) ** 2
    drift = np.diag([0, water_variance * (1 - WATER_MEMORY**2), 0, 12**2])

    model = kalman_filter.KalmanFilter(k_endog=1, k_states=4, conserve_memory=UNUSED)
    model.bind(np.ascontiguousarray(weight_kg, float))
    model["design"] = [[1, 1, 1, 0]]
    model["obs_cov"] = [[0.05**2]]
    model["transition"] = TRANSITION
    model["selection"] = np.eye(4)
    model["state_intercept"] = np.outer(PER_KCAL, np.where(is_logged, intake_kcal, target_kcal))
    model["state_cov"] = (
        np.outer(PER_KCAL, PER_KCAL)[..., None] * intake_variance + drift[..., None]
    )
    model.initialize_known(
        np.array([first_kg, 0, 0, prior_kcal]), np.diag([10**2, water_variance, 0.2**2, 330**2])
    )
    result = model.filter()
    state, covariance = result.filtered_state, result.filtered_state_cov
    doubt_kcal = np.sqrt(covariance[EXPENDITURE, EXPENDITURE])
    return state[TISSUE] + state[GLYCOGEN], state[EXPENDITURE], doubt_kcal
