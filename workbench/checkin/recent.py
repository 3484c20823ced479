"""Saved check-ins as a coach reads them, with the words that no table or chart shows."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Final

from pipelines.records.observations import Observed
from workbench.case import Case
from workbench.checkin.drafts import Draft
from workbench.checkin.flows import FLOWS
from workbench.checkin.in_words import answer_lines
from workbench.checkin.saving import live_records, values_of
from workbench.wording.phrases import Phrases

RECENT_DAYS: Final = 14


@dataclass(frozen=True)
class CheckIn:
    day: date
    title: str
    answers: list[tuple[str, str]]  # by the title of their question


def recent_check_ins(say: Phrases, case: Case, days: int = RECENT_DAYS) -> list[CheckIn]:
    """Newest first, and without what was unknown."""
    if not case.shows_days:
        return []
    since = case.today - timedelta(days=days)
    records = [each.observed for each in reversed(live_records(case.customer))]
    recent = [each for each in records if each.flow in FLOWS and each.day > since]
    return [
        _read(say, case, each) for each in sorted(recent, key=lambda each: each.day, reverse=True)
    ]


def _read(say: Phrases, case: Case, observed: Observed) -> CheckIn:
    draft = Draft.of_saved(observed.flow, observed.day, case.now, values_of(observed))
    steps = [step for step in draft.steps if draft.answers[step.name]]
    return CheckIn(observed.day, say(f"flow_name.{observed.flow}"), answer_lines(say, draft, steps))
