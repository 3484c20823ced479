"""A customer's history as it was known at a given time."""

from dataclasses import dataclass
from datetime import datetime

from pipelines.history.customer import read_customer
from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home, Ledgers
from pipelines.records.findings import Refusal
from workbench.case import Case
from workbench.times import evaluation_day
from workbench.web.apps.history import Happening, happening_of
from workbench.wording.customers import change_line
from workbench.wording.explaining import Explained
from workbench.wording.phrases import Phrases
from workbench.wording.targets import targets_text


@dataclass(frozen=True)
class Past:
    name: str
    known_at: datetime
    told: Explained  # what the pipeline said then
    targets: str
    observations: int
    happenings: list[Happening]  # newest first


def read_past(say: Phrases, home: Home, ledgers: Ledgers, known_at: datetime) -> Past:
    evaluation_day(home, None, known_at)  # which refuses a time out of range
    known_at = min(known_at, home.clock())
    if "health_data" not in read_customer(ledgers).authority.consents:  # today's, not that day's
        raise Refusal("consent_needed_to_look", key=ledgers.key)
    customer = read_customer(ledgers, known_at)
    case = Case(customer, read_practice(home, known_at), known_at)
    happenings = _changes_of_terms(say, ledgers, known_at)
    for tracked in customer.revisions:
        happenings += [happening_of(say, tracked, step) for step in tracked.steps]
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
