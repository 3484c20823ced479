"""Whether the bridge is alive, and so whether a reservation is in flight or was left behind."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from typing import Final, Literal

from pipelines.history.deliveries import Delivery
from pipelines.ledger.home import Home
from pipelines.ledger.locks import Busy
from pipelines.records.findings import Refusal

Status = Literal["waiting", "sending", "cancelled", "delivered", "unknown"]

_BRIDGE: Final = "bridge"
_LONGEST_FLIGHT: Final = timedelta(minutes=2)  # past any timeout that the settings allow


@contextmanager
def sole_bridge(home: Home) -> Iterator[None]:
    """The lock that a bridge holds for life."""
    with ExitStack() as stack:
        try:
            # A moment's patience, since `bridge_is_running` takes the lock to look.
            stack.enter_context(home.lock(_BRIDGE, patience_s=1))
        except Busy:
            raise Refusal("bridge_already_running") from None
        yield


def bridge_is_running(home: Home) -> bool:
    try:
        with home.lock(_BRIDGE, patience_s=0.05):
            return False
    except Busy:
        return True


def status_of(home: Home, delivery: Delivery | None) -> Status | None:
    """A reservation with no outcome is unknown, unless a living bridge has only just made it."""
    if delivery is None:
        return None
    if delivery.state != "reserved":
        return delivery.state
    is_recent = home.clock() - delivery.last.recorded_at < _LONGEST_FLIGHT
    return "sending" if is_recent and bridge_is_running(home) else "unknown"
