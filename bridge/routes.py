"""Whose update it is, and which part of the workbench answers it. Nothing here needs a network."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Final

from bridge.faults import contained, described
from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home
from pipelines.records.findings import Refusal
from workbench.agenda.timetable import Agenda
from workbench.care.erasure import finish_erasures
from workbench.chat.after_saving import Confirmation, confirmations
from workbench.chat.inbox import Inbox
from workbench.chat.incoming import Handled, Incoming
from workbench.chat.switchboard import Switchboard
from workbench.models.selector.choosing import Selector
from workbench.review_topic import answering
from workbench.review_topic.cards import post_owed_cards
from workbench.wording.phrases import Phrases

TICK_S: Final = 30
_MENDABLE: Final = ("busy", "write_failed", "ledger_damaged", "chat_file_damaged")


class Routes:
    def __init__(self, home: Home, say: Phrases, log: Callable[[str], None]) -> None:
        self.home, self._say, self._log = home, say, log
        self._switchboard = Switchboard(home)
        self._agenda = Agenda(home)

    def answer(self, updates: Sequence[Incoming]) -> dict[Incoming, Handled]:
        """At most one update for each chat. Those that are left out must be tried again.

        A crash has an update answered a second time, so all that it causes has a dedupe key.
        """
        outcomes = {update: handled for update in updates if (handled := self._attempt(update))}
        saves = {handled.saved: update for update, handled in outcomes.items() if handled.saved}
        with contained(self._say, self._log):
            for confirmation in confirmations(self.home, list(saves)):
                update = saves[confirmation.saved]
                if confirmation.may_wait:
                    remainder = partial(self._conclude, update, confirmation)
                    outcomes[update] = replace(outcomes[update], remainder=remainder)
                else:
                    with contained(self._say, self._log):
                        confirmation.post()
        for update, handled in outcomes.items():
            with contained(self._say, self._log):
                if not (handled.photo or handled.remainder):  # which are left to the bridge
                    Inbox(self.home).finish(update)
        return outcomes

    def tick(self) -> None:
        """What the clock asks for. It runs at the start and every `TICK_S`, beside the answers."""
        for chore in (partial(finish_erasures, self.home), self._switchboard.tidy):
            with contained(self._say, self._log):
                chore()
        for job in (self._agenda.tick, partial(post_owed_cards, self.home)):
            with contained(self._say, self._log):
                for refusal in job():
                    self._log(described(self._say, refusal))
        with contained(self._say, self._log):
            Selector.of(self.home).warm_up()

    def _conclude(self, update: Incoming, confirmation: Confirmation) -> None:
        with contained(self._say, self._log):
            confirmation.post()
        with contained(self._say, self._log):
            # Not after an erasure, since the emptied file would name their chat.
            if confirmation.saved.ledgers.folder.is_dir():
                Inbox(self.home).finish(update)

    def _attempt(self, update: Incoming) -> Handled | None:
        """A lock, a disk or a ledger may be mended. Anything else would only hold up the chat."""
        try:
            return self._route(update)
        except Exception as error:
            self._log(described(self._say, error))
            is_passing = isinstance(error, Refusal) and error.code in _MENDABLE
            return None if is_passing or isinstance(error, OSError) else Handled()

    def _route(self, update: Incoming) -> Handled:
        if update.place == read_practice(self.home).review_topic:
            return answering.answer(self.home, update)
        return self._switchboard.answer(update)
