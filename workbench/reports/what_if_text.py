"""A tried target or policy in words and cells, for the screen and the terminal."""

from collections.abc import Sequence
from dataclasses import replace

from pipelines.records.candidate import Candidate
from pipelines.records.targets import Macros
from pipelines.records.units import BP_PER_WHOLE
from workbench.insight.progress import Forecast, Progress
from workbench.insight.what_if import ChangedDecision, TargetTrial
from workbench.reports.parts import Table
from workbench.reports.progress_text import (
    WEEKS_QUOTED,
    assumption,
    forecast_figures,
    forecast_remarks,
)
from workbench.wording.explaining import Explained
from workbench.wording.phrases import Phrases
from workbench.wording.targets import targets_text


def comparison(progress: Progress, trial: TargetTrial, say: Phrases) -> Table:
    present = _column(progress, trial.present, progress.active, say)
    supposed = _column(progress, trial.supposed, trial.targets, say)
    rows = [[label, present[label], supposed[label]] for label in present]
    return Table("", ["", say("what_if.present"), say("what_if.supposed")], rows)


def assumptions(progress: Progress, trial: TargetTrial, say: Phrases) -> dict[str, str]:
    """What each column of the comparison assumes, by its heading."""
    return {
        say("what_if.present"): " ".join(forecast_remarks(progress, trial.present, say)),
        say("what_if.supposed"): assumption(trial.supposed, say),
    }


def warnings(progress: Progress, trial: TargetTrial, say: Phrases) -> list[str]:
    """What the review card would warn of, if this were made a plan."""
    told = Explained.of_candidate(say, progress.candidate)
    return replace(told, warning_codes=trial.warnings).warnings


def differences_table(differences: Sequence[ChangedDecision], say: Phrases) -> Table:
    rows = [[each.name, *_before_and_after(each, say)] for each in differences]
    headers = [say(name) for name in ("cohort_column.name", "what_if.today", "what_if.instead")]
    return Table("", headers, rows)


def _column(
    progress: Progress, forecast: Forecast, targets: Macros | None, say: Phrases
) -> dict[str, str]:
    outlook, ahead = forecast.outlook, forecast.after(WEEKS_QUOTED)
    weekly_g = (ahead.projected_g - outlook.trend_weight_g) / WEEKS_QUOTED
    rate_bp = round(BP_PER_WHOLE * weekly_g / outlook.trend_weight_g)
    figures = forecast_figures(progress, forecast, say)
    energy = say("working.kcal", kcal=outlook.energy_kcal)
    return {
        say("what_if.targets"): targets_text(say, targets) if targets else energy,
        say("what_if.rate", count=WEEKS_QUOTED): say("fact.rate_value", rate_bp=rate_bp),
        **{each.label: f"{each.value} ({each.note})" for each in figures},
    }


def _before_and_after(difference: ChangedDecision, say: Phrases) -> list[str]:
    both = (difference.before, difference.after)
    cells = [_decision(each, say) for each in both]
    if cells[0] != cells[1]:
        return cells
    return [f"{cell} · {_carb_range(each, say)}" for cell, each in zip(cells, both, strict=True)]


def _decision(candidate: Candidate, say: Phrases) -> str:
    brief = Explained.of_candidate(say, candidate).brief
    return f"{brief}\n{targets_text(say, candidate.targets)}" if candidate.targets else brief


def _carb_range(candidate: Candidate, say: Phrases) -> str:
    """Where only the cycle differs, the average day does not show it."""
    carbs_g = [day.carbs_g for day in candidate.targets.days] if candidate.targets else [0]
    return say("what_if.carb_range", low=min(carbs_g), high=max(carbs_g))
