"""An analysis in words and cells, so that the terminal and the report say the same."""

from collections.abc import Sequence
from typing import Final

from babel.dates import format_skeleton
from msgspec.structs import asdict

from workbench.insight.analysis import Analysis, Period, PeriodUnit
from workbench.reports.parts import Figure, Table
from workbench.wording.phrases import Phrases

_NEED_INTAKE: Final = frozenset({"logged_days", "intake", "expenditure"})


def name_of(analysis: Analysis, say: Phrases) -> str:
    return analysis.customer or say("analysis.unnamed")


def span_of(analysis: Analysis, say: Phrases) -> str:
    summary = analysis.summary
    parts = [
        say("analysis.span", **asdict(summary), count=summary.day_count),
        say("analysis.weigh_ins", count=summary.weigh_ins),
    ]
    if analysis.has_intake:
        parts.append(say("analysis.logged_days", count=summary.logged_days))
    return " · ".join(parts)


def figures_of(analysis: Analysis, say: Phrases) -> list[Figure]:
    """The headline figures that are known."""
    summary = analysis.summary
    values = {
        "trend": summary.trend_weight_g,
        "change": summary.change_g,
        "rate": summary.rate_bp,
        "expenditure": summary.expenditure_kcal,
    }
    facts = asdict(summary)
    return [
        Figure(
            label=say(f"analysis.{name}_label"),
            value=say(f"analysis.{name}_value", **facts),
            note=say(f"analysis.{name}_note", **facts),
        )
        for name, value in values.items()
        if value is not None
    ]


def cautions_on(analysis: Analysis, say: Phrases) -> list[str]:
    """What must be read with the headline figures."""
    return [say("analysis.under_logged")] if analysis.seems_under_logged else []


def remarks_on(analysis: Analysis, say: Phrases) -> list[str]:
    """Why a figure is missing, and which days the estimate could not use."""
    summary = analysis.summary
    remarks = []
    if summary.trend_weight_g is None:
        remarks.append(say("analysis.no_weight"))
    elif not analysis.has_intake:
        remarks.append(say("analysis.no_intake"))
    elif summary.expenditure_kcal is None:
        remarks.append(say("analysis.no_overlap"))
    if summary.partial_days:
        remarks.append(say("analysis.partial_days", count=summary.partial_days))
    if summary.gap_days:
        remarks.append(say("analysis.gap_days", count=summary.gap_days))
    return remarks


def outliers_of(analysis: Analysis, say: Phrases) -> list[str]:
    lines = []
    for weight in analysis.weight_outliers:
        phrase = "weight_outlier" if weight.trend_weight_g else "early_weight_outlier"
        lines.append((weight.day, say(f"analysis.{phrase}", **asdict(weight))))
    for intake in analysis.intake_outliers:
        lines.append((intake.day, say("analysis.intake_outlier", **asdict(intake))))
    return [line for _, line in sorted(lines)]


def periods_table(analysis: Analysis, say: Phrases) -> Table:
    unit = analysis.period_unit
    rows = [_period_cells(period, unit, say) for period in analysis.periods]
    return _table(say(f"analysis.by_{unit}"), rows, say, has_intake=analysis.has_intake)


def overview_table(analyses: Sequence[Analysis], say: Phrases) -> Table:
    rows = [_overview_cells(analysis, say) for analysis in analyses]
    has_intake = any(analysis.has_intake for analysis in analyses)
    return _table(say("analysis.overview"), rows, say, has_intake=has_intake)


def _period_cells(period: Period, unit: PeriodUnit, say: Phrases) -> dict[str, str]:
    day = period.first_day
    month = format_skeleton("MMM", day, locale=say.language)
    quarter = (day.month + 2) // 3
    name = say(f"analysis.one_{unit}", day=day, year=day.year, month=month, quarter=quarter)
    return {
        unit: name,
        "weigh_ins": say.format(period.weigh_ins, "n"),
        "trend": say.format(period.trend_weight_g, "kg"),
        "change": say.format(period.change_g, "+kg"),
        "logged_days": say.format(period.logged_days, "n"),
        "intake": say.format(period.intake_kcal, "n"),
        "expenditure": say.format(period.expenditure_kcal, "n"),
    }


def _overview_cells(analysis: Analysis, say: Phrases) -> dict[str, str]:
    summary = analysis.summary
    expenditure = say("common.unknown")
    if summary.expenditure_kcal is not None:
        expenditure = say("analysis.expenditure_cell", **asdict(summary))
    return {
        "customer": name_of(analysis, say),
        "weigh_ins": say.format(summary.weigh_ins, "n"),
        "trend": say.format(summary.trend_weight_g, "kg"),
        "change": say.format(summary.change_g, "+kg"),
        "rate": say.format(summary.rate_bp, "+pct"),
        "expenditure": expenditure,
        "outliers": say.format(analysis.outlier_count, "n"),
    }


def _table(title: str, rows: list[dict[str, str]], say: Phrases, *, has_intake: bool) -> Table:
    columns = [name for name in rows[0] if has_intake or name not in _NEED_INTAKE]
    return Table(
        title=title,
        headers=[say(f"analysis.column_{name}") for name in columns],
        rows=[[row[name] for name in columns] for row in rows],
    )
