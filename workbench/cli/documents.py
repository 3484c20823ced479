"""The JSON of candidates and revisions. Scripts depend on these keys."""

from datetime import date

from msgspec import structs

from pipelines.history.revisions import State, Tracked
from pipelines.ledger.home import Home
from pipelines.records.adaptive import Kind
from pipelines.records.candidate import Candidate, Decision, Snapshot
from pipelines.records.event import Value
from pipelines.records.meals import Cause
from pipelines.records.targets import Targets
from pipelines.records.units import Load
from workbench.cli.meal_documents import MealDocument, meals_document
from workbench.outbox.status import status_of


class CandidateDocument(Value):
    customer: str
    as_of: date
    program_day: int | None
    decision: Decision | None
    reasons: tuple[str, ...]
    warnings: tuple[str, ...]
    snapshot: Snapshot | None
    targets: Targets | None


class RevisionDocument(CandidateDocument):
    """For a damaged customer, whom `run` can only show, these further keys are all null."""

    revision: str | None = None
    kind: Kind | None = None
    state: State | None = None
    message: str | None = None
    unverified_numbers: tuple[str, ...] | None = None
    delivery: str | None = None
    delivery_cause: str | None = None
    meals: dict[Load, list[MealDocument]] | None = None
    no_meals_cause: Cause | None = None


def candidate_document(candidate: Candidate) -> CandidateDocument:
    return CandidateDocument(
        **{name: getattr(candidate, name) for name in CandidateDocument.__struct_fields__}
    )


def unrecorded_document(candidate: Candidate) -> RevisionDocument:
    return RevisionDocument(**structs.asdict(candidate_document(candidate)))


def revision_document(home: Home, tracked: Tracked) -> RevisionDocument:
    revision, status = tracked.content, status_of(home, tracked.delivery)
    plan = revision.meal_plan
    return RevisionDocument(
        customer=revision.candidate.customer,
        as_of=revision.candidate.as_of,
        program_day=revision.candidate.program_day,
        decision=revision.decision,
        reasons=revision.reasons,
        warnings=revision.warnings,
        snapshot=revision.candidate.snapshot,
        targets=revision.targets,
        revision=tracked.id,
        kind=revision.kind,
        state=tracked.state,
        message=revision.message,
        unverified_numbers=revision.unverified,
        delivery="waiting" if status == "sending" else status,
        delivery_cause=tracked.delivery.cause if tracked.delivery else None,
        meals=meals_document(plan),
        no_meals_cause=plan.obstacle.cause if plan and plan.obstacle else None,
    )
