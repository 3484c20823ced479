"""The ways of coaching that the closed loop compares: an estimate and a policy each.

`NEVER` changes no plan and `ORACLE` knows the truth, so they mark the two ends of the scale.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Final

import numpy as np
import polars as pl
from msgspec import structs

from pipelines.candidates.policy import SHIPPED
from pipelines.evaluation import rival_estimates
from pipelines.frames import Floats
from pipelines.history.practice import SupposedPractice
from pipelines.records.policy import Policy
from pipelines.records.units import BP_PER_WHOLE
from pipelines.trends.assumptions import ASSUMED, Assumptions
from pipelines.trends.estimate import daily_kcal

OURS: Final = "coachbench"
ORACLE: Final = "oracle"
NEVER: Final = "never"


@dataclass(frozen=True)
class Truth:
    """What no coach can know, for each customer, in kcal a day as they log it."""

    weight_kg: Floats
    goal_low_bp: Floats
    goal_high_bp: Floats
    holding_kcal: Floats  # their expenditure
    lowest_kcal: Floats  # the intake that gives the goal band's lower edge
    highest_kcal: Floats
    eats_share: Floats  # of their target

    @property
    def ideal_kcal(self) -> Floats:
        return (self.lowest_kcal + self.highest_kcal) / 2

    def miss_kcal(self, target_kcal: Floats) -> Floats:
        """How far what they would eat on this target is from what their goal needs."""
        return np.abs(self.eats_share * target_kcal - self.ideal_kcal)

    def is_in_band(self, target_kcal: Floats) -> Floats:
        half_band_kcal = (self.highest_kcal - self.lowest_kcal) / 2
        return (self.miss_kcal(target_kcal) <= half_band_kcal).astype(np.float64)


@dataclass(frozen=True)
class Rule:
    name: str
    assumed: Assumptions = ASSUMED
    restate: Callable[[pl.DataFrame], pl.DataFrame] | None = None  # a rival estimate
    policy: Policy = SHIPPED

    @property
    def practice(self) -> SupposedPractice:
        return SupposedPractice(supposed=self.policy)

    @property
    def states_a_range(self) -> bool:
        return self.restate is None and self.name not in (ORACLE, NEVER)

    def as_it_sees(self, days: pl.DataFrame, truth: Truth) -> pl.DataFrame:
        """The trend days with this rule's own figures in place of our estimate."""
        if self.name == ORACLE:
            return _by_the_truth(days, truth)
        return self.restate(days) if self.restate else days


_NO_OFFSET: Final = replace(ASSUMED, offset_evidence=None)
_100_A_WEEK: Final = structs.replace(SHIPPED, step_kcal=100, cooldown_days=7)
RULES: Final = (
    Rule(NEVER),
    Rule("weekly_means", _NO_OFFSET, rival_estimates.by_weekly_means, _100_A_WEEK),
    Rule("smoothing", _NO_OFFSET, rival_estimates.by_smoothing),
    Rule("regression", _NO_OFFSET, rival_estimates.by_regression),
    Rule("basic_filter", rival_estimates.BASIC_FILTER),
    Rule(OURS),
    Rule(ORACLE),
)


def _by_the_truth(days: pl.DataFrame, truth: Truth) -> pl.DataFrame:
    """Figures from which the energy rule works out the ideal target, and the plan's true rate."""

    def known(values: Floats) -> pl.Expr:
        return pl.lit(pl.Series(values)).gather(pl.col("customer"))

    def whole(values: pl.Expr) -> pl.Expr:
        return values.round().cast(pl.Int64)

    low_bp, high_bp = known(truth.goal_low_bp), known(truth.goal_high_bp)
    weight_g = whole(known(1_000 * truth.weight_kg))
    over_lowest_kcal = known(truth.eats_share) * pl.col("target_kcal") - known(truth.lowest_kcal)
    share_of_band = over_lowest_kcal / known(truth.highest_kcal - truth.lowest_kcal)
    goal_kcal = daily_kcal(whole(low_bp + high_bp), weight_g)
    return days.with_columns(
        trend_weight_g=weight_g,
        rate_bp=whole(low_bp + share_of_band * (high_bp - low_bp)),
        expenditure_kcal=whole(known(truth.ideal_kcal)) - goal_kcal,
        expenditure_sd_kcal=pl.lit(0, pl.Int64),
        offset_bp=whole(known(BP_PER_WHOLE * (truth.eats_share - 1))),
    )
