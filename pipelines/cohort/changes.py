"""What each past change of energy achieved: its predicted rate beside the observed one."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import takewhile
from typing import Final

import polars as pl

from pipelines.candidates.gates import ADHERENCE_BP
from pipelines.cohort.database import run_stage
from pipelines.cohort.rows import ChangeRow
from pipelines.contracts import checked, contract_of
from pipelines.frames import frame_of
from pipelines.history.customer import Customer
from pipelines.history.timeline import Overlay
from pipelines.records.candidate import Snapshot
from pipelines.records.event import Value
from pipelines.records.units import BP_PER_WHOLE
from pipelines.trends.offset import eaten_kcal
from pipelines.trends.projection import expected_change_g

TRIAL_DAYS: Final = 14
MIN_DAYS_KNOWN: Final = 8  # of the fourteen, both of weigh-ins and of food logs


class _Trial(Value):
    place: int  # of the customer, in the batch
    customer: str
    revision: str
    changed_on: date
    days_in_force: int
    before_kcal: int
    after_kcal: int
    unchanged_rate_bp: int | None
    predicted_rate_bp: int | None


_CHANGES: Final = contract_of(
    ChangeRow,
    unique=["revision"],
    rules={
        "energy_changed": pl.col("before_kcal") != pl.col("after_kcal"),
        "a_fortnight_has_14_days": pl.max_horizontal("weigh_ins", "nutrition_days") <= TRIAL_DAYS,
        "an_effect_was_observed": ~pl.col("outcome").is_in(["worked", "no_effect"])
        | pl.col("observed_rate_bp").is_not_null(),
    },
)


def changes_of(customers: Sequence[Customer], days: pl.DataFrame, as_of: date) -> pl.DataFrame:
    """The fields of `ChangeRow`, oldest first for each customer, from the batch's trend days."""
    trials = frame_of(
        _Trial,
        (trial for place, each in enumerate(customers) for trial in _trials(place, each, as_of)),
    )
    if trials.is_empty():
        return frame_of(ChangeRow, [])
    needed = days.select("customer", "day", "is_weighed", "intake_kcal", "trend_weight_g")
    changes = run_stage(
        "changes",
        {"trials": trials, "days": needed},
        as_of=as_of,
        trial_days=TRIAL_DAYS,
        min_days_known=MIN_DAYS_KNOWN,
        adherence_bp=ADHERENCE_BP,
    )
    return checked(_CHANGES, changes)


def _trials(place: int, customer: Customer, as_of: date) -> Iterator[_Trial]:
    for overlay in customer.timeline.overlays:
        before, after = overlay.plan.content.pins.replaces, overlay.targets
        if before is None or before.energy_kcal == after.energy_kcal or overlay.first_day > as_of:
            continue
        snapshot = overlay.plan.content.candidate.snapshot
        if days_in_force := _days_in_force(customer, overlay):
            yield _Trial(
                place=place,
                customer=customer.key,
                revision=overlay.plan.id,
                changed_on=overlay.first_day,
                days_in_force=days_in_force,
                before_kcal=before.energy_kcal,
                after_kcal=after.energy_kcal,
                unchanged_rate_bp=_predicted_bp(snapshot, before.energy_kcal, before.energy_kcal),
                predicted_rate_bp=_predicted_bp(snapshot, before.energy_kcal, after.energy_kcal),
            )


def _days_in_force(customer: Customer, overlay: Overlay) -> int:
    """A later plan that keeps the energy carries the trial on."""

    def holds(offset: int) -> bool:
        average = customer.timeline.average_on(overlay.first_day + timedelta(days=offset))
        return average is not None and average.energy_kcal == overlay.targets.energy_kcal

    return len(list(takewhile(holds, range(TRIAL_DAYS))))


def _predicted_bp(snapshot: Snapshot | None, before_kcal: int, after_kcal: int) -> int | None:
    """From the estimate that the plan was made on, so that hindsight never improves it."""
    if not (snapshot and snapshot.expenditure_kcal and snapshot.trend_weight_g):
        return None
    balance_kcal = eaten_kcal(after_kcal, snapshot.offset_bp) - snapshot.expenditure_kcal
    change_g = expected_change_g(balance_kcal, after_kcal - before_kcal, TRIAL_DAYS)
    return round(BP_PER_WHOLE * change_g * 7 / TRIAL_DAYS / snapshot.trend_weight_g)
