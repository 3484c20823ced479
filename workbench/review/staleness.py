"""Whether a revision still rests on what it was made from."""

from collections.abc import Iterator
from datetime import date
from typing import Final

import polars as pl

from pipelines.days.fold import days_of
from pipelines.history.customer import Customer
from pipelines.history.revisions import Tracked
from pipelines.records import adaptive as events
from pipelines.records.adaptive import Revision
from pipelines.records.observations import INTAKE_FIELDS, Marked, ObservationEvent, Observed
from workbench.case import Case
from workbench.prose.quantities import read_quantities
from workbench.review.week_judgment import still_holds

_FRESH_DAYS: Final = 3

# A revision uses its own morning's weight, and everything else only up to the day before.
_MORNING_VALUES: Final = ("weight_g",)
_EARLIER_VALUES: Final = (
    *INTAKE_FIELDS,
    "sleep_min",
    "sleep_quality",
    "condition",
    "bristol_type",
    "bloated",
    "trained",
    "session",
)
_MORNING_MARKS: Final = ("period", "weight_confirmed")
_EARLIER_MARKS: Final = ("away", "ill", "complete", "incomplete", "intake_confirmed")


def stale_causes(case: Case, tracked: Tracked) -> Iterator[str]:
    """Why the revision may no longer be approved or sent, the cheapest to find first."""
    yield from moved_pins(case, tracked)
    revision = tracked.content
    if _was_corrected(
        case.customer, revision.pins.observations, revision.candidate.as_of, with_marks=True
    ):
        yield "corrected"
    if revision.report and not still_holds(case, revision.report):
        yield "judgment"


def moved_pins(case: Case, tracked: Tracked) -> Iterator[str]:
    """Those of the causes that can be found without folding days, which is too slow for a queue."""
    revision, authority = tracked.content, case.customer.authority
    pins, as_of = revision.pins, revision.candidate.as_of
    if pins.epoch != case.practice.epoch:
        yield "epoch"
    if pins.policy != case.practice.policy_digest:
        yield "policy"
    if _catalog_has_moved(case, revision):
        yield "catalog"
    if pins.destination != authority.destination:
        yield "destination"
    elif pins.authority != authority.rows:
        yield "authority"
    if _targets_have_moved(case, tracked):
        yield "targets"
    elif _was_told_since(case, tracked):
        yield "told"
    has_ended = case.today > (revision.choices.until or date.max)
    if has_ended or (case.today - as_of).days >= _FRESH_DAYS:
        yield "age"


def is_stale(case: Case, tracked: Tracked) -> bool:
    return any(stale_causes(case, tracked))


def has_unseen_correction(case: Case, tracked: Tracked) -> bool:
    """Whether a value that this plan used has been corrected since anyone last looked."""
    revision = tracked.content
    noted = [step.event for step in tracked.steps if isinstance(step.event, events.CorrectionNoted)]
    since = [revision.pins.observations, *(each.observations for each in noted[-1:])]
    return all(_was_corrected(case.customer, rows, revision.candidate.as_of) for rows in since)


def newer_observations(customer: Customer, tracked: Tracked) -> int:
    return customer.diary.rows - tracked.content.pins.observations


def _was_corrected(customer: Customer, rows: int, as_of: date, *, with_marks: bool = False) -> bool:
    """Whether a value that was known at `rows`, and used on `as_of`, is another one now.

    It compares folded days, so it also notices a later record that displaces an earlier one. A
    value that only fills a blank is a newer observation and no correction.
    """
    if not any(_reaches_back(row.event, as_of) for row in customer.observations(after=rows)):
        return False
    days = days_of([customer.diary_at(rows), customer.diary], through=as_of)
    both = days.filter(customer=0).join(
        days.filter(customer=1), on="day", how="left", suffix="_now"
    )

    def changed(names: tuple[str, ...]) -> pl.Expr:
        return pl.any_horizontal(
            pl.col(name).is_not_null() & pl.col(name).ne_missing(pl.col(f"{name}_now"))
            for name in names
        )

    morning = _MORNING_VALUES + (_MORNING_MARKS if with_marks else ())
    earlier = _EARLIER_VALUES + (_EARLIER_MARKS if with_marks else ())
    return not both.filter(
        changed(morning) | (changed(earlier) & (pl.col("day") < as_of))
    ).is_empty()


def _reaches_back(event: ObservationEvent, as_of: date) -> bool:
    """False for the ordinary case, a record of a later day, which spares folding anything."""
    return event.day <= as_of if isinstance(event, Observed | Marked) else True


def _targets_have_moved(case: Case, tracked: Tracked) -> bool:
    timeline = case.customer.timeline
    if tracked.content.report and not any(read_quantities(tracked.content.choices.prose)):
        return False  # it states no targets, and goes out beside the plan that moves them
    if tracked.state == "activated":  # its own activation is no change, but the next one is
        overlay = timeline.overlay_on(case.plan_day)
        return overlay is None or overlay.plan is not tracked
    return tracked.content.pins.replaces != timeline.average_on(case.plan_day)


def _was_told_since(case: Case, tracked: Tracked) -> bool:
    """Whether another message has reached the customer with the news that this one brings."""
    if tracked.may_have_arrived:
        return False
    revision, customer = tracked.content, case.customer
    if revision.targets and revision.changed_from != customer.believed(case.today):
        return True
    return any(each.is_delivered for each in customer.revisions.earlier_issues(tracked))


def _catalog_has_moved(case: Case, revision: Revision) -> bool:
    """Also when the first catalog has come, for a plan that lacked only that."""
    plan = revision.meal_plan
    if revision.targets is None or case.customer.authority.meal_constraints is None:
        return False
    if plan and plan.choices.left_out:
        return False
    return (plan.catalog if plan else None) != case.practice.catalog_digest
