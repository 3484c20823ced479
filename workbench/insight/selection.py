"""The part of the cohort that a coach has picked, in the order that they asked for."""

from typing import Final, Literal

import polars as pl

from pipelines.cohort.rows import STANDINGS, Standing
from pipelines.records.event import Value

Range = tuple[float, float]
SortKey = Literal[
    "standing",
    "name",
    "program_day",
    "trend_weight_g",
    "change_g",
    "rate_bp",
    "intake_ratio_bp",
    "coverage_days",
    "last_recorded_on",
]

# What the cohort's charts plot, in people's units. A brush is a range of these.
PLOTTED: Final = {
    "intake_pct": pl.col("intake_ratio_bp") / 100,
    "off_goal_pct": pl.col("off_goal_bp") / 100,
    "coverage": pl.col("coverage_days"),
}


class Selection(Value):
    standing: Standing | None = None
    intake_pct: Range | None = None
    off_goal_pct: Range | None = None
    coverage: Range | None = None
    sort: SortKey = "standing"
    descending: bool = False

    @property
    def is_everyone(self) -> bool:
        return not (self.standing or any(getattr(self, name) for name in PLOTTED))

    def of(self, cohort: pl.DataFrame) -> pl.DataFrame:
        for name, plotted in PLOTTED.items():
            if ends := getattr(self, name):
                cohort = cohort.filter(plotted.is_between(min(ends), max(ends)))
        if self.standing:
            cohort = cohort.filter(standing=self.standing)
        key = pl.col(self.sort)
        if self.sort == "standing":
            key = key.cast(pl.Enum(STANDINGS))
        return cohort.sort(key, descending=self.descending, nulls_last=True, maintain_order=True)
