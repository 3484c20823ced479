"""Asking for a second opinion on the open plan, and having it given.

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
from pipelines.records.adaptive import OpinionGiven, OpinionRequested
from pipelines.records.findings import Refusal, finding
from pipelines.records.opinions import Opinion
from pipelines.records.units import Language
from workbench.case import Case, Erased, LockedCase, locked_case
from workbench.models.consent import objections_in
from workbench.models.endpoints import Endpoint
from workbench.models.failures import SERVER_IS_DOWN, ModelFailure
from workbench.models.second_opinion import blank_opinion, second_opinion
from workbench.models.settings import SecondOpinionSettings, configured, role_settings
from workbench.models.transport import require_ready
from workbench.practice.bells import OPINIONS
from workbench.practice.settings import default_language
from workbench.review.checks import blocking_reasons
from workbench.review.staleness import stale_causes
from workbench.review.transitions import Outcome, acting_on, committed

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
    if causes := _failing_gates(case) + stale:
        raise Refusal("opinion_gated").because(finding("gate", cause=each) for each in causes)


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
        if causes := _failing_gates(case):
            raise Refusal("opinion_gated").because(finding("gate", cause=each) for each in causes)
    except Refusal as refusal:
        return structs.replace(blank_opinion(case, opinion.model), blocks=objections_in(refusal))
    return opinion


def _failing_gates(case: Case) -> list[str]:
    return blocking_reasons(case, "plan", "computed")


def _require_consent(case: Case) -> None:
    if "model" not in case.customer.authority.consents:
        raise Refusal("model_consent_missing")
