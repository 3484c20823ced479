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
from workbench.bridge_lock import bridge_is_running
from workbench.review.actions import opinions
from workbench.review.explanations import Explainer
from workbench.review.run import proposals
from workbench.shelf import Shelf

BY: Final = "agenda"
NOON: Final = time(12)
LOOK_EVERY_S: Final = 30
_BATCH: Final = 25  # customers in memory at once, and the most that a prompt waits behind
_MODEL_TIME_S: Final = 30  # at one go, since cards wait meanwhile
_FILE: Final = "noon.json"


class _Noon(Value):
    done_through: datetime


def run_if_due(home: Home, between_batches: Callable[[], None] = lambda: None) -> bool:
    """Returns whether it was due. A noon that was missed is made up only on its own day.

    A home's first run is at the first noon after this is first called, so that merely starting
    coachbench on a home records nothing.
    """
    shelf, now = Shelf(home), home.clock()
    last = shelf.read(_FILE, _Noon)
    if last is None:
        _note_done(shelf, now)
        return False
    if not last.done_through < datetime.combine(kst_day(now), NOON, KST) <= now:
        return False
    if "candidates" not in read_practice(home).features or _run(home, between_batches):
        # Afterwards, since a run that was cut short can be repeated and adds nothing twice.
        _note_done(shelf, now)
    return True


def _note_done(shelf: Shelf, through: datetime) -> None:
    with shelf.home.lock(BY):
        shelf.write(_FILE, _Noon(done_through=through))


def _run(home: Home, between_batches: Callable[[], object]) -> bool:
    """Returns whether it finished. Plans that would wait long for the explainer are put off."""
    everyone, explainer = home.customers(), Explainer(home, batch_s=_MODEL_TIME_S)
    put_off = []
    for first in range(0, len(everyone), _BATCH):
        batch = everyone[first : first + _BATCH]
        run = proposals.run(home, BY, everyone=batch, with_reports=True, explainer=explainer)
        put_off += run.put_off
        between_batches()
    return not put_off


@contextmanager
def standing_in_for_the_bridge(home: Home, every_s: float = LOOK_EVERY_S) -> Iterator[None]:
    """Makes the daily run, and has second opinions given, whenever no bridge is there to."""

    def stand_in(stopping: threading.Event) -> None:
        while not stopping.is_set():
            try:
                if not bridge_is_running(home):
                    run_if_due(home)
                    opinions.answer_waiting(home)
            except Exception as error:  # the next look may succeed
                # Never the error's own text, which could hold a health value.
                cause = error.code if isinstance(error, Refusal) else type(error).__name__
                logging.getLogger(__name__).error("The daily run failed: %s", cause)
            stopping.wait(every_s)

    with in_background(stand_in, "agenda"):
        yield
