"""The report of `evaluate`: the backtest, the closed loop, or both."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Final

from pipelines.evaluation.backtest import Backtest
from pipelines.evaluation.scores import Score
from workbench.charts.evaluation import errors_chart, forecasts_chart, misses_chart, weeks_chart
from workbench.reports import evaluation_text as text
from workbench.reports.pages import Picture, picture_of, render
from workbench.reports.parts import Table
from workbench.wording.phrases import Phrases

_MOST_DAYS_DRAWN: Final = 365


@dataclass(frozen=True)
class _Section:
    title: str
    remarks: list[str]
    pictures: list[Picture]
    tables: list[Table]


def evaluation_report(evaluation: text.Evaluation, say: Phrases, today: date) -> str:
    backtest, scores = evaluation.backtest, evaluation.scores
    return render(
        "evaluation.html",
        say,
        today=today,
        backtest=_backtest_section(backtest, say) if backtest else None,
        trial={"count": scores[0].customers, "seed": evaluation.seed} if scores else None,
        verdict=text.trial_verdict(scores, say),
        bodies=[_body_section(body, each, say) for body, each in text.by_body(scores).items()],
    )


def _backtest_section(backtest: Backtest, say: Phrases) -> _Section:
    drawn, tables = [errors_chart(backtest, say)], [text.accuracy_table(backtest, say)]
    if backtest.is_of_several:
        tables.append(text.customers_table(backtest, say))
    else:
        drawn.append(forecasts_chart(backtest.forecasts.tail(_MOST_DAYS_DRAWN), say))
    remarks = [say("evaluate.about_backtest"), *text.backtest_remarks(backtest, say)]
    return _Section(say("evaluate.backtest"), remarks, [picture_of(each) for each in drawn], tables)


def _body_section(body: str, scores: Sequence[Score], say: Phrases) -> _Section:
    drawn = [misses_chart(scores, say), weeks_chart(text.first_cohort(scores), say)]
    return _Section(
        title=say(f"body.{body}"),
        remarks=[say(f"body.about_{body}")],
        pictures=[picture_of(each) for each in drawn],
        tables=text.trial_tables(scores, say),
    )
