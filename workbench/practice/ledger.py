"""The practice's stream, read and written under its lock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pipelines.history.practice import Practice, read_practice
from pipelines.ledger.home import PRACTICE, Home
from pipelines.ledger.rows import Entry
from pipelines.records.findings import Refusal
from pipelines.records.practice import PracticeEvent


@contextmanager
def locked_practice(
    home: Home, by: str
) -> Iterator[tuple[Practice, Callable[[PracticeEvent], None]]]:
    """The practice as it is now, and a function that records one change to it."""
    with home.lock(PRACTICE) as held:
        practice = read_practice(home)
        home.practice.settle(held, home.clock())

        def record(event: PracticeEvent) -> None:
            entry = Entry(event, key=f"row {practice.rows + 1}")
            home.practice.append(held, [entry], by=by, now=home.clock())

        yield practice, record


def require_latest(started_from: str | int | None, in_force: str | int) -> None:
    """Refuses a new version that would overwrite one which its author never saw.

    A caller who did not start from any version, such as one with a whole file, gives None.
    """
    if started_from not in (None, in_force):
        raise Refusal("changed_meanwhile")
