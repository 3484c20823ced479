"""How far from their target a customer steadily eats, once that is more than chance explains.

Somebody who always logs 8% over reaches their goal on a target that is 8% lower. But days scatter
by a fifth, so a few weeks' mean is off by several percent in anyone, and steering by that would
only add noise. The mean is therefore drawn toward zero by its own sampling variance, and counts
for nothing until it stands out from it (a James–Stein estimate).

It must also have been there from first to last. Otherwise somebody who has begun to keep to their
target would be cut for their old habit, and somebody who ignores a cut would be cut again for that.
"""

from typing import Final

import numpy as np
import polars as pl

from pipelines.frames import Floats, Ints, divide
from pipelines.records.units import BP_PER_WHOLE, PROGRAM_DAYS

MIN_LOGS: Final = 14
LEAST_BP: Final = 200
MOST_BP: Final = 1_500  # past this, the answer is to ask what is in the way
_BENEFIT_OF_DOUBT_SDS: Final = 1.5


def eaten_kcal(target_kcal: int, offset_bp: int) -> int:
    """What they can be expected to log on this target."""
    return round(target_kcal * (BP_PER_WHOLE + offset_bp) / BP_PER_WHOLE)


def steady_offset_bp(days: pl.DataFrame, evidence: int | None) -> pl.Series:
    """For each of the judged days, from the twelve weeks before it. Zero when none shows."""
    offsets_bp = np.zeros(len(days), np.int64)
    if evidence is None:
        return pl.Series(offsets_bp)
    is_ordinary = ~pl.any_horizontal("away", "ill", "fast_confirmed")
    ratio_bp = divide(BP_PER_WHOLE * pl.col("intake_kcal"), pl.col("target_kcal"))
    off_bp = days.select(pl.when(is_ordinary).then(ratio_bp - BP_PER_WHOLE)).to_series()
    logs = _Logs(off_bp.drop_nulls().to_numpy())
    firsts, ends = _windows(off_bp.is_not_null(), days["customer"])

    rows = np.flatnonzero(ends - firsts >= MIN_LOGS)
    mean, variance = logs.mean_and_its_variance(firsts[rows], ends[rows])
    stands_out = mean * mean > evidence * variance
    rows, mean, variance = rows[stands_out], mean[stands_out], variance[stands_out]

    way = np.sign(mean)
    size = np.minimum(np.abs(mean - evidence * variance / mean), MOST_BP)
    for first in (firsts[rows], ends[rows] - MIN_LOGS):
        mean, variance = logs.mean_and_its_variance(first, first + MIN_LOGS)
        size = np.minimum(size, way * mean + _BENEFIT_OF_DOUBT_SDS * np.sqrt(variance))
    offsets_bp[rows] = np.rint(way * size * (size >= LEAST_BP))
    return pl.Series(offsets_bp)


class _Logs:
    """Everyone's distances from target, end to end. Running totals spare a window for each."""

    def __init__(self, off_bp: Ints) -> None:
        self._totals, self._squares = _running_total(off_bp), _running_total(off_bp * off_bp)

    def mean_and_its_variance(self, firsts: Ints, ends: Ints) -> tuple[Floats, Floats]:
        count, total = ends - firsts, self._totals[ends] - self._totals[firsts]
        spread = count * (self._squares[ends] - self._squares[firsts]) - total * total
        return total / count, spread / (count * count * (count - 1))


def _windows(is_logged: pl.Series, customers: pl.Series) -> tuple[Ints, Ints]:
    """For each day, where the logs of the twelve weeks before it begin and end."""
    logs_before = _running_total(is_logged.cast(pl.Int64).to_numpy())
    rows = np.arange(len(customers))
    first_rows = np.maximum.accumulate(rows * customers.ne_missing(customers.shift()).to_numpy())
    return logs_before[np.maximum(rows - PROGRAM_DAYS, first_rows)], logs_before[rows]


def _running_total(values: Ints) -> Ints:
    return np.concatenate([[0], values.cumsum()])
