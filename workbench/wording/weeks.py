"""Fits a reason to the week that the customer sees, and keeps the weeks from all sounding alike."""

from itertools import count, takewhile
from typing import Final

from pipelines.records.candidate import Candidate
from workbench.wording.phrases import Phrases

_NO_CHANGE_BP: Final = 20  # about what rounds to "the same as the week before"


def as_the_week_reads(candidate: Candidate, reason: str) -> str:
    """The reason rests on the trend, while the reader sees the change of two weekly means."""
    change = candidate.snapshot.weekly_change_bp if candidate.snapshot else None
    low = candidate.situation.goal_low_bp if candidate.situation else None
    high = candidate.situation.goal_high_bp if candidate.situation else None
    if change is None or low is None or high is None:
        return reason
    if reason == "on_track":
        return _on_track(change, low, high)
    agrees = {"above_goal_band": change > high, "below_goal_band": change < low}
    return reason if agrees.get(reason, True) else "off_goal_despite_week"


def in_turn(say: Phrases, name: str, turn: int, /, **params: object) -> str:
    """The phrase, or one of its other wordings `<name>_2`, `<name>_3` and so on."""
    others = takewhile(say.has, (f"{name}_{number}" for number in count(2)))
    wordings = [name, *others]
    return say(wordings[turn % len(wordings)], **params)


def whole_weeks(candidate: Candidate) -> int:
    return ((candidate.program_day or 1) - 1) // 7


def _on_track(change: int, low: int, high: int) -> str:
    if low <= change <= high:
        return "on_track"
    is_towards_the_goal = change * (low + high) > 0 and abs(change) > _NO_CHANGE_BP
    if not is_towards_the_goal:
        return "on_track_despite_rate"
    return "on_track_ahead" if abs(change) > max(abs(low), abs(high)) else "on_track_behind"
