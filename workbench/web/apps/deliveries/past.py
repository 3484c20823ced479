"""A customer's history as it was known at a given time."""

from dataclasses import dataclass
from datetime import datetime

from pipelines.history.customer import Customer, read_customer
from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home, Ledgers
from pipelines.records.adaptive import RevisionProposed
from pipelines.records.findings import Refusal
from workbench.case import Case
from workbench.times import evaluation_day
from workbench.wording.customers import change_line
from workbench.wording.explaining import Explained
from workbench.wording.history import step_line
from workbench.wording.phrases import Phrases
from workbench.wording.targets import targets_text


@dataclass(frozen=True)
class Happening:
    at: datetime
    what: str
    by: str
    why: str = ""
    message: str | None = None
    revision: str | None = None


@dataclass(frozen=True)
class Past:
    name: str
    known_at: datetime
    told: Explained  # what the pipeline said then
    targets: str
    observations: int
    happenings: list[Happening]  # newest first


def read_past(say: Phrases, home: Home, ledgers: Ledgers, known_at: datetime) -> Past:
    evaluation_day(home, None, known_at)
    known_at = min(known_at, home.clock())
    if "health_data" not in read_customer(ledgers).authority.consents:  # today's, not that day's
        raise Refusal("consent_needed_to_look", key=ledgers.key)
    customer = read_customer(ledgers, known_at)
    case = Case(customer, read_practice(home, known_at), known_at)
    happenings = _changes_of_terms(say, ledgers, known_at) + _steps(say, customer)
    return Past(
        name=customer.authority.profile.name,
        known_at=known_at,
        told=Explained.of_candidate(say, case.candidate),
        targets=targets_text(say, customer.timeline.average_on(case.today)),
        observations=customer.diary.rows,
        happenings=sorted(happenings, key=lambda each: each.at)[::-1],
    )


def _changes_of_terms(say: Phrases, ledgers: Ledgers, known_at: datetime) -> list[Happening]:
    return [
        Happening(
            row.envelope.at,
            change_line(say, row.event),
            row.envelope.by,
            getattr(row.event, "reason", ""),
        )
        for row in ledgers.authority.rows(known_at)
    ]


def _steps(say: Phrases, customer: Customer) -> list[Happening]:
    happenings = []
    for tracked in customer.revisions:
        verdict = Explained.of_revision(say, tracked.content).verdict
        for step in tracked.steps:
            _, what, by, why = step_line(say, step)
            message = tracked.content.message if isinstance(step.event, RevisionProposed) else None
            happenings.append(
                Happening(step.envelope.at, f"{verdict} · {what}", by, why, message, tracked.id)
            )
    return happenings
