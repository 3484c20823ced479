"""Second opinions for the Review page, which shows that it is waiting and goes on working."""

import logging

from pipelines.ledger.home import Home, Ledgers
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from workbench.background import begin
from workbench.case import read_case
from workbench.review.actions import opinions
from workbench.web.apps.review.card import Card


class Seen(Value):
    """How many opinions the browser's card had had."""

    seen: int


def answer_in_background(home: Home, customers: list[Ledgers]) -> None:
    """A request that this leaves unanswered is still on record, and the agenda takes it up."""

    def answer_each() -> None:
        for ledgers in customers:
            try:
                opinions.answer(home, ledgers)
            except Exception as error:  # its text could hold a health value
                cause = error.code if isinstance(error, Refusal) else type(error).__name__
                logging.getLogger(__name__).error("A second opinion failed: %s", cause)

    if customers:
        begin(answer_each, "second opinion")


def has_been_answered(home: Home, card: Card) -> bool:
    """Whether the card still says that it waits for an opinion which has come."""
    if not (card.opinion and card.opinion.is_waiting):
        return False
    return read_case(home, card.ledgers).revision(card.id).unanswered_request is None
