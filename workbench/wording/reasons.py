"""Which of a candidate's codes an operator is told, and in which phrase.

A code has its label, its sentence and its remedy in the phrase tables `reason`, `why` and `next`,
and an ordinary one needs nothing here. These are the exceptions, where a code's usual words would
mislead or say nothing.
"""

from collections.abc import Sequence
from typing import Final

from pipelines.candidates.gates import RAPID_BP
from pipelines.records.candidate import Candidate
from workbench.wording.phrases import Phrases
from workbench.wording.weeks import (
    goal_direction,
    is_unweighed,
    lacking_records,
    most_telling_first,
    rate_is_in_band,
)

_ON_SAMPLES: Final = ("too_few_weights", "too_few_nutrition_days")
_ON_RECORDS: Final = (*_ON_SAMPLES, "weights_building_up")
_ON_THE_RUNNING_PLAN: Final = ("cooldown", "low_adherence")
# Beside each of these reasons, the others go without saying.
_MAKES_OBVIOUS: Final = {
    "not_started": _ON_RECORDS,
    "consent_missing": _ON_RECORDS,
    "customer_inactive": _ON_RECORDS,
    "program_ended": (*_ON_RECORDS, *_ON_THE_RUNNING_PLAN),
}
_WARNINGS_OF_THE_ESTIMATE: Final = ("low_confidence", "fast_loss", "fast_change_few_weigh_ins")


def reasons_to_tell(candidate: Candidate, reasons: tuple[str, ...]) -> list[str]:
    """The main one first. Records that nobody could have made yet are not called lacking."""
    if candidate.program_day == 1 and reasons and reasons[0] in _ON_SAMPLES:
        return ["first_day"]
    is_building_up = "too_few_weights" not in lacking_records(candidate)
    return [
        "weights_building_up" if code == "too_few_weights" and is_building_up else code
        for code in most_telling_first(reasons)
    ]


def without_the_obvious(reasons: Sequence[str], *, is_start: bool) -> list[str]:
    """Before a starting plan there is none to keep to, and no change to wait out."""
    obvious = {each for code in reasons for each in _MAKES_OBVIOUS.get(code, ())}
    if is_start:
        obvious.update(_ON_THE_RUNNING_PLAN)
    return [code for code in reasons if code not in obvious]


def warnings_to_tell(candidate: Candidate, warnings: Sequence[str]) -> list[str]:
    unsaid = ["not_started"]  # it is a starting plan's headline already
    if is_unweighed(candidate):
        unsaid += _WARNINGS_OF_THE_ESTIMATE
    return [code for code in warnings if code not in unsaid]


def label_phrase(say: Phrases, candidate: Candidate, code: str) -> str:
    return _for_the_goal(say, candidate, f"reason.{code}")


def why_phrase(say: Phrases, candidate: Candidate, code: str) -> str:
    """The name of the code's sentence, or of a variant where the figures would belie that."""
    total, snapshot = candidate.energy_sum, candidate.snapshot
    if total and total.offset_kcal and say.has(f"why.{code}_offset"):
        code = f"{code}_offset"
    elif code == "rapid_change" and snapshot and abs(snapshot.rate_bp or 0) <= RAPID_BP:
        code = "rapid_change_underfed"
    elif code == "on_track" and not rate_is_in_band(candidate):
        code = "on_track_despite_rate"
    return _for_the_goal(say, candidate, f"why.{code}")


def _for_the_goal(say: Phrases, candidate: Candidate, name: str) -> str:
    return say.first(f"{name}_{goal_direction(candidate.situation)}", name)
