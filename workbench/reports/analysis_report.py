"""The report of `analyze`: a section for each person, how to read it, and what was read."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Final

import polars as pl

from pipelines.importers.log import Log
from workbench.charts.daily import expenditure_chart, intake_chart, weight_chart
from workbench.insight.analysis import Analysis
from workbench.reports import analysis_text as text
from workbench.reports.pages import Picture, picture_of, render
from workbench.reports.parts import Figure, Table
from workbench.wording.phrases import Phrases

_RECENT_DAYS: Final = 84
_MOST_PROBLEMS: Final = 50


@dataclass(frozen=True)
class _Section:
    name: str | None
    span: str
    figures: list[Figure]
    cautions: list[str]
    remarks: list[str]
    pictures: list[Picture]
    recent_pictures: list[Picture]
    outliers: list[str]
    periods: Table


@dataclass(frozen=True)
class _Source:
    name: str
    facts: list[str]
    problems: list[str]


def analysis_report(
    analyses: Sequence[Analysis], logs: Sequence[Log], say: Phrases, today: date
) -> str:
    are_several = len(analyses) > 1
    return render(
        "analysis.html",
        say,
        today=today,
        overview=text.overview_table(analyses, say) if are_several else None,
        sections=[_section(analysis, say, is_alone=not are_several) for analysis in analyses],
        has_intake=any(analysis.has_intake for analysis in analyses),
        sources=[_source(log, say) for log in logs],
    )


def _section(analysis: Analysis, say: Phrases, *, is_alone: bool) -> _Section:
    days = analysis.days
    is_long = len(days) > 2 * _RECENT_DAYS
    return _Section(
        name=analysis.customer if is_alone else text.name_of(analysis, say),
        span=text.span_of(analysis, say),
        figures=text.figures_of(analysis, say),
        cautions=text.cautions_on(analysis, say),
        remarks=text.remarks_on(analysis, say),
        pictures=_pictures(days, say),
        recent_pictures=_pictures(days.tail(_RECENT_DAYS), say) if is_long else [],
        outliers=text.outliers_of(analysis, say),
        periods=text.periods_table(analysis, say),
    )


def _pictures(days: pl.DataFrame, say: Phrases) -> list[Picture]:
    charts = []
    if days["weight_g"].count():
        charts.append(weight_chart(days, say, height=210))
    if days["energy_kcal"].count():
        charts.append(intake_chart(days, say, height=90))
    if days["expenditure_kcal"].count():
        charts.append(expenditure_chart(days, say, height=110))
    return [picture_of(chart) for chart in charts]


def _source(log: Log, say: Phrases) -> _Source:
    facts = [say("analysis.rows_read", count=len(log.records))]
    facts += [
        say("analysis.column_read", header=header, field=field)
        for field, header in log.columns.items()
    ]
    if log.ignored:
        facts.append(say("analysis.columns_ignored", headers=log.ignored))
    if log.weight_unit_assumed:
        facts.append(say("analysis.kg_assumed"))
    facts += [say.finding(note) for note in log.notes]
    problems = [say.finding(problem) for problem in log.problems[:_MOST_PROBLEMS]]
    if unlisted := len(log.problems) - len(problems):
        problems.append(say("analysis.more", count=unlisted))
    return _Source(log.name, facts, problems)
