"""A customer's progress in words and cells, so that the screen and the report say the same."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Final, Self

from msgspec.structs import asdict

from pipelines.candidates.gates import ADHERENCE_BP
from pipelines.records.units import BP_PER_WHOLE
from pipelines.trends.offset import eaten_kcal
from pipelines.trends.projection import Arrival, habit_kcal
from workbench.insight.analysis import Analysis, analyses_of
from workbench.insight.progress import Forecast, Progress
from workbench.reports import analysis_text
from workbench.reports.parts import Figure, Table
from workbench.wording.customers import goal_text, program_day_text
from workbench.wording.phrases import Phrases

WEEKS_QUOTED: Final = 4
_NEEDS_ITS_YEAR: Final = timedelta(days=270)
_HABIT_DIFFERS_BP: Final = ADHERENCE_BP // 3


@dataclass(frozen=True)
class ProgressText:
    """What the Trends screen and the progress report both say."""

    figures: list[Figure]
    cautions: list[str]
    remarks: list[str]
    ahead: list[Figure]  # empty without a forecast, as are its assumptions
    assumptions: list[str]
    periods: Table

    @classmethod
    def of(
        cls, progress: Progress, analysis: Analysis, forecast: Forecast | None, say: Phrases
    ) -> Self:
        return cls(
            figures=figures_of(progress, analysis, say),
            cautions=cautions_on(progress, analysis, say),
            remarks=analysis_text.remarks_on(analysis, say),
            ahead=forecast_figures(progress, forecast, say) if forecast else [],
            assumptions=forecast_remarks(progress, forecast, say) if forecast else [],
            periods=analysis_text.periods_table(analysis, say),
        )


def program_line(progress: Progress, say: Phrases) -> str:
    """Their day in the programme and their goal, to stand under their name."""
    day = program_day_text(say, progress.customer, progress.as_of)
    return f"{day} · {goal_text(say, progress.program.goal)}"


def analysis_of(progress: Progress) -> Analysis | None:
    """None for a customer with no records."""
    return None if progress.days.is_empty() else analyses_of(progress.days)[0]


def figures_of(progress: Progress, analysis: Analysis, say: Phrases) -> list[Figure]:
    """Those that are known, of: trend, rate, intake against target, and expenditure."""
    summary, measures = analysis.summary, progress.measures
    facts, figures = asdict(measures) | asdict(summary), []
    is_current = summary.estimated_on == progress.as_of
    if summary.trend_weight_g:
        since = "progress.since_start" if is_current else "progress.since_start_until"
        phrase = "analysis.trend_note" if measures.change_g is None else since
        value = say("analysis.trend_value", **facts)
        note = say(phrase, change_g=measures.change_g, estimated_on=summary.estimated_on)
        figures.append(Figure(say("analysis.trend_label"), value, note))
    if summary.rate_bp is not None:
        has_goal = is_current and measures.goal_low_bp is not None
        note = say("progress.goal_band" if has_goal else "analysis.trend_note", **facts)
        figures.append(
            Figure(say("analysis.rate_label"), say("analysis.rate_value", **facts), note)
        )
    if (snapshot := progress.candidate.snapshot) and snapshot.intake_ratio_bp is not None:
        week = asdict(snapshot)
        value, note = say("fact.adherence_value", **week), say("progress.intake_note", **week)
        figures.append(Figure(say("fact.adherence"), value, note))
    if summary.expenditure_kcal is not None:
        value = say("analysis.expenditure_value", **facts)
        note = say("analysis.expenditure_note" if is_current else "analysis.trend_note", **facts)
        figures.append(Figure(say("analysis.expenditure_label"), value, note))
    return figures


def cautions_on(progress: Progress, analysis: Analysis, say: Phrases) -> list[str]:
    cautions = analysis_text.cautions_on(analysis, say)
    if progress.stopped_on:
        cautions.append(say("progress.unweighed_since", day=progress.stopped_on))
    elif analysis.summary.last_day < progress.as_of:
        cautions.append(say("progress.silent_since", day=analysis.summary.last_day))
    if progress.customer.diary.conflicts:
        cautions.append(say("why.correction_conflict"))
    return cautions


def forecast_figures(progress: Progress, forecast: Forecast, say: Phrases) -> list[Figure]:
    ahead = asdict(forecast.after(WEEKS_QUOTED))
    label = say("progress.ahead_label", count=WEEKS_QUOTED)
    figures = [
        Figure(label, say("progress.ahead_value", **ahead), say("progress.ahead_note", **ahead))
    ]
    goal = progress.program.goal
    if forecast.arrival and goal and goal.weight_g:
        label = say("progress.arrival_label", weight_g=goal.weight_g)
        figures.append(Figure(label, *_arrival(forecast, forecast.arrival, goal.weight_g, say)))
    return figures


def assumption(forecast: Forecast, say: Phrases) -> str:
    outlook = forecast.outlook
    basis = "offset" if outlook.offset_bp else outlook.basis
    return say(
        f"progress.assumes_{basis}", energy_kcal=outlook.energy_kcal, offset_bp=outlook.offset_bp
    )


def forecast_remarks(progress: Progress, forecast: Forecast, say: Phrases) -> list[str]:
    """What it assumes and, if they eat otherwise than their target, where that leads instead."""
    outlook = forecast.outlook
    remarks = [assumption(forecast, say)]
    if outlook.steps_kcal:
        day, step_kcal = min(outlook.steps_kcal.items())
        remarks.append(say("progress.follows_steps", day=day, step_kcal=step_kcal))
    habit, target = habit_kcal(progress.views.trend_days), outlook.energy_kcal
    if outlook.basis != "target" or not (habit and target):
        return remarks
    gap_kcal = abs(habit - eaten_kcal(target, outlook.offset_bp))
    if BP_PER_WHOLE * gap_kcal > _HABIT_DIFFERS_BP * target:
        ahead = progress.forecast_from(outlook.eating(habit)).after(WEEKS_QUOTED)
        remarks.append(say("progress.on_habit", habit=habit, count=WEEKS_QUOTED, **asdict(ahead)))
    return remarks


def day_text(say: Phrases, day: date | None, today: date) -> str:
    """With its year only where it is far enough off to need one."""
    return say.format(day, "date" if day and abs(day - today) > _NEEDS_ITS_YEAR else "day")


def _arrival(forecast: Forecast, arrival: Arrival, goal_g: int, say: Phrases) -> tuple[str, str]:
    today, now_g = forecast.outlook.day, forecast.outlook.trend_weight_g
    days = {name: day_text(say, day, today) for name, day in asdict(arrival).items()}
    if arrival.likely == today:
        case = "reached"
    elif arrival.likely:
        case = "between" if arrival.latest else "from"
    elif (forecast.path["projected_g"][-1] - now_g) * (goal_g - now_g) <= 0:
        case = "away"
    else:
        case = "doubtful" if arrival.earliest else "never"
    return say(f"arrival.{case}", **days), say(f"arrival.{case}_note", **days)
