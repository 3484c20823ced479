"""What must hold, on live data, before numbers are set and before a revision goes any further."""

from collections.abc import Iterator
from typing import Final

from pipelines.candidates.gates import GATE_OF
from pipelines.history.revisions import Tracked
from pipelines.records.adaptive import Kind, Origin, Revision
from pipelines.records.findings import Finding, Refusal, finding
from workbench.case import Case
from workbench.review.staleness import stale_causes

LAST_GATE: Final[dict[Kind, int]] = {"note": 2, "report": 3, "plan": 5}
# An operator's own plan is how these are answered, so for it they only warn.
WAIVED_FOR_OWN_PLAN: Final = (
    "very_low_intake",
    "rapid_change",
    "goal_missing",
    "goal_reached",
    "not_started",
)


def waived_reasons(case: Case, origin: Origin) -> list[str]:
    waived = WAIVED_FOR_OWN_PLAN if origin == "operator" else ()
    return [reason for reason in case.candidate.reasons if reason in waived]


def overruled_reasons(case: Case) -> list[str]:
    """Why the pipeline would change nothing today, for a person who is changing something.

    A cooldown has a warning of its own, and a temporary or untold plan is there to be replaced.
    """
    doubts = ("too_few_weights", "too_few_nutrition_days", "low_adherence", "settling")
    has_begun = "not_started" not in case.candidate.reasons
    return [reason for reason in case.candidate.reasons if reason in doubts and has_begun]


def blocking_reasons(case: Case, kind: Kind, origin: Origin) -> list[str]:
    waived = waived_reasons(case, origin)
    failing = (reason for reason in case.candidate.reasons if reason in GATE_OF)
    return [
        each for each in failing if GATE_OF[each].number <= LAST_GATE[kind] and each not in waived
    ]


def require_numbers_allowed(case: Case, origin: Origin, energy_kcal: int | None) -> None:
    if blocking := blocking_reasons(case, "plan", origin):
        raise Refusal("plan_blocked", key=case.customer.key).because(
            finding("gate", cause=each) for each in blocking
        )
    active = case.active
    if (
        active
        and energy_kcal is not None
        and energy_kcal < active.energy_kcal
        and _forbids_a_cut(case)
    ):
        raise Refusal("plan_blocked", key=case.customer.key).because(
            [finding("gate", cause="cut_forbidden")]
        )


def blocks(case: Case, tracked: Tracked) -> Iterator[Finding]:
    """Everything that stops the revision from being approved, activated or sent."""
    revision = tracked.content
    for reason in blocking_reasons(case, revision.kind, revision.origin):
        yield finding("gate", cause=reason)
    if _lowers_energy(revision) and _forbids_a_cut(case):
        yield finding("gate", cause="cut_forbidden")
    for cause in stale_causes(case, tracked):
        yield finding("gate", cause=f"stale_{cause}")


def is_stale_by(found: list[Finding]) -> bool:
    """Whether staleness is among these blocks."""
    return any(str(each.params["cause"]).startswith("stale_") for each in found)


def telegram_blocks(case: Case) -> Iterator[Finding]:
    authority = case.customer.authority
    if "telegram" not in authority.consents:
        yield finding("gate", cause="telegram_consent_missing")
    if authority.destination is None:
        yield finding("gate", cause="address_missing")


def recheck(case: Case, tracked: Tracked) -> str | None:
    """For the outbox, at the last moment: why the revision may not be sent after all."""
    if tracked.state not in ("approved", "activated"):
        return tracked.state
    if "delivery" not in case.practice.features:
        return "delivery_disabled"
    causes = (block.params["cause"] for block in [*telegram_blocks(case), *blocks(case, tracked)])
    return next(map(str, causes), None)


def _lowers_energy(revision: Revision) -> bool:
    """Below the targets that it replaces, or below those that the customer last heard of."""
    targets, before = revision.targets, (revision.pins.replaces, revision.changed_from)
    return any(targets and each and targets.energy_kcal < each.energy_kcal for each in before)


def _forbids_a_cut(case: Case) -> bool:
    reasons, snapshot = case.candidate.reasons, case.candidate.snapshot
    is_losing = snapshot is not None and (snapshot.rate_bp or 0) < 0
    return "very_low_intake" in reasons or ("rapid_change" in reasons and is_losing)
