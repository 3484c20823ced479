"""What a plan and a report both say: why things stand as they do, and what to do this week."""

from typing import Final

from pipelines.records.candidate import Candidate
from workbench.wording.phrases import Phrases
from workbench.wording.weeks import goal_direction, is_unweighed, whole_weeks

MAX_ACTIONS: Final = 3

_NEARLY_EVERY_DAY: Final = 6
# In the order in which a coach would bring them up.
_CONCERNS: Final[tuple[str, ...]] = (
    "very_low_intake",
    "low_adherence",
    "partial_days",
    "low_protein",
    "poor_sleep",
    "poor_condition",
    "digestive_trouble",
    "weight_outlier",
)


def reason_in_words(say: Phrases, table: str, reason: str, candidate: Candidate) -> str:
    """In the form for their kind of goal, if there is one. Empty if the table has no words."""
    name = say.first(f"{table}.{reason}_{goal_direction(candidate.situation)}", f"{table}.{reason}")
    if not say.has(name):
        return ""
    trend_g = candidate.snapshot.trend_weight_g if candidate.snapshot else None
    return say.in_turn(name, whole_weeks(candidate), trend_weight_g=trend_g)


def action_codes(candidate: Candidate, noticed: set[str], *, is_change: bool) -> list[str]:
    """What the customer should do this week, given the reasons and warnings that were noticed."""
    if "too_few_nutrition_days" in candidate.reasons:
        noticed = noticed - {"low_adherence", "low_protein"}  # a day or two shows no habit
    codes = [code for code in _CONCERNS if code in noticed][: MAX_ACTIONS - 1]
    snapshot = candidate.snapshot
    if snapshot is None or ((candidate.program_day or 0) <= 1 and is_unweighed(candidate)):
        return [*codes, "start_weighing", "start_logging"][:MAX_ACTIONS]
    if is_change:
        codes.append("follow_change")
    if snapshot.nutrition_days < _NEARLY_EVERY_DAY and "partial_days" not in codes:
        codes.append("log_more" if snapshot.nutrition_days else "start_logging")
    weighs_in_daily = snapshot.current_weigh_ins >= _NEARLY_EVERY_DAY
    codes.append("keep_weighing" if weighs_in_daily else "weigh_more")
    return codes[:MAX_ACTIONS]
