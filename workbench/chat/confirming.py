"""Confirms saved check-ins, many at a time: the pipelines cost as much for one as for fifty."""

from collections.abc import Iterator, Sequence

from pipelines.candidates.decide import decide_from
from pipelines.history.customer import Customer, read_customers
from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home
from pipelines.records.authority import DAILY_FLOWS
from pipelines.records.candidate import Candidate
from pipelines.trends.daily import trend_days
from workbench.chat.confirmation import confirmation
from workbench.chat.handoff import hand_off, readiness
from workbench.chat.incoming import Saved
from workbench.checkin.saving import saved_record, values_of
from workbench.models.selector.choosing import Selector
from workbench.posts.posting import Post, post
from workbench.shelf import Shelf
from workbench.wording.phrases import Phrases


def assessed(home: Home, saves: Sequence[Saved]) -> Iterator[tuple[Saved, Customer, Candidate]]:
    """Each save with its customer's candidate for today."""
    everyone = read_customers([each.ledgers for each in saves])
    readable = {
        saved: each
        for saved, each in zip(saves, everyone, strict=True)
        if isinstance(each, Customer)
    }
    if readable:
        customers, today = list(readable.values()), home.today()
        days = trend_days(customers, today)
        candidates = decide_from(days, customers, read_practice(home), today)
        yield from zip(readable, customers, candidates, strict=True)


def may_wait(selector: Selector, saved: Saved) -> bool:
    """Whether `confirm` might wait for a model, which must hold up nobody else."""
    return saved.flow in DAILY_FLOWS and selector.may_ask


def confirm(selector: Selector, saved: Saved, customer: Customer, candidate: Candidate) -> None:
    authority, shelf = customer.authority, Shelf(selector.home, saved.ledgers)
    record = saved_record(customer, saved.flow, saved.day)
    told = values_of(record.observed) if record else {}
    key = f"{saved.key} card"
    if saved.flow == "trainer" and (trainer := authority.trainer):
        text = Phrases(trainer.language)(
            "saved.trainer", name=authority.profile.name, day=saved.day
        )
        post(shelf, Post(key=key, audience="trainer", destination=trainer.room, text=text))
    elif saved.flow != "trainer" and (room := authority.destination):
        if saved.flow in DAILY_FLOWS:
            message = confirmation(customer, candidate, saved, told)
            text = selector.worded(message, saved.ledgers, record.tip) if record else message.text
        else:
            text = Phrases(authority.profile.language)(f"saved.{saved.flow}")
        post(shelf, Post(key=key, audience="customer", destination=room, text=text))
        if saved.day == candidate.as_of:
            hand_off(shelf, authority, saved.day, list(readiness(candidate, told)))
