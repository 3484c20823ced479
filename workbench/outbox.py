"""The bridge's side of a delivery: at most one send call for each revision.

The bridge takes what is `waiting`, has it checked once more by `reserve`, calls Telegram, and
records a receipt or that the outcome is unknown. Every method gives its locks back before it
returns, so none is held while Telegram is called.
"""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Final

from pipelines.history.deliveries import Delivery
from pipelines.history.revisions import Revisions, Tracked, fold_revisions
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.adaptive import SendDeferred, SendReserved, SendUnconfirmed, Sent, WeekChart
from pipelines.records.authority import Destination
from pipelines.records.practice import Bot
from workbench.bells import REQUESTS
from workbench.case import Case, Erased, LockedCase, locked_case
from workbench.review.blocking import blocking_causes, telegram_causes
from workbench.review.delivery import body_digest, cancellation, is_waiting

BRIDGE: Final = "bridge"  # the author of the rows that are recorded here


@dataclass(frozen=True)
class Request:
    ledgers: Ledgers
    revision: str
    destination: Destination
    chart: WeekChart | None  # to be drawn before the reservation, and sent above the text


@dataclass(frozen=True)
class Reserved:
    """Permission to make one call, with exactly this text."""

    ledgers: Ledgers
    reservation: SendReserved
    text: str


@dataclass(frozen=True)
class Recovered:
    interrupted: list[str]  # the ids of revisions
    paused_until: datetime | None  # a pause that Telegram asked for outlives a restart


@dataclass(frozen=True)
class Outbox:
    home: Home

    def waiting(self) -> Iterator[Request]:
        """A damaged customer's requests stay where they are, and stop nobody else's."""
        for ledgers in REQUESTS.customers(self.home):
            with suppress(LedgerDamaged):
                yield from self._waiting(ledgers)

    def defer(self, request: Request, cause: str) -> None:
        """A check before the send failed. The request waits on, unless it is void by now anyway."""
        with locked_case(self.home, request.ledgers, BRIDGE) as case:
            tracked = case.revision(request.revision)
            is_news = tracked.delivery is not None and tracked.delivery.cause != cause
            if _recheck(case, tracked) and is_news:
                case.record(SendDeferred(revision=tracked.id, cause=cause))

    def reserve(self, request: Request, bot: Bot) -> Reserved | None:
        """Durably claims the one send, or returns None if it may not be made."""
        with locked_case(self.home, request.ledgers, BRIDGE, with_practice=True) as case:
            tracked = case.revision(request.revision)
            text = tracked.content.message
            if not _recheck(case, tracked) or text is None or bot != case.practice.tested_bot:
                return None
            reservation = SendReserved(
                revision=tracked.id,
                attempt=secrets.token_hex(4),
                destination=request.destination,
                body_digest=body_digest(text),
                bot=bot,
            )
            case.record(reservation)
        return Reserved(request.ledgers, reservation, text)

    def record_receipt(self, reserved: Reserved, message_id: int) -> None:
        reservation = reserved.reservation
        receipt = Sent(
            revision=reservation.revision,
            attempt=reservation.attempt,
            destination=reservation.destination,
            body_digest=reservation.body_digest,
            message_id=message_id,
        )
        with locked_case(self.home, reserved.ledgers, BRIDGE) as case:
            if not case.revision(receipt.revision).is_delivered:
                case.record(receipt)

    def record_unknown(
        self, reserved: Reserved, cause: str, retry_after_s: int | None = None
    ) -> None:
        """Never takes back a receipt: that would invite a reissue of a message that arrived."""
        with locked_case(self.home, reserved.ledgers, BRIDGE) as case:
            tracked = case.revision(reserved.reservation.revision)
            if not (tracked.is_delivered or tracked.last(SendUnconfirmed)):
                case.record(_unconfirmed(reserved.reservation, cause, retry_after_s))

    def delivery(self, request: Request) -> Delivery | None:
        """Where the request stands now."""
        return _revisions(request.ledgers).by_id[request.revision].delivery

    def recover(self) -> Recovered:
        """For a bridge that has just started: whatever the last one left reserved is unknown."""
        interrupted: list[str] = []
        pauses: list[datetime] = []
        for ledgers in self.home.customers():
            with suppress(LedgerDamaged, Erased):
                revisions = _revisions(ledgers)
                pauses += _ends_of_pauses(revisions)
                if _without_outcome(revisions) or any(map(is_waiting, revisions)):
                    interrupted += self._recover(ledgers)
        return Recovered(interrupted, max(pauses, default=None))

    def _waiting(self, ledgers: Ledgers) -> list[Request]:
        with self.home.lock(ledgers.id):
            requests = [
                Request(ledgers, each.id, each.delivery.destination, each.content.chart)
                for each in sorted(_revisions(ledgers), key=_is_closing_report, reverse=True)
                if is_waiting(each) and each.delivery and each.delivery.destination
            ]
            if not requests:
                REQUESTS.silence(self.home, ledgers.id)
        return requests

    def _recover(self, ledgers: Ledgers) -> list[str]:
        with locked_case(self.home, ledgers, BRIDGE) as case:
            REQUESTS.ring(self.home, ledgers.id)  # a bell is only a hint, and may have been lost
            interrupted = _without_outcome(case.customer.revisions)
            case.record(*(_unconfirmed(each, "interrupted") for each in interrupted))
        return [each.revision for each in interrupted]


def _recheck(case: LockedCase, tracked: Tracked) -> bool:
    """Whether the request waits and may still be sent. One that may not is cancelled."""
    if not is_waiting(tracked):
        return False
    if cause := _cause_to_cancel(case, tracked):
        case.record(*cancellation(tracked, cause))
    return cause is None


def _cause_to_cancel(case: Case, tracked: Tracked) -> str | None:
    if tracked.state not in ("approved", "activated"):
        return tracked.state
    if "delivery" not in case.practice.features:
        return "delivery_disabled"
    return next(telegram_causes(case), None) or next(blocking_causes(case, tracked), None)


def _revisions(ledgers: Ledgers) -> Revisions:
    """Reads one stream, where a whole case would read three."""
    return fold_revisions(ledgers.adaptive.rows())


def _without_outcome(revisions: Revisions) -> list[SendReserved]:
    return [
        each.delivery.reservation
        for each in revisions
        if each.delivery and each.delivery.state == "reserved" and each.delivery.reservation
    ]


def _ends_of_pauses(revisions: Revisions) -> list[datetime]:
    return [
        each.delivery.last.recorded_at + timedelta(seconds=each.delivery.retry_after_s)
        for each in revisions
        if each.delivery and each.delivery.retry_after_s
    ]


def _unconfirmed(
    reservation: SendReserved, cause: str, retry_after_s: int | None = None
) -> SendUnconfirmed:
    return SendUnconfirmed(
        revision=reservation.revision,
        attempt=reservation.attempt,
        cause=cause,
        retry_after_s=retry_after_s,
    )


def _is_closing_report(tracked: Tracked) -> bool:
    """It goes first, so that the old programme ends before a renewal's plan begins the next."""
    return tracked.content.report is not None and tracked.content.report.is_final
