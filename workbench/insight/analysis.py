"""What a log says about each person in it, as numbers. It estimates nothing of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Final, Literal

import polars as pl

from pipelines.frames import divide, records_of
from pipelines.importers.log import Log, joined, with_one_spelling
from pipelines.records.candidate import Confidence
from pipelines.records.event import Value
from pipelines.trends.daily import trend_days_of_log

PeriodUnit = Literal["week", "month", "quarter"]

# Few adults spend less, even at rest, so an estimate below it points at the log.
_LEAST_KCAL_PER_KG: Final = 20
_MOST_DAYS_IN_WEEKS: Final = 168
_MOST_DAYS_IN_MONTHS: Final = 731
_LENGTHS: Final[dict[PeriodUnit, str]] = {"week": "1w", "month": "1mo", "quarter": "1q"}


class Summary(Value):
    """The estimates are those of `estimated_on`: the last day on which they were not a guess."""

    first_day: date
    last_day: date
    day_count: int
    weigh_ins: int  # outliers aside
    logged_days: int  # partial days and outliers aside
    partial_days: int
    gap_days: int
    first_trend_g: int | None
    estimated_on: date | None
    trend_weight_g: int | None
    change_g: int | None
    rate_bp: int | None
    expenditure_kcal: int | None
    expenditure_sd_kcal: int | None
    confidence: Confidence | None


class Period(Value):
    first_day: date
    weigh_ins: int
    trend_weight_g: int | None  # at its end
    change_g: int | None  # since the end of the last period that had a trend
    logged_days: int
    intake_kcal: int | None  # the mean of the logged days
    expenditure_kcal: int | None  # the mean of the daily estimates


class WeightOutlier(Value):
    day: date
    weight_g: int
    trend_weight_g: int | None


class IntakeOutlier(Value):
    day: date
    energy_kcal: int
    reference_kcal: int | None


@dataclass(frozen=True)
class Analysis:
    customer: str | None  # None where the file names nobody
    days: pl.DataFrame
    summary: Summary
    period_unit: PeriodUnit
    periods: list[Period]
    weight_outliers: list[WeightOutlier]
    intake_outliers: list[IntakeOutlier]

    @property
    def has_intake(self) -> bool:
        return self.summary.logged_days + self.summary.partial_days > 0

    @property
    def seems_under_logged(self) -> bool:
        expenditure_kcal, weight_g = self.summary.expenditure_kcal, self.summary.trend_weight_g
        if expenditure_kcal is None or weight_g is None:
            return False
        return 1_000 * expenditure_kcal < _LEAST_KCAL_PER_KG * weight_g

    @property
    def outlier_count(self) -> int:
        return len(self.weight_outliers) + len(self.intake_outliers)


def trend_days_of_logs(logs: Sequence[Log]) -> pl.DataFrame:
    """Several files are one log, in which a later file wins a tie."""
    return trend_days_of_log(with_one_spelling(joined(log.records for log in logs)))


def analyses_of(days: pl.DataFrame) -> list[Analysis]:
    """One for each customer in the frame of `trend_days_of_log`, in its order."""
    return [_analysis(theirs) for theirs in days.partition_by("customer", maintain_order=True)]


def _analysis(days: pl.DataFrame) -> Analysis:
    unit = _period_unit(len(days))
    return Analysis(
        customer=days["customer"][0],
        days=days,
        summary=_summary(days),
        period_unit=unit,
        periods=_periods(days, unit),
        weight_outliers=records_of(WeightOutlier, days.filter("weight_outlier")),
        intake_outliers=records_of(IntakeOutlier, days.filter("intake_outlier")),
    )


def _period_unit(day_count: int) -> PeriodUnit:
    if day_count <= _MOST_DAYS_IN_WEEKS:
        return "week"
    return "month" if day_count <= _MOST_DAYS_IN_MONTHS else "quarter"


def _summary(days: pl.DataFrame) -> Summary:
    trend = _estimated("trend_weight_g")
    latest = ("trend_weight_g", "rate_bp", "expenditure_kcal", "expenditure_sd_kcal", "confidence")
    summary = days.select(
        *(_estimated(name).last() for name in latest),
        first_day=pl.col("day").first(),
        last_day=pl.col("day").last(),
        day_count=pl.len(),
        weigh_ins=pl.col("sample_g").count(),
        logged_days=pl.col("intake_kcal").count(),
        partial_days=pl.col("partial").sum(),
        gap_days=pl.col("is_in_gap").sum(),
        first_trend_g=trend.first(),
        estimated_on=_estimated("day").last(),
        change_g=pl.when(pl.col("sample_g").count() > 1).then(trend.last() - trend.first()),
    )
    return records_of(Summary, summary)[0]


def _periods(days: pl.DataFrame, unit: PeriodUnit) -> list[Period]:
    grouped = days.group_by(start=pl.col("day").dt.truncate(_LENGTHS[unit]), maintain_order=True)
    periods = grouped.agg(
        first_day=pl.col("day").first(),
        weigh_ins=pl.col("sample_g").count(),
        opening_g=_estimated("trend_weight_g").first(),
        trend_weight_g=_estimated("trend_weight_g").last(),
        logged_days=pl.col("intake_kcal").count(),
        intake_kcal=_mean(pl.col("intake_kcal")),
        expenditure_kcal=_mean(_estimated("expenditure_kcal")),
    )
    trend = pl.col("trend_weight_g")
    before = pl.coalesce(trend.forward_fill().shift(), "opening_g")
    return records_of(Period, periods.with_columns(change_g=trend - before))


def _estimated(column: str) -> pl.Expr:
    """The column on the days that have a trend, and lie in no long gap."""
    return pl.col(column).filter(pl.col("trend_weight_g").is_not_null() & ~pl.col("is_in_gap"))


def _mean(values: pl.Expr) -> pl.Expr:
    return divide(values.sum(), values.count().cast(pl.Int64))
