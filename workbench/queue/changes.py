"""Tells whose place on the queue may have changed, without reading anybody's ledgers."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Final

from pipelines.ledger.home import Home, Ledgers
from workbench.shelf import Shelf

IN_TURN: Final = 200


@dataclass
class Changes:
    """Every write replaces a file, and so shows in its folder's time.

    What does not show there, such as a silence that the clock makes overdue, is found by taking a
    few of the others in turn.
    """

    home: Home
    _common: tuple[date, int] | None = None  # the day and the practice's rows, which touch everyone
    _stamps: dict[Ledgers, tuple[int, int]] = field(default_factory=dict)
    _turn: int = 0

    def since_last_asked(self, everyone: list[Ledgers]) -> list[Ledgers]:
        """Ask before reading them, or a write could fall between the two. It names leavers too."""
        common = self.home.today(), self.home.practice.chain().head.rows
        stamps = {each: self._stamp(each) for each in everyone}
        known = self._stamps if common == self._common else {}
        in_turn = set(self._next_in_turn(everyone))
        changed = [each for each in everyone if stamps[each] != known.get(each) or each in in_turn]
        gone = [each for each in self._stamps if each not in stamps]
        self._common, self._stamps = common, stamps
        return changed + gone

    def _next_in_turn(self, everyone: list[Ledgers]) -> list[Ledgers]:
        first = self._turn % max(len(everyone), 1)
        self._turn = first + IN_TURN
        return (everyone[first:] + everyone[:first])[:IN_TURN]

    def _stamp(self, ledgers: Ledgers) -> tuple[int, int]:
        return _written_at(ledgers.folder), _written_at(Shelf(self.home, ledgers).folder)


def _written_at(folder: Path) -> int:
    with suppress(OSError):
        return folder.stat().st_mtime_ns
    return 0
