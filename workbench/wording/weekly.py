"""The text under the chart of a week's report. It states no targets: that is a plan's job."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Final

from msgspec import structs

from pipelines.records.adaptive import Report
from pipelines.records.authority import Profile
from pipelines.records.candidate import Candidate, Situation, Snapshot
from pipelines.records.units import ONE_DAY
from workbench.wording.grounding import shown_change_g
from workbench.wording.messages import action_codes, goal_direction, paragraphs, rate_is_in_band
from workbench.wording.phrases import Phrases

_WEEK_DAYS: Final = 7
_MOST_ACTIONS: Final = 2  # the week's plan brings its own


@dataclass(frozen=True)
class ReportStory:
    """All that a report's text is made from."""

    profile: Profile
    candidate: Candidate
    report: Report

    @property
    def say(self) -> Phrases:
        return Phrases(self.profile.language)


def report_message(story: ReportStory, wording: str | None, actions: tuple[str, ...]) -> str:
    say, candidate, report = story.say, story.candidate, story.report
    title = "weekly.title_final" if report.is_final else "weekly.title"
    week = {
        "first_day": candidate.as_of - timedelta(days=_WEEK_DAYS),
        "last_day": candidate.as_of - ONE_DAY,
    }
    facts = [*_weights(say, candidate.snapshot), *_goal(say, candidate.situation)]
    to_do = [f"- {action}" for action in actions or suggested_actions(story)]
    return paragraphs(
        [say(title, day=candidate.program_day)],
        [say("weekly.opening", name=story.profile.name, **week), *(f"- {each}" for each in facts)],
        [say("weekly.judgment", judgment=report.judgment), wording or comment(story)],
        [say("weekly.to_do_final" if report.is_final else "message.to_do"), *to_do],
    )


def comment(story: ReportStory) -> str:
    """Why the week is judged as it is: the part that a person may reword."""
    say, candidate, judgment = story.say, story.candidate, story.report.judgment
    direction = goal_direction(candidate.situation)
    for reason in candidate.reasons:
        if reason == "on_track" and not rate_is_in_band(candidate):
            reason = "on_track_despite_rate"
        for name in (f"weekly_{judgment}.{reason}_{direction}", f"weekly_{judgment}.{reason}"):
            if say.has(name):
                return say(name)
    return say(f"weekly_{judgment}.other")


def suggested_actions(story: ReportStory) -> list[str]:
    say, candidate = story.say, story.candidate
    if story.report.is_final:
        return [say("weekly_action.carry_on")]
    codes = action_codes(candidate, {*candidate.reasons, *candidate.warnings}, is_change=False)
    return [
        say(f"weekly_action.{code}" if say.has(f"weekly_action.{code}") else f"action.{code}")
        for code in codes[:_MOST_ACTIONS]
    ]


def _weights(say: Phrases, snapshot: Snapshot | None) -> list[str]:
    if snapshot is None:
        return []
    figures, current, prior = (
        structs.asdict(snapshot),
        snapshot.current_mean_g,
        snapshot.prior_mean_g,
    )
    lines = [say("weekly.mean" if current else "weekly.no_mean", **figures)]
    if prior:
        lines.append(say("weekly.prior_mean", **figures))
    if current and prior:
        lines.append(say("weekly.change", change_g=shown_change_g(current, prior), **figures))
    return [*lines, say("weekly.check_ins", **figures)]


def _goal(say: Phrases, situation: Situation | None) -> list[str]:
    """A band that lies on one side of zero reads best without its signs."""
    if situation is None or situation.goal_low_bp is None or situation.goal_high_bp is None:
        return []
    low, high = situation.goal_low_bp, situation.goal_high_bp
    if high <= 0:
        return [say("weekly.goal_loss", low_bp=-high, high_bp=-low)]
    return [say("weekly.goal_gain" if low >= 0 else "weekly.goal_band", low_bp=low, high_bp=high)]
