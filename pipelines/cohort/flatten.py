"""A customer's authority, candidate and revisions as flat rows."""

from collections.abc import Iterator
from datetime import date

from msgspec import structs

from pipelines.cohort.rows import CandidateRow, CustomerRow, DeliveryRow, RevisionRow
from pipelines.history.customer import Customer
from pipelines.history.practice import Practice
from pipelines.history.revisions import Tracked
from pipelines.records.adaptive import RevisionApproved
from pipelines.records.candidate import Candidate
from pipelines.records.targets import Macros
from pipelines.records.units import kst_day


def customer_row(customer: Customer, practice: Practice, as_of: date) -> CustomerRow:
    authority, profile = customer.authority, customer.authority.profile
    program, coach = authority.program_for(as_of), practice.staff.get(authority.coach_id or "")
    goal, active = program.goal, customer.timeline.average_on(as_of)
    return CustomerRow(
        customer=customer.key,
        name=profile.name,
        sex=profile.sex,
        birth_year=profile.birth_year,
        height_mm=profile.height_mm,
        coach=coach.name if coach else None,
        is_active=program.covers(as_of) and not authority.is_paused_on(as_of),
        starts_on=program.starts_on,
        ends_on=program.ends_on,
        program_day=program.day_number(as_of),
        goal_low_bp=goal.low_bp if goal else None,
        goal_high_bp=goal.high_bp if goal else None,
        goal_weight_g=goal.weight_g if goal else None,
        target_kcal=active.energy_kcal if active else None,
    )


def candidate_row(candidate: Candidate) -> CandidateRow:
    return CandidateRow(
        customer=candidate.customer,
        as_of=candidate.as_of,
        decision=candidate.decision,
        reasons=candidate.reasons,
        warnings=candidate.warnings,
        **_average_day(candidate.targets),
    )


def revision_rows(customer: Customer, as_of: date) -> Iterator[RevisionRow]:
    for tracked in _made_by(customer, as_of):
        revision, approval = tracked.content, tracked.last(RevisionApproved)
        yield RevisionRow(
            customer=customer.key,
            revision=tracked.id,
            kind=revision.kind,
            origin=revision.origin,
            state=tracked.state,
            made_at=tracked.made.at,
            made_by=tracked.made.by,
            approved_at=approval.envelope.at if approval else None,
            approved_by=approval.envelope.by if approval else None,
            activated_on=tracked.activates_on,
            decision=revision.decision,
            reasons=revision.reasons,
            message=revision.message,
            **_average_day(revision.targets),
        )


def delivery_rows(customer: Customer, as_of: date) -> Iterator[DeliveryRow]:
    for tracked in _made_by(customer, as_of):
        if delivery := tracked.delivery:
            yield DeliveryRow(
                customer=customer.key,
                revision=tracked.id,
                kind=tracked.content.kind,
                delivery="unknown" if delivery.state == "reserved" else delivery.state,
                channel=delivery.channel or "telegram",
                changed_at=delivery.last.at,
                cause=delivery.cause,
            )


def _made_by(customer: Customer, day: date) -> list[Tracked]:
    return [each for each in customer.revisions if kst_day(each.made.at) <= day]


def _average_day(targets: Macros | None) -> dict[str, int | None]:
    return structs.asdict(targets.average) if targets else dict.fromkeys(Macros.__struct_fields__)
