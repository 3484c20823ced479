"""An evaluation in words and cells, so that the terminal, the screen and the report agree."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Final

from pipelines.evaluation.backtest import METHODS, Accuracy, Backtest
from pipelines.evaluation.coaching_rules import ORACLE, OURS
from pipelines.evaluation.scores import Score
from workbench.reports.parts import Table
from workbench.wording.phrases import Phrases

_MOST_LISTED: Final = 200


@dataclass(frozen=True)
class Evaluation:
    """All that one `evaluate` has found."""

    backtest: Backtest | None
    scores: Sequence[Score]  # empty if nothing was simulated
    seed: int


def by_body(scores: Sequence[Score]) -> dict[str, list[Score]]:
    bodies = dict.fromkeys(each.body for each in scores)
    return {body: [each for each in scores if each.body == body] for body in bodies}


def first_cohort(scores: Sequence[Score]) -> list[Score]:
    return [each for each in scores if each.cohort == scores[0].cohort]


def trial_tables(scores: Sequence[Score], say: Phrases) -> list[Table]:
    """For one body: its first cohort in full, then each cohort's misses and ranges."""
    misses = [_misses_table(scores, say)] if len(first_cohort(scores)) < len(scores) else []
    return [_rules_table(first_cohort(scores), say), *misses, _ranges_table(scores, say)]


def trial_verdict(scores: Sequence[Score], say: Phrases) -> list[str]:
    """How our estimate fared, naming each rival that it did not beat beyond chance."""
    rivals = [each for each in scores if each.rule not in (OURS, ORACLE)]
    unbeaten = [each for each in rivals if each.behind_kcal <= each.behind_margin_kcal]
    lines = [say("evaluate.beaten", beaten=len(rivals) - len(unbeaten), count=len(rivals))]
    cohorts = defaultdict(list)
    for each in unbeaten:
        outcome = "lost" if each.behind_kcal < -each.behind_margin_kcal else "level"
        cohorts[outcome, each.rule, each.body].append(each.cohort)
    for (outcome, rule, body), names in cohorts.items():
        lines.append(say(f"evaluate.{outcome}", rule=rule, body=body, cohorts=names))
    return lines


def accuracy_table(backtest: Backtest, say: Phrases) -> Table:
    headers = [say(f"evaluate_column.{name}") for name in ("method", "error", "ratio", "behind")]
    rows = [[say(f"rule.{each.method}"), *_errors(each, say)] for each in backtest.accuracy]
    return Table(say("evaluate.accuracy_title"), headers, rows)


def customers_table(backtest: Backtest, say: Phrases, names: Mapping[str, str] = {}) -> Table:
    """Those on whom the estimate did worst come first."""
    everyone = backtest.by_customer().sort(OURS, descending=True, maintain_order=True)
    ours_first = METHODS[::-1]  # so that a phone shows it
    rows = [
        [
            names.get(row["customer"], row["customer"]) or say("analysis.unnamed"),
            *(_kg(row[method]) for method in ours_first),
            say.format(row["forecasts"], "n"),
        ]
        for row in everyone.head(_MOST_LISTED).iter_rows(named=True)
    ]
    methods = [say(f"rule.{method}") for method in ours_first]
    headers = [say("cohort_column.name"), *methods, say("evaluate_column.forecasts")]
    return Table(say("evaluate.customers_title"), headers, rows)


def backtest_remarks(backtest: Backtest, say: Phrases) -> list[str]:
    accuracy = {each.method: each for each in backtest.accuracy}
    remarks = [say("evaluate.forecasts", count=len(backtest.forecasts))]
    if accuracy[OURS].error_low_g is None:
        remarks.append(say("evaluate.no_intervals"))
    if accuracy["no_change"].error_g < accuracy[OURS].error_g:
        remarks.append(say("evaluate.no_change_wins"))
    if backtest.ranges:
        held_bp = backtest.ranges_held_bp
        remarks.append(say("evaluate.ranges_held", held_bp=held_bp, count=backtest.ranges))
    return remarks


def _rules_table(scores: Sequence[Score], say: Phrases) -> Table:
    names = ("rule", "miss", "behind", "in_band", "changes", "worse")
    rows = [
        [
            say(f"rule.{each.rule}"),
            f"{each.miss_kcal} ± {each.miss_margin_kcal}",
            "" if each.rule == OURS else _signed(each.behind_kcal, each.behind_margin_kcal),
            _percent(each.in_band_bp, say),
            f"{each.changes:.1f}",
            _percent(each.worse_bp, say),
        ]
        for each in scores
    ]
    headers = [say(f"evaluate_column.{name}") for name in names]
    return Table(say(f"simulated.{scores[0].cohort}"), headers, rows)


def _misses_table(scores: Sequence[Score], say: Phrases) -> Table:
    rows = [
        [say(f"simulated.{cohort}"), *(str(e.miss_kcal) for e in scores if e.cohort == cohort)]
        for cohort in dict.fromkeys(each.cohort for each in scores)
    ]
    rules = [say(f"rule.{each.rule}") for each in first_cohort(scores)]
    return Table(say("evaluate.misses_title"), [say("evaluate_column.cohort"), *rules], rows)


def _ranges_table(scores: Sequence[Score], say: Phrases) -> Table:
    rows = [
        [
            say(f"simulated.{each.cohort}"),
            _percent(each.expenditure_held_bp, say),
            _percent(each.weight_held_4_weeks_bp, say),
            _percent(each.weight_held_12_weeks_bp, say),
        ]
        for each in scores
        if each.rule == OURS
    ]
    names = ("cohort", "expenditure", "weight_near", "weight_far")
    headers = [say(f"evaluate_column.{name}") for name in names]
    return Table(say("evaluate.ranges_title"), headers, rows)


def _errors(accuracy: Accuracy, say: Phrases) -> list[str]:
    error, ratio = _kg(accuracy.error_g), _percent(accuracy.ratio_bp, say)
    if accuracy.error_low_g is not None and accuracy.error_high_g is not None:
        error += f" ({_kg(accuracy.error_low_g)}–{_kg(accuracy.error_high_g)})"
    if accuracy.ratio_low_bp is not None and accuracy.method != "regression":
        low = say.format(accuracy.ratio_low_bp, "pct0")
        ratio += f" ({low}–{_percent(accuracy.ratio_high_bp, say)})"
    behind = _signed_kg(accuracy.behind_g)
    if accuracy.behind_low_g is not None and accuracy.behind_high_g is not None:
        behind += f" ({_signed_kg(accuracy.behind_low_g)}, {_signed_kg(accuracy.behind_high_g)})"
    return [error, ratio, "" if accuracy.method == OURS else behind]


def _signed_kg(grams: int) -> str:
    return f"{grams / 1_000:+.2f}".replace("-", "−")


def _kg(grams: int) -> str:
    return f"{grams / 1_000:.2f}"


def _signed(value: float, margin: float) -> str:
    return f"{value:+.1f} ± {margin:.1f}".replace("-", "−")


def _percent(share_bp: int | None, say: Phrases) -> str:
    return say("common.unknown") if share_bp is None else f"{say.format(share_bp, 'pct0')}%"
