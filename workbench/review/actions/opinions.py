"""Asking for a second opinion on the open plan, having it given, and adopting it.

A request is recorded first, so that whoever asks need not wait: the command answers it at once, a
page does in a thread, and the bridge when it next looks. No customer's lock is held meanwhile.
"""

from contextlib import suppress
from time import monotonic
from typing import Final

from msgspec import structs

from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.locks import Busy
from pipelines.records.adaptive import OpinionAdopted, OpinionGiven, OpinionRequested, Revision
from pipelines.records.findings import Refusal
from pipelines.records.opinions import ModelWords, Opinion
from pipelines.records.units import Language
from workbench.bells import OPINIONS
from workbench.case import Case, Erased, LockedCase, locked_case
from workbench.inputs import optional_line
from workbench.models.failures import SERVER_IS_DOWN, ModelFailure, objections_in
from workbench.models.second_opinion.asking import blank_opinion, second_opinion
from workbench.models.second_opinion.checks import choices_for, draft_faults
from workbench.models.settings import SecondOpinionSettings, configured, role_settings
from workbench.models.transport.call import require_ready
from workbench.models.transport.endpoints import Endpoint
from workbench.practice.settings import default_language
from workbench.review.blocking import as_findings, blocking_reasons
from workbench.review.compiler import orders, plans
from workbench.review.compiler.successors import choices_of
from workbench.review.staleness import stale_causes
from workbench.review.transitions import Outcome, acting_on, committed, propose

_LONGEST_ANSWER_S: Final = 1_300  # two calls at the longest timeout
_WORK_AT_A_TIME_S: Final = 15


def request(home: Home, revision_id: str, by: str, language: Language, seen: int) -> Outcome:
    """`seen` is how many opinions the caller knows of, so that a repeat asks for no further one."""
    with acting_on(home, revision_id, by) as (case, tracked):
        if len(tracked.opinions) != seen:
            return Outcome(tracked, changed=False)
        ready_endpoint(home, case, tracked)
        return _request(case, tracked, language)


def request_if_automatic(case: LockedCase, plan: Tracked) -> Tracked:
    """For a plan that `run` has just made. A customer who cannot have one is passed over."""
    with suppress(ModelFailure):
        settings = role_settings(case.home.path, SecondOpinionSettings)
        is_allowed = "model" in case.customer.authority.consents
        if settings and settings.automatic and is_allowed and not _failing_gates(case):
            return _request(case.reread(), plan, default_language(case.home.path)).tracked
    return plan


def answer(home: Home, ledgers: Ledgers, patience_s: float = _LONGEST_ANSWER_S) -> None:
    """Answers the customer's request, if one waits. Of several who try, one calls the model."""
    with home.lock(f"opinion-{ledgers.id}", patience_s):
        with locked_case(home, ledgers, by="") as case:
            plan = case.customer.revisions.open("plan")
            if plan is None or (asked := plan.unanswered_request) is None:
                OPINIONS.silence(home, ledgers.id)
                return
        opinion = _opinion_on(home, case, plan, asked.event.language)
        with locked_case(home, ledgers, asked.envelope.by) as later:
            if later.revision(plan.id).is_open:
                if later.position != case.position:
                    opinion = _as_things_stand(later, opinion)
                committed(later, plan.id, OpinionGiven(revision=plan.id, opinion=opinion))
                OPINIONS.silence(home, ledgers.id)


def answer_waiting(home: Home, for_s: float = _WORK_AT_A_TIME_S) -> list[Refusal]:
    """As many as can be begun in that time. A refusal stops that one alone, and is returned."""
    refusals, deadline = [], monotonic() + for_s
    for ledgers in OPINIONS.customers(home):
        try:
            with suppress(Busy, Erased):
                answer(home, ledgers, patience_s=0)
        except Refusal as refusal:
            refusals.append(refusal)
        if monotonic() > deadline:
            break
    return refusals


def adopt(
    home: Home, revision_id: str, by: str, seen: int | None = None, reason: str | None = None
) -> Outcome:
    """Makes the next revision from the latest opinion, within the limits of an operator's numbers.

    `seen` is the number of the opinion that the caller saw. The new revision needs approval.
    """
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


def found_the_server_down(opinion: Opinion) -> bool:
    objections = opinion.polish.objections if opinion.polish else opinion.blocks
    return any(each.code in SERVER_IS_DOWN for each in objections)


def ready_endpoint(home: Home, case: Case, tracked: Tracked) -> Endpoint:
    """Raises whatever stands in the way of asking about this revision."""
    if (endpoint := configured(home.path, "second_opinion")) is None:
        raise Refusal("opinion_off")
    require_open_plan(case, tracked)
    _require_consent(case)
    require_ready(endpoint)
    return endpoint


def require_open_plan(case: Case, tracked: Tracked) -> None:
    """A model's plan has no gate waived, whoever made the plan that it stands beside."""
    if tracked.content.kind != "plan" or not tracked.is_open:
        raise Refusal("opinion_needs_open_plan")
    stale = [f"stale_{cause}" for cause in stale_causes(case, tracked)]
    _require_ungated(_failing_gates(case) + stale)


def _request(case: LockedCase, tracked: Tracked, language: Language) -> Outcome:
    OPINIONS.ring(case.home, case.customer.ledgers.id)
    if tracked.unanswered_request:
        return Outcome(tracked, changed=False)
    return committed(case, tracked.id, OpinionRequested(revision=tracked.id, language=language))


def _opinion_on(home: Home, case: Case, plan: Tracked, language: Language) -> Opinion:
    try:
        endpoint = ready_endpoint(home, case, plan)
    except Refusal as refusal:
        return structs.replace(blank_opinion(case, None), blocks=objections_in(refusal))
    return second_opinion(endpoint, case, plan.id, language)


def _as_things_stand(case: Case, opinion: Opinion) -> Opinion:
    """While the model was answering, a flag may have been raised or a consent withdrawn."""
    if opinion.recommendation is None:
        return opinion
    try:
        _require_consent(case)
        _require_ungated(_failing_gates(case))
    except Refusal as refusal:
        return structs.replace(blank_opinion(case, opinion.model), blocks=objections_in(refusal))
    return opinion


def _failing_gates(case: Case) -> list[str]:
    return blocking_reasons(case, "plan", "computed")


def _require_ungated(causes: list[str]) -> None:
    if causes:
        raise Refusal("opinion_gated").because(as_findings(causes))


def _require_consent(case: Case) -> None:
    if "model" not in case.customer.authority.consents:
        raise Refusal("model_consent_missing")


def _adopted(case: Case, tracked: Tracked, opinion: Opinion, reason: str | None) -> Revision:
    advice, polish = opinion.recommendation, opinion.polish
    if not (opinion.is_adoptable and advice and polish):
        raise Refusal("opinion_not_adoptable").because(each.finding for each in opinion.blocks)
    if faults := list(draft_faults(polish.accepted, case, advice)):
        raise Refusal("opinion_outdated").because(faults)
    kept = structs.replace(choices_of(case, tracked), wording=None, until=None)
    order = orders.Order("computed", choices_for(advice.targets, kept), reason, parent=tracked)
    words = ModelWords(role="second_opinion", model=opinion.model, text=polish.accepted)
    return plans.in_words(case, plans.chosen_plan(case, order), words)
