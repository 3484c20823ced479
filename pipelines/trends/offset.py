"""How far from their target a customer steadily eats, once that is more than chance explains.

Somebody who always logs 8% over reaches their goal on a target that is 8% lower. But days scatter
by a fifth, so a few weeks' mean is off by several percent in anyone, and steering by that would
only add noise. The mean is therefore drawn toward zero by its own sampling variance, and counts
for nothing until it stands out from it (a James–Stein estimate).
"""

from typing import Final

import numpy as np
import polars as pl

from pipelines.frames import divide
from pipelines.records.units import BP_PER_WHOLE, PROGRAM_DAYS

MIN_DAYS: Final = 14
MOST_BP: Final = 1_500  # past this, the answer is to ask what is in the way


def steady_offset_bp(days: pl.DataFrame, evidence: int | None) -> pl.Series:
    """For each of the judged days, from the twelve weeks before it. Zero when none shows."""
    if evidence is None:
        return pl.zeros(len(days), pl.Int64, eager=True)
    is_ordinary = ~pl.any_horizontal("away", "ill", "fast_confirmed")
    ratio_bp = divide(BP_PER_WHOLE * pl.col("intake_kcal"), pl.col("target_kcal"))
    off_bp = days.select(pl.when(is_ordinary).then(ratio_bp - BP_PER_WHOLE)).to_series()
    customers = days["customer"]
    sums = pl.DataFrame(
        {
            "count": _sums_before(off_bp.is_not_null().cast(pl.Int64), customers),
            "total": _sums_before(off_bp.fill_null(0), customers),
            "squares": _sums_before((off_bp * off_bp).fill_null(0), customers),
        }
    )
    return sums.select(_shrunk_mean(evidence)).to_series()


def _sums_before(values: pl.Series, customers: pl.Series) -> pl.Series:
    """Differences of one running total, which is far quicker than a window for each customer."""
    before = np.concatenate([[0], values.to_numpy().cumsum()])
    rows = np.arange(len(values))
    first_rows = np.maximum.accumulate(rows * customers.ne_missing(customers.shift()).to_numpy())
    return pl.Series(before[rows] - before[np.maximum(rows - PROGRAM_DAYS, first_rows)])


def _shrunk_mean(evidence: int) -> pl.Expr:
    """The mean, less `evidence` times its variance over itself, with the fractions cleared."""
    count, total = pl.col("count"), pl.col("total")
    spread = count * pl.col("squares") - total * total
    excess = total * total * (count - 1) - evidence * spread
    shrunk = total.sign() * divide(excess, count * (count - 1) * total.abs())
    return pl.when(count >= MIN_DAYS, excess > 0).then(shrunk.clip(-MOST_BP, MOST_BP)).otherwise(0)
