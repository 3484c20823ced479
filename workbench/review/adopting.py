"""Adopting a second opinion: the next revision, whose numbers pass an operator's limits."""

from msgspec import structs

from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home
from pipelines.records.adaptive import OpinionAdopted, Revision
from pipelines.records.findings import Refusal
from pipelines.records.opinions import ModelWords, Opinion
from workbench.case import Case
from workbench.inputs import optional_line
from workbench.models.opinion_checks import choices_for, draft_faults
from workbench.review import compiler
from workbench.review.drafting import choices_of, propose
from workbench.review.opinions import require_open_plan
from workbench.review.transitions import Outcome, acting_on


def adopt(
    home: Home, revision_id: str, by: str, seen: int | None = None, reason: str | None = None
) -> Outcome:
    """`seen` is the number of the opinion that the caller saw. The new revision needs approval."""
    reason = optional_line(reason, "reason")
    with acting_on(home, revision_id, by) as (case, tracked):
        number = len(tracked.opinions)
        if seen not in (None, number):
            raise Refusal("opinion_replaced")
        if tracked.replaced_by and tracked.last(OpinionAdopted):
            return Outcome(case.revision(tracked.replaced_by), changed=False)
        require_open_plan(case, tracked)
        if not tracked.opinions:
            raise Refusal("opinion_missing", revision=revision_id)
        revision = _adopted(case, tracked, tracked.opinions[-1], reason)
        return propose(case, revision, OpinionAdopted(revision=revision_id, number=number))


def _adopted(case: Case, tracked: Tracked, opinion: Opinion, reason: str | None) -> Revision:
    advice, polish = opinion.recommendation, opinion.polish
    if not (opinion.is_adoptable and advice and polish):
        raise Refusal("opinion_not_adoptable").because(each.finding for each in opinion.blocks)
    if faults := list(draft_faults(polish.accepted, case, advice)):
        raise Refusal("opinion_outdated").because(faults)
    kept = structs.replace(choices_of(case, tracked), wording=None, until=None)
    order = compiler.Order("computed", choices_for(advice.targets, kept), reason, parent=tracked)
    words = ModelWords(role="second_opinion", model=opinion.model, text=polish.accepted)
    return compiler.in_words(case, compiler.chosen_plan(case, order), words)
