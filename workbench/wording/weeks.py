"""Fits a reason to the week that the customer sees, and keeps the weeks from all sounding alike."""

from itertools import count, takewhile
from typing import Final

from pipelines.records.candidate import Candidate, Snapshot
from workbench.wording.phrases import Phrases

_NO_CHANGE_BP: Final = 20  # about what rounds to "the same as the week before"
_WEIGH_INS_FOR_A_MEAN: Final = 3  # fewer tell more of a day's water than of a week
_WEEKS_OF_ASKING: Final = 2  # for a first food log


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
    return reason if agrees.get(reason, True) else f"{reason}_despite_week"


def in_turn(say: Phrases, name: str, turn: int, /, **params: object) -> str:
    """The phrase, or one of its other wordings `<name>_2`, `<name>_3` and so on."""
    others = takewhile(say.has, (f"{name}_{number}" for number in count(2)))
    wordings = [name, *others]
    return say(wordings[turn % len(wordings)], **params)


def whole_weeks(candidate: Candidate) -> int:
    return ((candidate.program_day or 1) - 1) // 7


def means_to_tell(snapshot: Snapshot) -> tuple[int | None, int | None]:
    """Last week's mean and that of the week before, each only if it rests on enough weigh-ins."""
    return (
        snapshot.current_mean_g if snapshot.current_weigh_ins >= _WEIGH_INS_FOR_A_MEAN else None,
        snapshot.prior_mean_g if snapshot.prior_weigh_ins >= _WEIGH_INS_FOR_A_MEAN else None,
    )


def only_weighs_in(candidate: Candidate) -> bool:
    """By now that is their way, and to keep asking for food logs would be nagging."""
    has_no_logs = candidate.snapshot is not None and candidate.snapshot.long_nutrition_days == 0
    return has_no_logs and whole_weeks(candidate) > _WEEKS_OF_ASKING


def reason_in_words(say: Phrases, table: str, reason: str, way: str, candidate: Candidate) -> str:
    """In the form for a goal that goes this way, if it has one. Empty if the table has neither."""
    trend_g = candidate.snapshot.trend_weight_g if candidate.snapshot else None
    for name in (f"{table}.{reason}_{way}", f"{table}.{reason}"):
        if say.has(name):
            return in_turn(say, name, whole_weeks(candidate), trend_weight_g=trend_g)
    return ""


def _on_track(change: int, low: int, high: int) -> str:
    if low <= change <= high:
        return "on_track"
    is_towards_the_goal = change * (low + high) > 0 and abs(change) > _NO_CHANGE_BP
    if not is_towards_the_goal:
        return "on_track_despite_rate"
    return "on_track_ahead" if abs(change) > max(abs(low), abs(high)) else "on_track_behind"
