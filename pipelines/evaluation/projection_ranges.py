"""Whether the projection's 80% range holds the weight that follows."""

from typing import Final

import numpy as np
import polars as pl

from pipelines.evaluation.closed_loop import Sample
from pipelines.evaluation.simulated.practice import SimulatedPractice
from pipelines.trends.daily import trends_of
from pipelines.trends.projection import HABIT_DAYS, Outlook, outlook_of, projected

PROJECTED_ON: Final = 42  # days after D+1
NEAR_DAYS: Final = 28
FAR_DAYS: Final = 84
_MOST_FROM_LOGS: Final = 500


def simulated_ranges(sample: Sample) -> pl.DataFrame:
    """A row for each customer. They stay on their first plan, since a projection assumes so."""
    practice = SimulatedPractice(sample.recruits(), sample.body, sample.seed)
    for _ in range(PROJECTED_ON):
        practice.weigh_in()
        practice.eat()
    practice.weigh_in()
    everyone = trends_of(practice.days(), practice.customers).partition_by("customer")
    planned = zip(everyone, practice.target_kcal, strict=True)
    outlooks = [outlook_of(days, round(target_kcal)) for days, target_kcal in planned]

    true_g = []
    for _ in range(FAR_DAYS):
        practice.eat()
        practice.weigh_in()
        true_g.append(np.rint(1_000 * practice.people.true_weight_kg()))

    def held_after(days: int) -> pl.Series:
        pairs = zip(outlooks, true_g[days - 1], strict=True)
        return pl.Series(
            [_holds(each, days, weight_g) for each, weight_g in pairs], dtype=pl.Boolean
        )

    return sample.labels().with_columns(near=held_after(NEAR_DAYS), far=held_after(FAR_DAYS))


def logged_ranges(days: pl.DataFrame) -> list[bool]:
    """From each Monday of the trend days, on their recent intake, against the later trend."""
    has_later = pl.col("is_weighed").shift(-NEAR_DAYS).over("customer")
    history = pl.col("is_weighed").cum_max().cum_sum().over("customer")
    starts = days.with_row_index("row").filter(
        has_later, history > HABIT_DAYS, pl.col("day").dt.weekday() == 1
    )
    held = []
    for row in starts["row"].gather_every(len(starts) // _MOST_FROM_LOGS + 1):
        outlook = outlook_of(days[row - HABIT_DAYS : row + 1], target_kcal=None)
        held.append(_holds(outlook, NEAR_DAYS, days["trend_weight_g"][row + NEAR_DAYS]))
    return [each for each in held if each is not None]


def _holds(outlook: Outlook | None, days: int, weight_g: float) -> bool | None:
    if outlook is None:
        return None
    ahead = projected(outlook, days)
    return bool(ahead.low_g <= weight_g <= ahead.high_g)
