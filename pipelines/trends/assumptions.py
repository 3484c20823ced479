"""What the estimate assumes of bodies and of logs. `docs/method.md` gives the evidence."""

import math
from dataclasses import dataclass
from typing import Final

GLYCOGEN_MEMORY: Final = math.exp(-1 / 3)
GLYCOGEN_KG_PER_KCAL: Final = 0.8 / 1000  # of daily balance, once it has settled
USUAL_INTAKE_DAYS: Final = 14  # of logs, in the moving average of what they usually eat


@dataclass(frozen=True)
class Assumptions:
    """The product runs on the defaults. The evaluation tries others, to show why."""

    # The first guess of expenditure errs by this much, with a baseline to go by and without.
    baseline_prior_sd_kcal: int = 280
    size_prior_sd_kcal: int = 350

    drift_kcal: float = 13
    adaptation_kcal_per_kg: float = 30
    # The share of a lasting change in logged intake that never reaches the scale, because the body
    # compensates or because it was only the logging that changed. It is learnt for each person.
    absorbed_share: float = 0.1
    absorbed_share_sd: float = 0.2

    water_memory: float = 0.42
    water_sd_share: float = 0.0077
    # How much of the glycogen from eating unusually is left out of the trend, as passing water.
    passing_glycogen_share: float = 1

    logged_sd_kcal: int = 100
    unusual_log_sd_share: float = 0.25  # of a log's distance from their usual intake
    unlogged_sd_kcal: int = 500
    silence_sd_kcal: int = 1_000  # more, for each further day with neither a log nor a weigh-in
    unknowable_sd_kcal: int = 3_000

    # A weigh-in that is more than this many SDs from its forecast counts for less.
    believed_sds: float = 2.2
    # A run of surprises on one side lets weight itself shift, so that expenditure need not.
    shift_kg: float = 0.05

    # A steady offset from target counts once its square is this many times its sampling variance.
    offset_evidence: int | None = 3


ASSUMED: Final = Assumptions()
