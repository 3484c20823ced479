"""Where one revision's delivery stands. Once it is reserved, it never waits again."""

from dataclasses import dataclass, replace
from typing import Literal

from pipelines.ledger.rows import Envelope
from pipelines.records import adaptive as events
from pipelines.records.adaptive import DeliveryEvent, SendReserved
from pipelines.records.authority import Destination

DeliveryState = Literal["waiting", "cancelled", "reserved", "delivered", "unknown"]


@dataclass(frozen=True)
class Delivery:
    state: DeliveryState
    last: Envelope  # of the row that left it so
    destination: Destination | None = None
    cause: str | None = None
    reservation: SendReserved | None = None
    retry_after_s: int | None = None
    message_id: int | None = None
    recalled_id: int | None = None  # the message's, by a receipt that a restore set aside
    channel: str | None = None  # of a hand-over
    is_abandoned: bool = False

    @property
    def may_have_arrived(self) -> bool:
        return self.state in ("reserved", "delivered", "unknown")


def advance(before: Delivery | None, envelope: Envelope, event: DeliveryEvent) -> Delivery:
    delivery = replace(before, last=envelope) if before else Delivery("waiting", envelope)
    match event:
        case events.SendRequested(destination=destination):
            return Delivery("waiting", envelope, destination)
        case events.HandedOver(channel=channel):
            return Delivery("delivered", envelope, channel=channel)
        case events.SendDeferred(cause=cause):
            return replace(delivery, cause=cause)
        case events.SendCancelled(cause=cause):
            return replace(delivery, state="cancelled", cause=cause)
        case events.SendReserved():
            return replace(delivery, state="reserved", cause=None, reservation=event)
        case events.Sent() | events.SendReconciled():
            return replace(delivery, state="delivered", cause=None, message_id=event.message_id)
        case events.SendUnconfirmed(cause=cause, retry_after_s=retry_after_s):
            return replace(delivery, state="unknown", cause=cause, retry_after_s=retry_after_s)
        case events.SendDoubted(destination=destination, message_id=recalled_id):
            return replace(
                delivery,
                state="unknown",
                cause="restored",
                destination=destination,
                recalled_id=recalled_id,
            )
        case events.SendAbandoned():
            return replace(delivery, state="unknown", is_abandoned=True)
