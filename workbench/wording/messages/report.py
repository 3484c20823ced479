"""The text under the chart of a week's report. It states no targets: that is a plan's job."""

from dataclasses import asdict, dataclass
from datetime import date, timedelta
from typing import Final

from msgspec import structs

from pipelines.records.adaptive import Report
from pipelines.records.authority import Profile
from pipelines.records.candidate import Candidate, Situation, Snapshot
from pipelines.records.units import BP_PER_WHOLE, ONE_DAY
from workbench.prose.grounding import shown_change_g
from workbench.wording.messages.advice import action_codes, reason_in_words
from workbench.wording.messages.layout import bullets, paragraphs
from workbench.wording.phrases import Phrases
from workbench.wording.weeks import (
    as_the_week_reads,
    goal_band,
    lacking_records,
    means_to_tell,
    only_weighs_in,
    whole_weeks,
)

_WEEK_DAYS: Final = 7
_MOST_ACTIONS: Final = 2


@dataclass(frozen=True)
class Totals:
    """A whole programme, with the trend at its first and its last weigh-in."""

    first_day: date
    last_day: date
    recorded_days: int
    start_g: int | None
    end_g: int | None
    weighed_on: date | None  # the last time


@dataclass(frozen=True)
class ReportStory:
    """All that a report's text is made from."""

    profile: Profile
    candidate: Candidate
    report: Report
    totals: Totals | None = None  # of a final report

    @property
    def say(self) -> Phrases:
        return Phrases(self.profile.language)


def report_message(story: ReportStory, wording: str | None, actions: tuple[str, ...]) -> str:
    say, candidate, name = story.say, story.candidate, story.profile.name
    to_do = bullets(actions or suggested_actions(story))
    if totals := story.totals:
        opening = say("weekly.opening_final", name=name, **asdict(totals))
        return paragraphs(
            [say("weekly.title_final")],
            [opening, *bullets(_whole_program(say, totals))],
            [wording or comment(story)],
            [say("weekly.to_do_final"), *to_do],
        )
    week = {
        "first_day": candidate.as_of - timedelta(days=_WEEK_DAYS),
        "last_day": candidate.as_of - ONE_DAY,
    }
    facts = [*_weights(say, candidate.snapshot), *_goal(say, candidate.situation)]
    return paragraphs(
        [say("weekly.title", day=candidate.program_day)],
        [say("weekly.opening", name=name, **week), *bullets(facts)],
        [say("weekly.judgment", judgment=story.report.judgment), wording or comment(story)],
        [say("message.to_do"), *to_do],
    )


def comment(story: ReportStory) -> str:
    """Why the week is judged as it is: the part that a person may reword."""
    say, candidate, judgment = story.say, story.candidate, story.report.judgment
    if story.report.is_final:
        return say("weekly.renewed" if _is_renewed(story) else "weekly.farewell")
    table = f"weekly_{judgment}"
    for reason in _reasons_to_give(story):
        if words := reason_in_words(say, table, reason, candidate):
            return words
    return say(f"{table}.other")


def suggested_actions(story: ReportStory) -> list[str]:
    """This week's tasks and a habit. Beside a plan, which has the tasks, only the habit."""
    say, candidate = story.say, story.candidate
    if story.report.is_final:
        return [say("action.keep_weighing" if _is_renewed(story) else "weekly_action.carry_on")]
    habit = say.in_turn("weekly_action.habit", whole_weeks(candidate) - 1)
    if candidate.targets:
        return [habit]
    if _was_disrupted(candidate):
        return [say("weekly_action.back_to_routine")]
    codes = action_codes(candidate, {*candidate.reasons, *candidate.warnings}, is_change=False)
    if only_weighs_in(candidate):
        codes = [code for code in codes if code not in ("start_logging", "keep_weighing")]
    tasks = [say(say.first(f"weekly_action.{code}", f"action.{code}")) for code in codes]
    return [*tasks, habit][:_MOST_ACTIONS]


def _is_renewed(story: ReportStory) -> bool:
    return (story.candidate.program_day or 0) <= _WEEK_DAYS


def _was_disrupted(candidate: Candidate) -> bool:
    return candidate.snapshot is not None and candidate.snapshot.disrupted_days > 0


def _reasons_to_give(story: ReportStory) -> list[str]:
    candidate = story.candidate
    if story.report.judgment != "records":
        return [_as_it_reads(candidate, reason) for reason in candidate.reasons]
    return ["settling"] if _was_disrupted(candidate) else lacking_records(candidate)


def _as_it_reads(candidate: Candidate, reason: str) -> str:
    """A gate on samples gets here only if this week is not to blame for it."""
    if reason == "too_few_weights":
        return "first_week" if whole_weeks(candidate) <= 1 else "thin_week_before"
    if reason == "too_few_nutrition_days":
        return "settling" if _was_disrupted(candidate) else "weights_alone"
    return as_the_week_reads(candidate, reason)


def _whole_program(say: Phrases, totals: Totals) -> list[str]:
    figures, start_g, end_g = asdict(totals), totals.start_g, totals.end_g
    lines = [say("weekly.start_weight", **figures)] if start_g else []
    if start_g and end_g:
        change_g = shown_change_g(end_g, start_g)
        lines += [say("weekly.end_weight", **figures), say("weekly.total", change_g=change_g)]
    days = (totals.last_day - totals.first_day).days + 1
    share_bp = BP_PER_WHOLE * totals.recorded_days // days
    return [*lines, say("weekly.all_check_ins", days=days, share_bp=share_bp, **figures)]


def _weights(say: Phrases, snapshot: Snapshot | None) -> list[str]:
    if snapshot is None:
        return []
    figures, (current, prior) = structs.asdict(snapshot), means_to_tell(snapshot)
    without_a_mean = "weekly.too_few_for_a_mean" if snapshot.current_weigh_ins else "weekly.no_mean"
    lines = [say("weekly.mean" if current else without_a_mean, **figures)]
    if prior:
        lines.append(say("weekly.prior_mean", **figures))
    if current and prior:
        lines.append(say("weekly.change", change_g=shown_change_g(current, prior), **figures))
    is_even = snapshot.current_weigh_ins == snapshot.nutrition_days == snapshot.coverage_days
    return [*lines, say("weekly.check_ins" if is_even else "weekly.check_ins_by_kind", **figures)]


def _goal(say: Phrases, situation: Situation | None) -> list[str]:
    """A band that lies on one side of zero reads best without its signs."""
    band = goal_band(situation)
    if band is None:
        return []
    low, high = band
    if high <= 0:
        return [say("weekly.goal_loss", low_bp=-high, high_bp=-low)]
    return [say("weekly.goal_gain" if low >= 0 else "weekly.goal_band", low_bp=low, high_bp=high)]
