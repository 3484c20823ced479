"""What follows a saved check-in: its confirmation, and word to the trainer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pipelines.candidates.decide import decide_from
from pipelines.history.customer import Customer, read_customers
from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home
from pipelines.records.authority import DAILY_FLOWS, Destination, Trainer
from pipelines.records.candidate import Candidate
from pipelines.trends.daily import trend_days
from workbench.chat.handoff import hand_off, readiness
from workbench.chat.incoming import Saved
from workbench.checkin.confirmation import confirmation_text
from workbench.checkin.saving import saved_record, values_of
from workbench.models.selector.choosing import Selector
from workbench.posts.posting import Audience, Post, post
from workbench.shelf import Shelf
from workbench.wording.phrases import Phrases


@dataclass(frozen=True)
class Confirmation:
    """One saved check-in, with all that it takes to confirm it."""

    saved: Saved
    customer: Customer
    candidate: Candidate  # today's
    selector: Selector

    @property
    def may_wait(self) -> bool:
        """Whether posting it might wait for a model, which must hold up nobody else."""
        return self.saved.flow in DAILY_FLOWS and self.selector.may_ask

    def post(self) -> None:
        authority = self.customer.authority
        if self.saved.flow == "trainer":
            if authority.trainer:
                self._to_trainer(authority.trainer)
        elif authority.destination:
            self._to_customer(authority.destination)

    def _to_trainer(self, trainer: Trainer) -> None:
        say, name = Phrases(trainer.language), self.customer.authority.profile.name
        self._post("trainer", trainer.room, say("saved.trainer", name=name, day=self.saved.day))

    def _to_customer(self, room: Destination) -> None:
        customer, flow, day = self.customer, self.saved.flow, self.saved.day
        record = saved_record(customer, flow, day)
        values = values_of(record.observed) if record else {}
        if flow in DAILY_FLOWS:
            message = confirmation_text(customer, self.candidate, flow, day, values)
            text = message.text
            if record:
                text = self.selector.worded(message, customer.ledgers, record.tip)
        else:
            text = Phrases(customer.authority.profile.language)(f"saved.{flow}")
        self._post("customer", room, text)
        if day == self.candidate.as_of:
            hand_off(self._shelf, customer.authority, day, list(readiness(self.candidate, values)))

    def _post(self, audience: Audience, room: Destination, text: str) -> None:
        key = f"{self.saved.key} card"
        post(self._shelf, Post(key=key, audience=audience, destination=room, text=text))

    @property
    def _shelf(self) -> Shelf:
        return Shelf(self.selector.home, self.saved.ledgers)


def confirmations(home: Home, saves: Sequence[Saved]) -> Iterator[Confirmation]:
    """For many at a time, since the pipelines cost as much for one as for fifty.

    A customer whose ledgers are damaged gets none.
    """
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
        for saved, customer, candidate in zip(readable, customers, candidates, strict=True):
            yield Confirmation(saved, customer, candidate, Selector.of(home))
