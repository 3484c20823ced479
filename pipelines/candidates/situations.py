"""One flat row for each customer, of all that a decision needs besides their days."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Final

import polars as pl

from pipelines.candidates.policy import overridden
from pipelines.contracts import checked, contract_of
from pipelines.days.fold import KEYS
from pipelines.days.loads import with_loads
from pipelines.frames import frame_of
from pipelines.history.customer import Customer
from pipelines.history.practice import Practice
from pipelines.records.authority import Sex
from pipelines.records.event import Value
from pipelines.records.policy import Policy
from pipelines.records.targets import Macros

PLAN_DAYS: Final = 7


class SituationRow(Value):
    """What holds for a customer on the day. A gate that needs another fact gets it from here."""

    customer: int  # their place in the batch
    key: str
    as_of: date
    sex: Sex
    height_mm: int
    registered_weight_g: int
    has_conflict: bool
    is_paused: bool
    has_consent: bool
    open_flags: tuple[str, ...]
    needs_clearance: bool
    candidates_enabled: bool
    has_policy: bool
    starts_on: date
    ends_on: date
    program_day: int
    plan_day: date
    extended_through: date | None
    goal_low_bp: int | None
    goal_high_bp: int | None
    goal_weight_g: int | None
    next_change_on: date | None
    last_cut_on: date | None
    temporary_until: date | None
    next_step_on: date | None
    is_untold: bool


_ROWS: Final = contract_of(SituationRow, unique=["customer"])


def situations(
    customers: Sequence[Customer], practice: Practice, days: pl.DataFrame, as_of: date
) -> pl.DataFrame:
    """A row for each customer, in order.

    It holds the fields of `SituationRow` and of their `Policy`, their active targets with the
    prefix `active_`, the week's `loads`, and `schedule_ambiguous`.
    """
    policies = [_policy_of(customer, practice) for customer in customers]
    rows = (
        _row_of(place, customer, practice, policies[place], as_of)
        for place, customer in enumerate(customers)
    )
    situation = checked(_ROWS, frame_of(SituationRow, rows))
    active = frame_of(
        Macros, (each.timeline.average_on(each.plan_day(as_of)) for each in customers)
    )
    sessions = days.select(*KEYS, "session", "session_ambiguous")
    recent = sessions.filter(pl.col("day") >= as_of - timedelta(days=PLAN_DAYS))
    ambiguous = recent.group_by("customer").agg(
        schedule_ambiguous=pl.col("session_ambiguous").any()
    )
    return (
        situation.hstack(frame_of(Policy, policies))
        .hstack(active.select(pl.all().name.prefix("active_")))
        .join(_week_ahead(situation, recent, customers), on="customer", maintain_order="left")
        .join(ambiguous, on="customer", maintain_order="left")
    )


def _policy_of(customer: Customer, practice: Practice) -> Policy | None:
    return practice.policy and overridden(practice.policy, customer.authority.overrides)


def _row_of(
    place: int, customer: Customer, practice: Practice, policy: Policy | None, as_of: date
) -> SituationRow:
    authority, timeline = customer.authority, customer.timeline
    program, plan_day = authority.program_for(as_of), customer.plan_day(as_of)
    goal = program.goal
    last_change_on, last_cut_on = timeline.last_change_and_cut(as_of)
    cooldown = timedelta(days=policy.cooldown_days) if policy else None
    return SituationRow(
        customer=place,
        key=customer.key,
        as_of=as_of,
        sex=authority.profile.sex,
        height_mm=authority.profile.height_mm,
        registered_weight_g=authority.profile.weight_g,
        has_conflict=bool(customer.diary.conflicts),
        is_paused=authority.is_paused_on(as_of),
        has_consent="health_data" in authority.consents,
        open_flags=tuple(flag.event for flag in customer.open_flags(as_of)),
        needs_clearance=bool(authority.uncleared_concerns(as_of)),
        candidates_enabled="candidates" in practice.features,
        has_policy=policy is not None,
        starts_on=program.starts_on,
        ends_on=program.ends_on,
        program_day=program.day_number(as_of),
        plan_day=plan_day,
        extended_through=program.extended_through,
        goal_low_bp=goal.low_bp if goal else None,
        goal_high_bp=goal.high_bp if goal else None,
        goal_weight_g=goal.weight_g if goal else None,
        next_change_on=last_change_on + cooldown if last_change_on and cooldown else None,
        last_cut_on=last_cut_on,
        temporary_until=timeline.temporary_until(plan_day),
        next_step_on=program.next_step_after(plan_day),
        is_untold=customer.untold(as_of) is not None,
    )


def _week_ahead(
    situation: pl.DataFrame, days: pl.DataFrame, customers: Sequence[Customer]
) -> pl.DataFrame:
    last_day = pl.col("plan_day") + timedelta(days=PLAN_DAYS - 1)
    week = situation.select("customer", day=pl.date_ranges("plan_day", last_day)).explode("day")
    week = week.join(days.select(*KEYS, "session"), on=KEYS, how="left", maintain_order="left")
    return with_loads(week, customers).group_by("customer").agg(loads="load")
