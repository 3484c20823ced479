"""Tells an open page when somebody whose data it holds has withdrawn their consent."""

from collections.abc import Iterable
from contextlib import suppress

from pipelines.history.authority import authority_unless_damaged
from pipelines.ledger.home import Ledgers


class ConsentWatch:
    """It reads only a ledger that has grown, so that a page may ask at every poll."""

    def __init__(self) -> None:
        self._sizes: dict[Ledgers, int | None] = {}

    def watch(self, everyone: Iterable[Ledgers]) -> None:
        """Call it before reading their data, or a withdrawal could fall between the two."""
        for ledgers in everyone:
            self._sizes.setdefault(ledgers, _size(ledgers))

    def forget(self) -> None:
        """For a page that no longer holds anybody's data."""
        self._sizes = {}

    def has_seen_a_withdrawal(self) -> bool:
        before, self._sizes = self._sizes, {each: _size(each) for each in self._sizes}
        return any(
            size != before[each] and not _consents(each) for each, size in self._sizes.items()
        )


def _size(ledgers: Ledgers) -> int | None:
    with suppress(OSError):
        return ledgers.authority.path.stat().st_size
    return None


def _consents(ledgers: Ledgers) -> bool:
    authority = authority_unless_damaged(ledgers)
    return authority is not None and "health_data" in authority.consents
