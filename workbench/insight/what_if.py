"""Another target or another policy, tried through the real pipeline and then thrown away."""

from dataclasses import dataclass

from pipelines.candidates.chosen import solve_plan
from pipelines.candidates.policy import ENERGY_MAX_KCAL, policy_findings
from pipelines.cohort.views import Views
from pipelines.history.practice import SupposedPractice
from pipelines.records.adaptive import Choices
from pipelines.records.candidate import Candidate
from pipelines.records.findings import Finding, Refusal
from pipelines.records.policy import Policy
from pipelines.records.targets import Targets
from workbench.insight.progress import Forecast, Progress

ENERGY_RANGE_KCAL = (800, ENERGY_MAX_KCAL)  # wider than a plan may be, to show why it may not


@dataclass(frozen=True)
class TargetTrial:
    present: Forecast
    supposed: Forecast
    targets: Targets | None  # None where no plan could be made of it today
    warnings: tuple[str, ...]
    broken: tuple[Finding, ...]  # the absolute bounds that rule it out


@dataclass(frozen=True)
class ChangedDecision:
    name: str
    before: Candidate
    after: Candidate


def try_target(progress: Progress, energy_kcal: int) -> TargetTrial:
    lowest, highest = ENERGY_RANGE_KCAL
    if not lowest <= energy_kcal <= highest:
        raise Refusal("what_if_out_of_range", field="energy_kcal", low=lowest, high=highest)
    present = progress.require_forecast()
    if present.outlook.energy_kcal is None:
        raise Refusal("no_projection", key=progress.customer.key)
    supposed = progress.forecast_from(present.outlook.aiming_at(energy_kcal))
    if not (progress.candidate.limits and progress.active):
        return TargetTrial(present, supposed, None, (), ())
    try:
        targets, warnings = solve_plan(progress.candidate, Choices(energy_kcal=energy_kcal))
    except Refusal as refusal:
        return TargetTrial(present, supposed, None, (), refusal.details)
    return TargetTrial(present, supposed, targets, warnings, ())


def try_policy(views: Views, policy: Policy) -> list[ChangedDecision]:
    """The customers whose decision or targets would be other ones today."""
    if findings := policy_findings(policy):
        raise Refusal("policy_unusable").because(findings)
    # With candidates on, so that a practice can try its first policy before approving any.
    supposed = views.decided_under(SupposedPractice(supposed=policy))
    return [
        ChangedDecision(customer.authority.profile.name, before, after)
        for customer, before, after in zip(views.batch, views.decided, supposed, strict=True)
        if _gist(before) != _gist(after)
    ]


def _gist(candidate: Candidate) -> tuple[object, ...]:
    """Without the targets for kinds of day that the customer's week does not have."""
    targets = candidate.targets
    return (candidate.decision, targets.average, targets.days) if targets else (candidate.decision,)
