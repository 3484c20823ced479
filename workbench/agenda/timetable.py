"""The bridge's agenda. It reads all prompt times once a day, and otherwise only who is due."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from functools import partial
from typing import Final

from pipelines.history.authority import authority_unless_damaged
from pipelines.history.customer import read_customer
from pipelines.ledger.home import Home
from pipelines.records.findings import Refusal
from workbench.agenda import noon, outages, prompts
from workbench.bells import PROMPT_TIMES
from workbench.review.actions import opinions
from workbench.shelf import Shelf

_RETRY_AFTER: Final = timedelta(minutes=30)
_NEVER: Final = datetime.max.replace(tzinfo=UTC)


class Agenda:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._day: date | None = None
        self._has_prompts = False
        self._next_look: dict[str, datetime] = {}  # by customer's id
        self._first_look = _NEVER  # the earliest of those, to spare an idle tick the search

    def tick(self) -> list[Refusal]:
        """Does what is due now. A refusal stops that job alone, and is returned for the log."""
        refusals: list[Refusal] = []
        keep_time = partial(self._keep_time, refusals)
        keep_time()
        with _noting(refusals):
            noon.run_if_due(self._home, between_batches=keep_time)
        return refusals + opinions.answer_waiting(self._home)

    def _keep_time(self, refusals: list[Refusal]) -> None:
        """Does what must not wait for the noon run, which takes minutes in a large practice."""
        self._update_timetable()
        with _noting(refusals):
            outages.note_alive(self._home, has_prompts=self._has_prompts)
        if (now := self._home.clock()) < self._first_look:
            return
        for identity in [each for each, due in self._next_look.items() if due <= now]:
            self._next_look[identity] = now + _RETRY_AFTER
            with _noting(refusals):
                self._attend(identity)
        self._first_look = min(self._next_look.values(), default=_NEVER)

    def _update_timetable(self) -> None:
        home = self._home
        if self._day != (today := home.today()):
            self._next_look = dict(self._prompt_times(today))
            self._day, self._has_prompts = today, bool(self._next_look)
            self._first_look = min(self._next_look.values(), default=_NEVER)
        for identity in PROMPT_TIMES.ringing(home):
            PROMPT_TIMES.silence(home, identity)
            self._next_look[identity], self._has_prompts = home.clock(), True
            self._first_look = min(self._first_look, self._next_look[identity])

    def _prompt_times(self, day: date) -> Iterator[tuple[str, datetime]]:
        for ledgers in self._home.customers():
            authority = authority_unless_damaged(ledgers)  # the queue shows the damage
            if authority and authority.address and authority.address.prompt_at is not None:
                yield ledgers.id, prompts.on_day(day, authority.address.prompt_at)

    def _attend(self, identity: str) -> None:
        again = None
        if ledgers := self._home.customer_by_id(identity):
            with self._home.lock(identity):
                again = prompts.attend(Shelf(self._home, ledgers), read_customer(ledgers))
        if again:
            self._next_look[identity] = again
        else:
            del self._next_look[identity]


@contextmanager
def _noting(refusals: list[Refusal]) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        refusals.append(refusal)
