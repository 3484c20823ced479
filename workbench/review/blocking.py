"""What stops a revision from being made or from going any further, by the data as it is now.

A cause is a failing gate's reason, `stale_` and what has moved, or one of the few that are named
here. Each has its words in the phrase tables `reason` and `next`.
"""

from collections.abc import Iterable, Iterator
from typing import Final

from pipelines.candidates.gates import RAPID_BP, Gate, checks_named
from pipelines.history.revisions import Tracked
from pipelines.records.adaptive import Kind, Origin, Revision
from pipelines.records.findings import Finding, Refusal, finding
from workbench.case import Case
from workbench.review.staleness import stale_causes

# Later gates only keep the pipeline from changing targets, and stop no message.
_LAST_GATE: Final[dict[Kind, Gate]] = {
    "note": Gate.CONSENT,
    "report": Gate.SAFETY,
    "plan": Gate.PROGRAM,
}


def blocks(case: Case, tracked: Tracked) -> list[Finding]:
    """Everything that stops the revision from being approved, activated or sent, for a card.

    Nothing stops one that has gone out or is closed.
    """
    return as_findings(blocking_causes(case, tracked)) if tracked.could_still_go_out else []


def blocking_causes(case: Case, tracked: Tracked) -> Iterator[str]:
    revision = tracked.content
    yield from blocking_reasons(case, revision.kind, revision.origin)
    if _lowers_energy(revision) and _forbids_a_cut(case):
        yield "cut_forbidden"
    yield from (f"stale_{cause}" for cause in stale_causes(case, tracked))


def telegram_causes(case: Case) -> Iterator[str]:
    """What stops the bot from sending this customer anything. A hand-over is still possible."""
    authority = case.customer.authority
    if "telegram" not in authority.consents:
        yield "telegram_consent_missing"
    if authority.destination is None:
        yield "address_missing"


def as_findings(causes: Iterable[str]) -> list[Finding]:
    return [finding("gate", cause=cause) for cause in causes]


def is_stale_by(found: list[Finding]) -> bool:
    """Whether staleness is among these blocks."""
    return any(str(each.params["cause"]).startswith("stale_") for each in found)


def blocking_reasons(case: Case, kind: Kind, origin: Origin) -> list[str]:
    """The reasons of today's candidate that stop a revision of this kind and origin."""
    waived = waived_reasons(case, origin)
    return [
        check.reason
        for check in checks_named(case.candidate.reasons)
        if check.gate <= _LAST_GATE[kind] and check.reason not in waived
    ]


def waived_reasons(case: Case, origin: Origin) -> list[str]:
    """Those that would stop a plan, were an operator's own plan not the answer to them."""
    return [
        check.reason
        for check in checks_named(case.candidate.reasons)
        if origin == "operator" and check.warns and check.gate <= _LAST_GATE["plan"]
    ]


def overruled_reasons(case: Case) -> list[str]:
    """Why the pipeline would change nothing today, for a person who is changing something."""
    if "not_started" in case.candidate.reasons:
        return []  # nobody expects records yet
    return [
        check.reason
        for check in checks_named(case.candidate.reasons)
        if check.warns and check.gate > _LAST_GATE["plan"]
    ]


def require_numbers_allowed(case: Case, origin: Origin, energy_kcal: int | None) -> None:
    """Refuses a person's numbers before any plan is made from them."""
    active = case.active
    is_cut = active is not None and energy_kcal is not None and energy_kcal < active.energy_kcal
    causes = blocking_reasons(case, "plan", origin)
    if not causes and is_cut and _forbids_a_cut(case):
        causes = ["cut_forbidden"]
    if causes:
        raise Refusal("plan_blocked", key=case.customer.key).because(as_findings(causes))


def _lowers_energy(revision: Revision) -> bool:
    """Below the targets that it replaces, or below those that the customer last heard of."""
    targets, before = revision.targets, (revision.pins.replaces, revision.changed_from)
    return any(targets and each and targets.energy_kcal < each.energy_kcal for each in before)


def _forbids_a_cut(case: Case) -> bool:
    """An operator may answer undereating or a rapid loss with a plan, but not with less food."""
    reasons, snapshot = case.candidate.reasons, case.candidate.snapshot
    # A crash diet fails that gate before the rate shows it, so all but a rapid gain is a loss.
    rate_bp = snapshot.rate_bp if snapshot else None
    is_gaining = rate_bp is not None and rate_bp > RAPID_BP
    return "very_low_intake" in reasons or ("rapid_change" in reasons and not is_gaining)
