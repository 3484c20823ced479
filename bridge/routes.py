"""Hands each update to the part of the workbench that answers it. It never calls Telegram."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Final

from bridge.log import Log
from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home
from pipelines.records.findings import Refusal
from workbench.chat.after_saving import Confirmation, confirmations
from workbench.chat.inbox import Inbox
from workbench.chat.incoming import Handled, Incoming
from workbench.chat.switchboard import Switchboard
from workbench.review_topic import answering

_WORTH_RETRYING: Final = ("busy", "write_failed", "ledger_damaged", "chat_file_damaged")


class Routes:
    def __init__(self, home: Home, log: Log) -> None:
        self.home, self._log = home, log
        self._switchboard = Switchboard(home)

    def answer(self, updates: Sequence[Incoming]) -> dict[Incoming, Handled]:
        """Answers at most one update for each chat. Those that it leaves out must be tried again.

        A crash has an update answered a second time, so all that it causes has a dedupe key.
        """
        outcomes = {update: handled for update in updates if (handled := self._attempt(update))}
        saves = {handled.saved: update for update, handled in outcomes.items() if handled.saved}
        with self._log.contained():
            for confirmation in confirmations(self.home, list(saves)):
                update = saves[confirmation.saved]
                if confirmation.may_wait:
                    remainder = partial(self._conclude, update, confirmation)
                    outcomes[update] = replace(outcomes[update], remainder=remainder)
                else:
                    with self._log.contained():
                        confirmation.post()
        for update, handled in outcomes.items():
            with self._log.contained():
                if not (handled.photo or handled.remainder):  # those are finished once that is done
                    Inbox(self.home).finish(update)
        return outcomes

    def _conclude(self, update: Incoming, confirmation: Confirmation) -> None:
        with self._log.contained():
            confirmation.post()
        with self._log.contained():
            # Not after an erasure, since the emptied file would name their chat.
            if confirmation.saved.ledgers.folder.is_dir():
                Inbox(self.home).finish(update)

    def _attempt(self, update: Incoming) -> Handled | None:
        """None if it should be tried again, as when a lock, a disk or a ledger failed.

        Any other error would come again and hold up the chat, so that update is dropped.
        """
        try:
            return self._route(update)
        except Exception as error:
            self._log.error(error)
            is_temporary = isinstance(error, Refusal) and error.code in _WORTH_RETRYING
            return None if is_temporary or isinstance(error, OSError) else Handled()

    def _route(self, update: Incoming) -> Handled:
        if update.place == read_practice(self.home).review_topic:
            return answering.answer(self.home, update)
        return self._switchboard.answer(update)
