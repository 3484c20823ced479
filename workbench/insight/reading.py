"""The way in for every question: only sound ledgers, and only customers who consent today."""

from dataclasses import dataclass
from datetime import date, datetime

from pipelines.cohort.views import Views
from pipelines.history.cache import read_for_looking
from pipelines.history.customer import Customer, read_customer, read_customers
from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home, Ledgers
from pipelines.records.findings import Finding, Refusal, finding
from pipelines.shards import ProgressCounter
from workbench.practice.features import require_feature
from workbench.times import evaluation_day


@dataclass(frozen=True)
class Reading:
    views: Views
    left_out: list[Finding]


def read_views(
    home: Home,
    everyone: list[Ledgers],
    as_of: date | None = None,
    known_at: datetime | None = None,
    progress: ProgressCounter = iter,
) -> Reading:
    """Nobody outside `everyone` is read, so nobody else can appear in anything made from it."""
    current = read_for_looking(home, everyone, progress)
    sound = [each for each in current if isinstance(each, Customer)]
    left_out = {
        "left_out_damaged": tuple(each.key for each in current if not isinstance(each, Customer)),
        "left_out_no_consent": tuple(each.key for each in sound if not _consents(each)),
    }
    views = _views(home, list(filter(_consents, sound)), as_of, known_at)
    return Reading(views, [finding(code, keys=keys) for code, keys in left_out.items() if keys])


def read_one(
    home: Home, ledgers: Ledgers, as_of: date | None = None, known_at: datetime | None = None
) -> Views:
    """A customer who was asked for by name is refused, where a batch would leave them out."""
    customer = read_customer(ledgers)
    require_consent(customer)
    views = _views(home, [customer], as_of, known_at)
    if not views.batch:
        raise Refusal("customer_not_yet_registered", key=ledgers.key)
    return views


def require_consent(customer: Customer) -> None:
    if not _consents(customer):
        raise Refusal("consent_needed_to_look", key=customer.key)


def _views(
    home: Home, customers: list[Customer], as_of: date | None, known_at: datetime | None
) -> Views:
    practice, day = read_practice(home), evaluation_day(home, as_of, known_at)
    require_feature(practice, "analytics")
    if known_at is None:
        return Views(customers, practice, day)
    earlier = read_customers([each.ledgers for each in customers], known_at)
    sound = [each for each in earlier if isinstance(each, Customer)]
    return Views(sound, read_practice(home, known_at), day)


def _consents(customer: Customer) -> bool:
    return "health_data" in customer.authority.consents
