"""The lock that a bridge holds for life: it keeps out a second, and shows that one is running."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Final

from pipelines.ledger.home import Home
from pipelines.ledger.locks import Busy
from pipelines.records.findings import Refusal

_BRIDGE: Final = "bridge"


@contextmanager
def sole_bridge(home: Home) -> Iterator[None]:
    """Holds the lock, or refuses if another bridge does."""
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
