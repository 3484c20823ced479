"""Marks days that are not ordinary, and confirms values that only look wrong."""

from datetime import date, timedelta
from typing import Final

from pipelines.ledger.home import Home, Ledgers
from pipelines.records.findings import Refusal
from pipelines.records.observations import Marked
from pipelines.records.units import EARLIEST_DAY
from workbench.case import locked_case

LONGEST: Final = timedelta(days=366)  # for a run of days, and for how far ahead it may be set


def mark_days(home: Home, ledgers: Ledgers, marked: Marked, by: str) -> bool:
    """Returns whether it was recorded: the same word twice running is a repeat."""
    _require_in_range(marked, home.today())
    with locked_case(home, ledgers, by) as case:
        overlapping = [
            each for each in case.customer.diary.marks if _bear_on_each_other(each, marked)
        ]
        if overlapping[-1:] == [marked] or (marked.removed and not overlapping):
            return False
        case.observe(marked)
    return True


def _require_in_range(marked: Marked, today: date) -> None:
    latest = today + LONGEST
    if not EARLIEST_DAY <= marked.day <= latest:
        raise Refusal("day_out_of_range", field="FROM", first=EARLIEST_DAY, last=latest)
    if not marked.day <= marked.last_day <= marked.day + LONGEST:
        raise Refusal("day_out_of_range", field="TO", first=marked.day, last=marked.day + LONGEST)


def _bear_on_each_other(one: Marked, other: Marked) -> bool:
    are_related = one.mark == other.mark or {one.mark, other.mark} == {"complete", "incomplete"}
    return are_related and one.day <= other.last_day and other.day <= one.last_day
