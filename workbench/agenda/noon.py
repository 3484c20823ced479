"""The daily `run`, at noon in Seoul, when yesterday's intake is in."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, time
from typing import Final

from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from pipelines.records.units import KST, kst_day
from workbench.background import in_background
from workbench.outbox.shelf import Shelf
from workbench.outbox.status import bridge_is_running
from workbench.review import proposals

BY: Final = "agenda"
NOON: Final = time(12)
LOOK_EVERY_S: Final = 30
_BATCH: Final = 25  # customers in memory at once, and the most that a prompt waits behind
_FILE: Final = "noon.json"


class _Noon(Value):
    done_through: datetime


def run_if_due(home: Home, between_batches: Callable[[], None] = lambda: None) -> bool:
    """Returns whether it ran. A noon that was missed is made up only on its own day.

    A home's first run is at the first noon after this is first called, so that merely starting
    coachbench on a home records nothing.
    """
    shelf, now = Shelf(home), home.clock()
    last = shelf.read(_FILE, _Noon)
    is_due = (
        last is not None and last.done_through < datetime.combine(kst_day(now), NOON, KST) <= now
    )
    if is_due and "candidates" in read_practice(home).features:
        everyone = home.customers()
        for first in range(0, len(everyone), _BATCH):
            proposals.run(home, BY, everyone=everyone[first : first + _BATCH], with_reports=True)
            between_batches()
    if is_due or last is None:
        # Afterwards, since a run that was cut short can be repeated and adds nothing twice.
        with home.lock(BY):
            shelf.write(_FILE, _Noon(done_through=now))
    return is_due


@contextmanager
def standing_in_for_the_bridge(home: Home, every_s: float = LOOK_EVERY_S) -> Iterator[None]:
    """Makes the daily run while the block lasts, whenever no bridge is there to."""

    def keep(stopping: threading.Event) -> None:
        while not stopping.is_set():
            try:
                if not bridge_is_running(home):
                    run_if_due(home)
            except Exception as error:  # the next look may succeed, and its text could hold a value
                cause = error.code if isinstance(error, Refusal) else type(error).__name__
                logging.getLogger(__name__).error("The daily run failed: %s", cause)
            stopping.wait(every_s)

    with in_background(keep, "agenda"):
        yield
