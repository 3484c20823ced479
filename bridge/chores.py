"""What the bridge does by the clock, and not because somebody wrote. It only asks for posts."""

from datetime import datetime, timedelta
from typing import Final

from bridge.log import Log
from pipelines.ledger.home import Home
from pipelines.records.findings import Refusal
from workbench.agenda.timetable import Agenda
from workbench.care.erasure import finish_erasures
from workbench.chat.inbox import Inbox
from workbench.chat.kept_messages import sweep_messages
from workbench.models.selector.choosing import Selector
from workbench.review_topic.cards import post_owed_cards

TICK_S: Final = 30
SWEEP_EVERY: Final = timedelta(hours=12)


class Chores:
    def __init__(self, home: Home, log: Log) -> None:
        self._home, self._log = home, log
        self._agenda = Agenda(home)
        self._swept_at: datetime | None = None

    def tick(self) -> None:
        """Runs at the start and every `TICK_S`. A chore that fails stops none of the others."""
        with self._log.contained():
            finish_erasures(self._home)
        with self._log.contained():
            self._sweep_if_due()
        with self._log.contained():
            self._report(self._agenda.tick())
        with self._log.contained():
            self._report(post_owed_cards(self._home))
        with self._log.contained():
            Selector.of(self._home).warm_up()

    def _sweep_if_due(self) -> None:
        """Deletes the updates and messages that have been kept for long enough."""
        now = self._home.clock()
        if self._swept_at is None or now - self._swept_at >= SWEEP_EVERY:
            self._swept_at = now
            Inbox(self._home).sweep()
            sweep_messages(self._home, within=2 * SWEEP_EVERY)

    def _report(self, refusals: list[Refusal]) -> None:
        for refusal in refusals:
            self._log.error(refusal)
