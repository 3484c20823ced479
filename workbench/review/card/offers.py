"""The buttons that a card offers, the likeliest first. Each action still checks for itself."""

from dataclasses import dataclass
from typing import Final

from pipelines.history.revisions import Tracked
from pipelines.records.findings import Finding
from workbench.case import Case
from workbench.review.actions.settling import may_have_been_handed_over
from workbench.review.blocking import blocking_reasons, is_stale_by, telegram_causes
from workbench.review.delivery import Status
from workbench.review.staleness import has_unseen_correction

_IN_VIEW: Final = 4


@dataclass(frozen=True)
class Offers:
    in_view: list[str]
    more: list[str]  # behind a menu

    def __contains__(self, name: object) -> bool:
        return name in self.in_view or name in self.more


def offers_for(
    case: Case, tracked: Tracked | None, status: Status | None, blocks: list[Finding]
) -> Offers:
    """`blocks` are the revision's, which the card has found already in order to show them."""
    if tracked is None or tracked.content.message is None:
        first = _without_a_message(case, tracked)
    elif tracked.state == "rolled_back" and status != "unknown":
        first = _own_plan(case)
    elif status in ("unknown", "delivered", "sending"):
        first = _after_a_send(case, tracked, status)
    elif tracked.state == "activated":
        first = _while_active(case, status, is_blocked=bool(blocks))
    else:
        first = _while_open(case, tracked, status, blocks)
    more = first[_IN_VIEW:] + [each for each in _always(case, tracked) if each not in first]
    return Offers(first[:_IN_VIEW], more)


def _always(case: Case, tracked: Tracked | None) -> list[str]:
    """What is seldom the next step, but must never be out of reach."""
    offers = _own_plan(case)
    if not blocking_reasons(case, "note", "operator"):
        offers.append("note")
    if tracked and tracked.is_open:
        offers.append("regenerate")
    if tracked and case.customer.timeline.applies(tracked, case.plan_day):
        offers.append("rollback")
    return offers


def _own_plan(case: Case) -> list[str]:
    return [] if blocking_reasons(case, "plan", "operator") else ["own_plan"]


def _without_a_message(case: Case, tracked: Tracked | None) -> list[str]:
    """For a plan without targets, or a customer who has no revision on this card."""
    reasons = case.candidate.reasons
    remedies = ["clear_flags"] if "safety_hold" in reasons else []
    remedies += ["extend"] if "extension_required" in reasons else []
    own_plan = _own_plan(case)
    if tracked is None and case.candidate.targets:
        return [*remedies, "propose", *own_plan]
    if tracked is None:
        return [*remedies, *own_plan, "propose"]
    if not tracked.is_open:
        return []
    if reasons != tracked.content.reasons:
        return ["regenerate", "acknowledge", *remedies]
    if "not_started" in reasons or _has_had_no_plan(case):
        return [*own_plan, "acknowledge"]
    return [*remedies, "acknowledge", *own_plan]


def _has_had_no_plan(case: Case) -> bool:
    """Acknowledging too little data would leave them without this programme's targets."""
    program_for = case.customer.authority.program_for
    plans = (
        each
        for each in case.customer.revisions.of_kind("plan")
        if program_for(each.content.candidate.as_of) is program_for(case.today)
    )
    is_observed = case.candidate.decision == "observe" and bool(_own_plan(case))
    return is_observed and not any(each.activated_seq for each in plans)


def _after_a_send(case: Case, tracked: Tracked, status: Status) -> list[str]:
    if status == "unknown" and tracked.delivery:
        is_reissued = case.customer.revisions.latest_issue(tracked) is not tracked
        # One that was handed over before a restore has no chat in which it could be found.
        settling = ["reconcile"] if tracked.delivery.destination else []
        settling += ["was_handed_over"] if may_have_been_handed_over(tracked.delivery) else []
        settling += [] if is_reissued else ["reissue"]
        return settling if tracked.delivery.is_abandoned else [*settling, "abandon"]
    is_corrected = tracked.content.targets and has_unseen_correction(case, tracked)
    return ["acknowledge"] if status == "delivered" and is_corrected else []


def _while_active(case: Case, status: Status | None, *, is_blocked: bool) -> list[str]:
    if status == "waiting":
        return [each for each in _ways_to_deliver(case) if each != "send"]
    return ["reissue"] if is_blocked else [*_ways_to_deliver(case), "reissue"]


def _while_open(
    case: Case, tracked: Tracked, status: Status | None, blocks: list[Finding]
) -> list[str]:
    if not tracked.is_open:
        return []
    if tracked.state == "held":
        return ["release", "edit", "reject"]
    if blocks:
        is_gated = blocking_reasons(case, tracked.content.kind, tracked.content.origin)
        can_edit = is_stale_by(blocks) and not is_gated  # an edit is compiled on today's data
        return ["regenerate", *(["edit"] if can_edit else []), "hold", "reject"]
    if tracked.state == "proposed":
        return ["approve", "edit", "hold", "reject"]
    ways = [each for each in _ways_to_deliver(case) if each != "send" or status != "waiting"]
    return [*ways, "edit", "hold", "reject", *(["activate"] if tracked.content.targets else [])]


def _ways_to_deliver(case: Case) -> list[str]:
    """The ways of delivering that are on. With none, Send stays: its refusal says what to do."""
    features = case.practice.features
    ways = ["send"] if "delivery" in features and not any(telegram_causes(case)) else []
    ways += ["hand_over"] if "hand_over" in features else []
    return ways or ["send"]
