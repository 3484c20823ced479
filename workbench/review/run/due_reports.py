"""The week's report that a customer is owed: when one is due, is made again, or lapses."""

from datetime import date, timedelta
from typing import Final

from pipelines.history.revisions import Tracked
from pipelines.records.adaptive import Revision, RevisionLapsed
from pipelines.records.units import ONE_DAY
from workbench.case import Case, LockedCase
from workbench.review.blocking import blocking_reasons
from workbench.review.compiler.orders import Order
from workbench.review.compiler.reports import recorded_days, report
from workbench.review.compiler.successors import refreshed
from workbench.review.delivery import cancellation
from workbench.review.staleness import is_stale
from workbench.review.transitions import committed, propose
from workbench.review.week_judgment import WEEK, closing_program

# Or moving the review weekday would bring a second report on the heels of the first.
_LEAST_APART: Final = timedelta(days=4)


def is_owed(case: Case) -> bool:
    return is_due(case) or _stale_report(case) is not None


def record_owed(case: LockedCase) -> Tracked | None:
    """Returns the new report, if there is one. A stale one is made again or else closed."""
    if is_due(case):
        return propose(case, report(case, Order("computed"))).tracked
    if (stale := _stale_report(case)) is None:
        return None
    if _is_worth_making_again(case):
        revision = refreshed(case, stale)
        return propose(case, revision).tracked if revision else None
    committed(case, stale.id, *cancellation(stale, "closed"), RevisionLapsed(revision=stale.id))
    return None


def is_due(case: Case) -> bool:
    """Once for each review week that had any records, and once more when the programme ends."""
    current, due_on = case.customer.revisions.open("report"), _due_on(case)
    if due_on is None or _was_made(case, due_on) or (current and current.state == "held"):
        return False
    return _has_records(case) and not blocking_reasons(case, "report", "computed")


def _stale_report(case: Case) -> Tracked | None:
    current = case.customer.revisions.open("report")
    return current if current and current.state != "held" and is_stale(case, current) else None


def _is_worth_making_again(case: Case) -> bool:
    """Whether the open report is still this week's, and there is still something to tell."""
    due_on = _due_on(case)
    return due_on is not None and _was_made(case, due_on) and _has_records(case)


def _due_on(case: Case) -> date | None:
    """The day on which this week's report fell due, if there is one."""
    authority, today = case.customer.authority, case.today
    if closing := closing_program(case):
        due_on = closing.agreed_through + ONE_DAY
        has_run_a_week = closing.starts_on <= due_on - WEEK
        return due_on if has_run_a_week and today < due_on + WEEK else None
    due_on = authority.review_week_start(today)
    return due_on if authority.program_for(today).starts_on <= due_on - WEEK else None


def _was_made(case: Case, due_on: date) -> bool:
    """Whether some report already serves for the one that fell due on that day."""
    is_final = closing_program(case) is not None

    def serves(revision: Revision) -> bool:
        made_on = revision.candidate.as_of
        if is_final:
            return made_on >= due_on
        return made_on >= due_on or (revision.parent is None and made_on > due_on - _LEAST_APART)

    return any(serves(each.content) for each in case.customer.revisions.of_kind("report"))


def _has_records(case: Case) -> bool:
    snapshot = case.candidate.snapshot
    if snapshot is None or not case.shows_days:
        return False
    closing = closing_program(case)
    return (recorded_days(case, closing) if closing else snapshot.coverage_days) > 0
