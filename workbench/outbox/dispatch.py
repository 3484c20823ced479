"""The bridge's side of the outbox.

Every method gives its locks back before it returns, so none is held while Telegram is called.
"""

import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Final

from pipelines.history.deliveries import Delivery
from pipelines.history.revisions import Tracked, fold_revisions
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.adaptive import SendDeferred, SendReserved, SendUnconfirmed, Sent, WeekChart
from pipelines.records.authority import Destination
from pipelines.records.practice import Bot
from workbench.case import Case, Erased, LockedCase, locked_case
from workbench.outbox import bell
from workbench.outbox.requests import body_digest, cancellation, is_waiting

BRIDGE: Final = "bridge"

# Given the live case, the reason for which a revision may no longer be sent, or None.
Recheck = Callable[[Case, Tracked], str | None]


@dataclass(frozen=True)
class Request:
    ledgers: Ledgers
    revision: str
    destination: Destination
    chart: WeekChart | None  # to be drawn before the reservation, and sent above the text


@dataclass(frozen=True)
class Reserved:
    """Leave to make one call, with exactly this text."""

    ledgers: Ledgers
    reservation: SendReserved
    text: str


@dataclass(frozen=True)
class Outbox:
    home: Home
    recheck: Recheck

    def recover(self) -> list[str]:
        """For a bridge that has just started: whatever the last one left reserved is unknown.

        Returns those revisions.
        """
        interrupted = []
        for ledgers in self.home.customers():
            with suppress(LedgerDamaged, Erased):
                interrupted += self._recover(ledgers)
        return interrupted

    def paused_until(self) -> datetime | None:
        """The end of the last pause that Telegram asked for, which outlives a restart."""
        ends = []
        for ledgers in self.home.customers():
            with suppress(LedgerDamaged):
                deliveries = [each.delivery for each in _revisions(ledgers) if each.delivery]
                ends += [
                    each.last.recorded_at + timedelta(seconds=each.retry_after_s)
                    for each in deliveries
                    if each.retry_after_s
                ]
        return max(ends, default=None)

    def waiting(self) -> Iterator[Request]:
        """A damaged customer's requests stay where they are, and stop nobody else's."""
        for ledgers in bell.ringing(self.home):
            with suppress(LedgerDamaged):
                yield from self._waiting(ledgers)

    def delivery(self, request: Request) -> Delivery | None:
        return next(
            each.delivery for each in _revisions(request.ledgers) if each.id == request.revision
        )

    def defer(self, request: Request, cause: str) -> None:
        """A check before the send failed. The request waits on, unless it is void by now anyway."""
        with locked_case(self.home, request.ledgers, BRIDGE) as case:
            tracked = case.revision(request.revision)
            if (
                self._still_stands(case, tracked)
                and tracked.delivery
                and tracked.delivery.cause != cause
            ):
                case.record(SendDeferred(revision=tracked.id, cause=cause))

    def reserve(self, request: Request, bot: Bot) -> Reserved | None:
        """Durably claims the one send, or returns None if it may not be made."""
        with locked_case(self.home, request.ledgers, BRIDGE, with_practice=True) as case:
            tracked = case.revision(request.revision)
            text = tracked.content.message
            if (
                not self._still_stands(case, tracked)
                or text is None
                or bot != case.practice.tested_bot
            ):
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

    def _still_stands(self, case: LockedCase, tracked: Tracked) -> bool:
        """Whether the request waits and may still be sent. One that may not is cancelled."""
        if not is_waiting(tracked):
            return False
        if cause := self.recheck(case, tracked):
            case.record(*cancellation(tracked, cause))
        return cause is None

    def _waiting(self, ledgers: Ledgers) -> list[Request]:
        with self.home.lock(ledgers.id):
            requests = [
                Request(ledgers, each.id, each.delivery.destination, each.content.chart)
                for each in sorted(_revisions(ledgers), key=_is_closing_report, reverse=True)
                if is_waiting(each) and each.delivery and each.delivery.destination
            ]
            if not requests:
                bell.silence(self.home, ledgers)
        return requests

    def _recover(self, ledgers: Ledgers) -> list[str]:
        deliveries = [each.delivery for each in _revisions(ledgers) if each.delivery]
        left = [
            each.reservation for each in deliveries if each.state == "reserved" and each.reservation
        ]
        if left or any(each.state == "waiting" for each in deliveries):
            with locked_case(self.home, ledgers, BRIDGE) as case:
                bell.ring(self.home, ledgers)
                unsettled = [each for each in left if _is_reserved(case.revision(each.revision))]
                case.record(*(_unconfirmed(each, "interrupted") for each in unsettled))
        return [each.revision for each in left]


def _revisions(ledgers: Ledgers) -> list[Tracked]:
    return list(fold_revisions(ledgers.adaptive.rows()))


def _is_reserved(tracked: Tracked) -> bool:
    return tracked.delivery is not None and tracked.delivery.state == "reserved"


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
