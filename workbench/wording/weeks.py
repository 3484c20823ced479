"""What a candidate shows of its customer's week, in the distinctions that words have to make."""

from typing import Final, Literal

from pipelines.records.candidate import Candidate, Situation, Snapshot
from workbench.prose.grounding import shown_change_g

_SAME_WEIGHT_G: Final = 100
_NO_CHANGE_BP: Final = 20  # about what rounds to "the same as the week before"
_WEIGH_INS_FOR_A_MEAN: Final = 3  # fewer tell more of a day's water than of a week
_ENOUGH_WEIGH_INS: Final = 5  # two such weeks pass the gate on samples
_WEEKS_OF_ASKING: Final = 2  # for a first food log
_ENERGY_KEPT: Final = ("on_track", "trend_unconfirmed")


def goal_band(situation: Situation | None) -> tuple[int, int] | None:
    """The lowest and the highest weekly rate that the goal allows, in basis points."""
    if situation is None or situation.goal_low_bp is None or situation.goal_high_bp is None:
        return None
    return situation.goal_low_bp, situation.goal_high_bp


def goal_direction(situation: Situation | None) -> Literal["loss", "gain", "steady", "none"]:
    band = goal_band(situation)
    if band is None:
        return "none"
    if sum(band) == 0:
        return "steady"
    return "loss" if sum(band) < 0 else "gain"


def rate_is_in_band(candidate: Candidate) -> bool:
    rate = candidate.snapshot.rate_bp if candidate.snapshot else None
    band = goal_band(candidate.situation)
    return rate is not None and band is not None and band[0] <= rate <= band[1]


def week_direction(snapshot: Snapshot) -> Literal["same", "down", "up"] | None:
    if snapshot.current_mean_g is None or snapshot.prior_mean_g is None:
        return None
    change_g = shown_change_g(snapshot.current_mean_g, snapshot.prior_mean_g)
    if abs(change_g) <= _SAME_WEIGHT_G:
        return "same"
    return "down" if change_g < 0 else "up"


def means_to_tell(snapshot: Snapshot) -> tuple[int | None, int | None]:
    """Last week's mean and that of the week before, each only if it rests on enough weigh-ins."""
    return (
        snapshot.current_mean_g if snapshot.current_weigh_ins >= _WEIGH_INS_FOR_A_MEAN else None,
        snapshot.prior_mean_g if snapshot.prior_weigh_ins >= _WEIGH_INS_FOR_A_MEAN else None,
    )


def whole_weeks(candidate: Candidate) -> int:
    """How many weeks of the programme are over."""
    return ((candidate.program_day or 1) - 1) // 7


def weigh_ins(candidate: Candidate) -> int:
    return candidate.snapshot.current_weigh_ins if candidate.snapshot else 0


def is_unweighed(candidate: Candidate) -> bool:
    """With no weigh-in last week, the estimate has only run on by itself."""
    return weigh_ins(candidate) == 0


def only_weighs_in(candidate: Candidate) -> bool:
    """Whether they have gone so long without a food log that asking again would be nagging."""
    has_no_logs = candidate.snapshot is not None and candidate.snapshot.long_nutrition_days == 0
    return has_no_logs and whole_weeks(candidate) > _WEEKS_OF_ASKING


def lacking_records(candidate: Candidate) -> list[str]:
    """The gates on samples that this week is to blame for. A first week has no week before it."""
    is_to_blame = {
        "too_few_weights": weigh_ins(candidate) < _ENOUGH_WEIGH_INS,
        "too_few_nutrition_days": not only_weighs_in(candidate),
    }
    return [each for each in candidate.reasons if is_to_blame.get(each)]


def most_telling_first(reasons: tuple[str, ...]) -> list[str]:
    """Changed macros say more than a kept energy does."""
    return sorted(reasons, key=lambda reason: reason in _ENERGY_KEPT)


def as_the_week_reads(candidate: Candidate, reason: str) -> str:
    """The reason, or a variant of it that admits what the week's figures seem to say.

    A reason rests on the trend, while the customer sees the change between two weekly means.
    """
    change = candidate.snapshot.weekly_change_bp if candidate.snapshot else None
    band = goal_band(candidate.situation)
    if change is None or band is None:
        return reason
    low, high = band
    if reason == "on_track":
        return _on_track(change, low, high)
    agrees = {"above_goal_band": change > high, "below_goal_band": change < low}
    return reason if agrees.get(reason, True) else f"{reason}_despite_week"


def _on_track(change: int, low: int, high: int) -> str:
    if low <= change <= high:
        return "on_track"
    is_towards_the_goal = change * (low + high) > 0 and abs(change) > _NO_CHANGE_BP
    if not is_towards_the_goal:
        return "on_track_despite_rate"
    return "on_track_ahead" if abs(change) > max(abs(low), abs(high)) else "on_track_behind"
