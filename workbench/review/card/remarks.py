"""What a card says of a revision, beyond its reasons and warnings."""

from typing import Final

from pipelines.history.revisions import Tracked
from pipelines.records.adaptive import OpinionAdopted, Revision
from pipelines.records.meals import Cause
from pipelines.records.opinions import Opinion
from workbench.case import Case
from workbench.models.second_opinion.checks import PAST_POLICY
from workbench.review.staleness import has_unseen_correction, newer_observations
from workbench.wording.phrases import Phrases
from workbench.wording.targets import targets_text

# Nothing has gone wrong: the practice or the customer does without meals.
_BY_CHOICE: Final[tuple[Cause, ...]] = ("left_out", "constraints_missing", "catalog_missing")


def remarks_on(say: Phrases, case: Case, tracked: Tracked) -> list[str]:
    """What has happened since it was made, and what a person or a model has put into it."""
    revision, remarks = tracked.content, []
    if tracked.is_open and (count := newer_observations(case.customer, tracked)):
        remarks.append(say("card.newer_observations", count=count))
    if tracked.is_open and revision.message is None and revision.reasons != case.candidate.reasons:
        remarks.append(say("card.reasons_changed"))
    if tracked.is_delivered and revision.targets and has_unseen_correction(case, tracked):
        remarks.append(say("card.corrected_since"))
    computed = revision.candidate.targets
    if computed and {"operator_edit", "model_opinion"} & set(revision.reasons):
        remarks.append(say("card.computed", targets=targets_text(say, computed)))
    if (words := revision.model_words) and words.text:
        remarks.append(say("opinion.worded_by", model=words.model))
    if until := revision.choices.until:
        remarks.append(say("card.until", day=until))
    return remarks


def model_warnings(say: Phrases, case: Case, tracked: Tracked) -> list[str]:
    """What whoever approves must know of an opinion on this plan, or of the one that made it."""
    lines = [say("opinion.hold_warning")] if tracked.has_advice_to_hold else []
    if (opinion := _adopted_opinion(case, tracked)) and opinion.recommendation:
        said_already = (*PAST_POLICY.values(), "opinion_low_confidence")
        found = (each.finding for each in opinion.warnings if each.code not in said_already)
        confidence = say("opinion.adopted_from", confidence=opinion.recommendation.confidence)
        lines.append(" ".join([confidence, *map(say.finding, found)]))
    return lines


def pressing_warnings(revision: Revision) -> list[str]:
    """Its warnings, without those that only say that somebody does without meals or a model."""
    obstacle = revision.meal_plan.obstacle if revision.meal_plan else None
    is_by_choice = obstacle is not None and obstacle.cause in _BY_CHOICE
    routine = ("explainer_no_consent", *(["no_meal_plan"] if is_by_choice else []))
    return [each for each in revision.warnings if each not in routine]


def _adopted_opinion(case: Case, tracked: Tracked) -> Opinion | None:
    """Through any edits that have left the model's numbers and words alone."""
    while "model_opinion" in tracked.content.reasons and tracked.content.parent:
        tracked = case.revision(tracked.content.parent)
        if tracked.last(OpinionAdopted):
            return tracked.opinions[-1]
    return None
