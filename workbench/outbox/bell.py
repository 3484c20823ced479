"""The bells that tell the bridge of a request or a revision. Use them under the customer's lock."""

from pipelines.ledger.home import Home, Ledgers
from workbench.case import LockedCase
from workbench.practice.bells import CARDS, REQUESTS


def ring(home: Home, ledgers: Ledgers) -> None:
    REQUESTS.ring(home, ledgers.id)


def ring_for_cards(case: LockedCase) -> None:
    if case.practice.review_topic:
        CARDS.ring(case.home, case.customer.ledgers.id)


def silence(home: Home, ledgers: Ledgers) -> None:
    REQUESTS.silence(home, ledgers.id)


def ringing(home: Home) -> list[Ledgers]:
    return REQUESTS.customers(home)
