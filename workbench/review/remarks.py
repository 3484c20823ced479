"""What a card says of a revision beside its warnings, in the Review app and in Telegram alike."""

from pipelines.history.revisions import Tracked
from workbench.case import Case
from workbench.review.deciding import has_unseen_correction
from workbench.review.staleness import newer_observations
from workbench.wording.customers import targets_text
from workbench.wording.phrases import Phrases


def remarks_on(say: Phrases, case: Case, tracked: Tracked) -> list[str]:
    remarks = []
    if tracked.is_open and (count := newer_observations(case.customer, tracked)):
        remarks.append(say("card.newer_observations", count=count))
    if (
        tracked.is_open
        and tracked.content.message is None
        and tracked.content.reasons != case.candidate.reasons
    ):
        remarks.append(say("card.reasons_changed"))
    if tracked.is_delivered and tracked.content.targets and has_unseen_correction(case, tracked):
        remarks.append(say("card.corrected_since"))
    computed = tracked.content.candidate.targets
    if computed and {"operator_edit", "model_opinion"} & set(tracked.content.reasons):
        remarks.append(say("card.computed", targets=targets_text(say, computed)))
    if (words := tracked.content.model_words) and words.text:
        remarks.append(say("opinion.worded_by", model=words.model))
    if until := tracked.content.choices.until:
        remarks.append(say("card.until", day=until))
    return remarks
