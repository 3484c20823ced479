"""The JSON of revisions. Scripts depend on these keys."""

from msgspec import structs

from pipelines.history.revisions import State, Tracked
from pipelines.ledger.home import Home
from pipelines.records.adaptive import Kind
from pipelines.records.candidate import Candidate, Confidence
from pipelines.records.event import Value
from pipelines.records.meals import Cause
from pipelines.records.opinions import Advice, Opinion
from pipelines.records.targets import Macros
from pipelines.records.units import Load
from workbench.cli.documents.candidates import CandidateDocument, candidate_document
from workbench.cli.documents.meals import MealDocument, meals_document
from workbench.review.delivery import status_of


class OpinionDocument(Value):
    """A blocked opinion has null for all that the model said, but for a `safety_hold`."""

    model: str | None
    adoptable: bool
    blocks: list[str]
    warnings: list[str]
    decision: Advice | None = None
    confidence: Confidence | None = None
    targets: Macros | None = None
    rationale: str | None = None
    evidence: tuple[str, ...] | None = None
    focus: tuple[str, ...] | None = None
    draft: str | None = None
    polished: bool | None = None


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
    explained_by: str | None = None  # the model whose words are in the message
    opinion: OpinionDocument | None = None


def unrecorded_document(candidate: Candidate) -> RevisionDocument:
    return RevisionDocument(**structs.asdict(candidate_document(candidate)))


def revision_document(home: Home, tracked: Tracked) -> RevisionDocument:
    revision, status = tracked.content, status_of(home, tracked.delivery)
    plan, words = revision.meal_plan, revision.model_words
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
        explained_by=words.model if words and words.text else None,
        opinion=_opinion_document(tracked.opinions[-1]) if tracked.opinions else None,
    )


def _opinion_document(opinion: Opinion) -> OpinionDocument:
    document = OpinionDocument(
        model=opinion.model,
        adoptable=opinion.is_adoptable,
        blocks=[each.code for each in opinion.blocks],
        warnings=[each.code for each in opinion.warnings],
        decision="safety_hold" if opinion.advises_a_hold else None,
    )
    if opinion.recommendation is None or (polish := opinion.polish) is None:
        return document
    said = structs.asdict(opinion.recommendation) | {"draft": polish.accepted}
    return structs.replace(document, polished=not polish.objections, **said)
