"""Customers written down as a coach's log and kept in memory, so that a batch of them is cheap.

Everyone is evaluated on the same calendar day. `Log(on=15)` is someone for whom that is D+15.
"""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import polars as pl
from msgspec import structs

from pipelines.candidates.decide import decide_from
from pipelines.candidates.policy import SHIPPED
from pipelines.history.authority import fold_authority
from pipelines.history.customer import Customer
from pipelines.history.diary import read_diary
from pipelines.history.practice import fold_practice
from pipelines.history.revisions import fold_revisions
from pipelines.ledger.home import Ledgers
from pipelines.ledger.rows import FORMAT_VERSION, Envelope, Row, seal
from pipelines.records import adaptive, authority
from pipelines.records.candidate import Candidate
from pipelines.records.observations import ConflictResolved, Corrected, Marked, Observed
from pipelines.records.policy import Overrides
from pipelines.records.practice import FeatureEnabled, PolicyApproved
from pipelines.records.targets import BaselineWeek, Macros, StandingTarget, Targets
from pipelines.records.units import LOADS
from pipelines.trends.daily import trend_days

TODAY = date(2026, 3, 30)  # a Monday
LOAD_OF = {"H": "high", "M": "medium", "L": "low", "-": None}

_NOW = datetime(2026, 3, 30, 3, tzinfo=UTC)
_NOWHERE = Ledgers("0" * 12, Path())
_MAN = authority.Profile(
    key="c001",
    name="김하나",
    language="ko",
    sex="male",
    birth_year=1993,
    height_mm=1_760,
    weight_g=78_000,
)


def macros(energy_kcal, protein_g, fat_g):
    carbs_g, rest = divmod(energy_kcal - 4 * protein_g - 9 * fat_g, 4)
    if rest:
        raise ValueError("no whole carbs make this sum exact")
    return Macros(energy_kcal=energy_kcal, protein_g=protein_g, carbs_g=carbs_g, fat_g=fat_g)


def flat(energy_kcal, protein_g=150, fat_g=60):
    """Targets that are the same whatever the load."""
    day = structs.asdict(macros(energy_kcal, protein_g, fat_g))
    return Targets(**day, days=(), standing=tuple(StandingTarget(**day, load=x) for x in LOADS))


@dataclass(frozen=True)
class Plan:
    first_day: date
    targets: Targets
    loads: dict[date, str]
    until: date | None
    is_told: bool
    rolled_back_on: date | None


class Log:
    """A man of 78 kg on 2,300 kcal, who wants to lose 0.5 to 0.75% a week.

    Days are the N of D+N. `baseline` and each of `steps` (by week) are energy, protein and fat.
    `week` is the schedule from Monday, as in "HM-HM--".
    """

    def __init__(
        self,
        on=29,
        *,
        baseline=(2300, 150, 60),
        steps=None,
        goal_bp=(-75, -50),
        goal_weight_g=None,
        extended_through=84,
        week=None,
        exceptions=None,
        overrides=None,
        **profile,
    ):
        self.on = on
        self.profile = structs.replace(_MAN, **profile)
        self.weeks = {n: macros(*each) for n, each in ({1: baseline} | (steps or {})).items()}
        self.goal = goal_bp and authority.Goal(
            low_bp=goal_bp[0], high_bp=goal_bp[1], weight_g=goal_weight_g
        )
        self.extended_through = extended_through and self.d(extended_through)
        self.schedule = week and authority.Schedule(
            week=tuple(LOAD_OF[letter] for letter in week),
            exceptions={self.d(n): load for n, load in (exceptions or {}).items()},
        )
        self.overrides = Overrides(**overrides or {})
        self.observations = {}
        self.amendments = []
        self.plans = []
        self.estimate = {}

    def d(self, number):
        return TODAY + timedelta(days=number - self.on)

    def observe(self, event, name=None):
        self.observations[name or f"row {len(self.observations) + 1}"] = event
        return self

    def day(self, number, name=None, *, flow="daily", **values):
        return self.observe(Observed(flow=flow, day=self.d(number), **values), name)

    def days(self, first, last, *, weight_g=None, g_per_day=0, **values):
        for passed, number in enumerate(range(first, last + 1)):
            self.day(number, weight_g=weight_g and weight_g + g_per_day * passed, **values)
        return self

    def correct(self, number, supersedes, name=None, *, flow="daily", **values):
        day = self.d(number)
        return self.observe(Corrected(flow=flow, day=day, supersedes=supersedes, **values), name)

    def discard(self, *corrections):
        return self.observe(ConflictResolved(discards=corrections, reason="asked the customer"))

    def mark(self, mark, first, last=None, **options):
        last_day = self.d(first if last is None else last)
        return self.observe(Marked(mark=mark, day=self.d(first), last_day=last_day, **options))

    def amend(self, *events):
        """Adds to the authority stream."""
        self.amendments += events
        return self

    def plan(self, first, targets, *, loads=None, until=None, is_told=True, rolled_back=None):
        until, rolled_back_on = (number and self.d(number) for number in (until, rolled_back))
        chosen = {self.d(number): load for number, load in (loads or {}).items()}
        self.plans.append(Plan(self.d(first), targets, chosen, until, is_told, rolled_back_on))
        return self

    def estimated(self, **fields):
        """Puts these in place of the filter's figures, so that a rule can be met to the unit."""
        self.estimate |= fields
        return self

    def customer(self):
        rows = _rows(self.observations.values(), self.observations)
        lines = [seal(row.envelope, row.event) for row in rows]
        return Customer(
            _NOWHERE,
            fold_authority(_NOWHERE, _rows([*self._registration(), *self.amendments])),
            fold_revisions(_rows(self._activations())),
            read_diary(_NOWHERE.observations, lines),
            lines,
        )

    def _registration(self):
        start = self.d(1)
        weeks = (BaselineWeek(week=n, **structs.asdict(each)) for n, each in self.weeks.items())
        yield authority.ProfileSet(profile=self.profile)
        yield authority.ProgramSet(starts_on=start, weeks=tuple(weeks))
        yield authority.GoalSet(starts_on=start, goal=self.goal)
        yield authority.ExtensionSet(starts_on=start, through=self.extended_through)
        yield authority.ConsentGranted(purpose="health_data", granted_on=start, notice="v1")
        yield authority.ScheduleSet(schedule=self.schedule)
        yield authority.OverridesSet(overrides=self.overrides)

    def _activations(self):
        for number, plan in enumerate(self.plans, 1):
            name = f"plan {number}"
            yield adaptive.RevisionProposed(revision=name, content=_revision(plan))
            yield adaptive.RevisionActivated(revision=name, activates_on=plan.first_day)
            if plan.is_told:
                yield adaptive.HandedOver(revision=name, channel="in person", body_digest="")
            if plan.rolled_back_on:
                yield adaptive.RevisionRolledBack(revision=name, day=plan.rolled_back_on)


def stalled(on=29, **terms):
    """Four weeks at 78 kg on 2,300 kcal. With nothing in the way, that draws a cut."""
    return Log(on, **terms).days(on - 28, on, weight_g=78_000, energy_kcal=2300)


def practice(policy=SHIPPED, features=("candidates",)):
    approvals = [PolicyApproved(policy=policy)] if policy else []
    return fold_practice(_rows([*approvals, *(FeatureEnabled(feature=x) for x in features)]))


def days_of(*logs, through=TODAY):
    """For each log, its trend days by the N of D+N."""
    days = trend_days([log.customer() for log in logs], through)
    by_customer = days.rows_by_key("customer", named=True)
    return [
        {(row["day"] - TODAY).days + log.on: row for row in by_customer[place]}
        for place, log in enumerate(logs)
    ]


def on_day(number, field, *logs):
    return [days[number][field] for days in days_of(*logs)]


def candidates(*logs, under=None):
    customers = [log.customer() for log in logs]
    days = trend_days(customers, TODAY)
    for place, log in enumerate(logs):
        days = days.with_columns(
            pl.when(customer=place, day=TODAY).then(pl.lit(value)).otherwise(name).alias(name)
            for name, value in log.estimate.items()
        )
    return decide_from(days, customers, under or practice(), TODAY)


def outcomes(*logs, under=None):
    """Each candidate as a line such as "maintain: cooldown, settling"."""
    return [outcome(each) for each in candidates(*logs, under=under)]


def outcome(candidate):
    return f"{candidate.decision}: {', '.join(candidate.reasons)}"


def _rows(events, names=None):
    events = list(events)
    names = names or map(str, range(len(events)))
    stamp = {"prev": "", "at": _NOW, "recorded_at": _NOW, "by": "operator", "v": FORMAT_VERSION}
    return [
        Row(Envelope(seq=seq, id=name, **stamp), event)
        for seq, (name, event) in enumerate(zip(names, events, strict=True), 1)
    ]


def _revision(plan):
    """No more of a revision than the timeline of targets reads."""
    return _with_only(
        adaptive.Revision,
        kind="plan",
        origin="operator",
        candidate=_with_only(Candidate),
        choices=adaptive.Choices(loads=plan.loads, until=plan.until),
        targets=plan.targets,
        pins=_with_only(adaptive.Pins, authority=2),
    )


def _with_only(record, **fields):
    return record(**dict.fromkeys(record.__struct_fields__) | fields)
