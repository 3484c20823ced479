"""What a customer is enrolled in and permits, as their authority stream leaves it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property

from pipelines.ledger.home import Ledgers
from pipelines.ledger.rows import Row
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records import authority as events
from pipelines.records.authority import (
    Address,
    AuthorityEvent,
    ConsentGranted,
    DailyFlow,
    Destination,
    Goal,
    MealConstraints,
    Profile,
    Purpose,
    Schedule,
    Trainer,
)
from pipelines.records.policy import Overrides
from pipelines.records.targets import BaselineWeek, Macros
from pipelines.records.units import (
    EARLIEST_DAY,
    LAST_DAY_WITHOUT_EXTENSION,
    ONE_DAY,
    PROGRAM_DAYS,
    WEEKDAYS,
    Weekday,
    kst_day,
    weekday_of,
)

ADULT_AGE = 19


@dataclass
class Program:
    seq: int  # the row that started it
    starts_on: date
    ends_on: date  # D+84, or the eve of the next programme
    weeks: tuple[BaselineWeek, ...]
    goal: Goal | None = None
    first_goal: Goal | None = None  # which the estimate starts from, whatever the goal becomes
    extended_through: date | None = None

    @property
    def agreed_through(self) -> date:
        """The last day that the customer has agreed to: D+28, unless they have extended."""
        unextended = self.starts_on + timedelta(days=LAST_DAY_WITHOUT_EXTENSION - 1)
        return min(max(unextended, self.extended_through or unextended), self.ends_on)

    def covers(self, day: date) -> bool:
        return self.starts_on <= day <= self.ends_on

    def day_number(self, day: date) -> int:
        """The N of D+N. The start day is D+1."""
        return (day - self.starts_on).days + 1

    @cached_property
    def steps(self) -> dict[date, Macros]:
        """The baseline, by each day on which it changes. Cached, so not for use while folding."""
        steps: dict[date, Macros] = {}
        previous = None
        for week in self.weeks:
            day = self.starts_on + timedelta(weeks=week.week - 1)
            if week.average != previous and day <= self.ends_on:
                steps[day] = previous = week.average
        return steps

    def baseline_on(self, day: date) -> Macros:
        return [macros for begins, macros in self.steps.items() if begins <= day][-1]

    def next_step_after(self, day: date) -> date | None:
        return next((begins for begins in self.steps if begins > day), None)


@dataclass
class Authority:
    profile: Profile
    rows: int = 0  # of the stream, by which a writer tells whether it has changed since
    programs: list[Program] = field(default_factory=list)
    consents: dict[Purpose, ConsentGranted] = field(default_factory=dict)
    withdrawn_on: dict[Purpose, date] = field(default_factory=dict)
    address: Address | None = None
    schedules: dict[date, Schedule | None] = field(default_factory=dict)  # by their first day
    meal_constraints: MealConstraints | None = None
    overrides: Overrides = field(default_factory=Overrides)
    paused_since: date | None = None
    coach_id: str | None = None
    trainer: Trainer | None = None
    daily_flow: DailyFlow = "daily"
    cleared_flags: set[str] = field(default_factory=set)
    cleared_concerns: set[str] = field(default_factory=set)

    @property
    def destination(self) -> Destination | None:
        return self.address.destination if self.address else None

    @property
    def schedule(self) -> Schedule | None:
        return self.schedules[max(self.schedules)] if self.schedules else None

    @property
    def asks_for_erasure(self) -> bool:
        return "health_data" in self.withdrawn_on and "health_data" not in self.consents

    @property
    def is_open_to_telegram(self) -> bool:
        """Whether their health data may pass through Telegram, which takes both consents."""
        return {"health_data", "telegram"} <= self.consents.keys()

    @property
    def is_open_to_trainer(self) -> bool:
        """Trainers report by Telegram, which a customer rules out only by withdrawing from it."""
        has_left_telegram = "telegram" in self.withdrawn_on and "telegram" not in self.consents
        return "health_data" in self.consents and not has_left_telegram

    def program_for(self, day: date) -> Program:
        """The programme that covers the day, or else the next to start, or else the last."""
        for program in self.programs:
            if day <= program.ends_on:
                return program
        return self.programs[-1]

    def is_paused_on(self, day: date) -> bool:
        return self.paused_since is not None and self.paused_since <= day

    def review_weekday(self, day: date) -> Weekday:
        return self.profile.review_weekday or weekday_of(self.program_for(day).starts_on)

    def review_week_start(self, day: date) -> date:
        """The latest review weekday up to this day."""
        days_since = (day.weekday() - WEEKDAYS.index(self.review_weekday(day))) % 7
        return day - timedelta(days=days_since)

    def uncleared_concerns(self, day: date) -> list[str]:
        """What needs a medical clearance. Age counts by year, as only the birth year is known."""
        concerns = [f"condition:{name}" for name in self.profile.conditions]
        if self.profile.pregnant:
            concerns.append("pregnancy")
        if day.year - self.profile.birth_year < ADULT_AGE:
            concerns.append("minor")
        return [concern for concern in concerns if concern not in self.cleared_concerns]


def read_authority(ledgers: Ledgers) -> Authority:
    """As it stands now. No other stream is read, so only damage to this one is refused."""
    return fold_authority(ledgers, ledgers.authority.rows())


def authority_unless_damaged(ledgers: Ledgers) -> Authority | None:
    """For a caller to whom a damaged customer is one to pass over, or one who permits nothing."""
    try:
        return read_authority(ledgers)
    except LedgerDamaged:
        return None


def fold_authority(ledgers: Ledgers, rows: Sequence[Row[AuthorityEvent]]) -> Authority:
    """Registering writes a profile and a programme together, so to lack either is damage."""
    if rows and isinstance(registration := rows[0].event, events.ProfileSet):
        authority = Authority(registration.profile, rows=len(rows))
        for row in rows[1:]:
            _apply(authority, row)
        if authority.programs:
            return authority
    raise LedgerDamaged(ledgers.authority.id, "rows_lost", row=1)


def _apply(authority: Authority, row: Row[AuthorityEvent]) -> None:
    match event := row.event:
        case events.ProfileSet():
            authority.profile = event.profile
            if not event.profile.pregnant:  # a later pregnancy needs a clearance of its own
                authority.cleared_concerns.discard("pregnancy")
        case events.ProgramSet():
            _start_program(authority, event, row.envelope.seq)
        case events.GoalSet():
            program = authority.program_for(event.starts_on)
            program.goal, program.first_goal = event.goal, program.first_goal or event.goal
        case events.ExtensionSet():
            authority.program_for(event.starts_on).extended_through = event.through
        case events.ConsentGranted():
            authority.consents[event.purpose] = event
        case events.ConsentWithdrawn():
            authority.consents.pop(event.purpose, None)
            authority.withdrawn_on[event.purpose] = kst_day(row.envelope.at)
        case events.ScheduleSet():
            # Past days keep the loads that they had; the first schedule also speaks for the past.
            since = kst_day(row.envelope.at) if authority.schedules else EARLIEST_DAY
            authority.schedules[since] = event.schedule
        case events.FlagsCleared():
            authority.cleared_flags.update(event.events)
        case events.MedicallyCleared():
            authority.cleared_concerns.update(event.concerns)
        case _:
            _replace_setting(authority, event)


def _replace_setting(authority: Authority, event: events.Setting) -> None:
    match event:
        case events.AddressSet():
            authority.address = event.address
        case events.MealConstraintsSet():
            authority.meal_constraints = event.constraints
        case events.OverridesSet():
            authority.overrides = event.overrides
        case events.PauseSet():
            authority.paused_since = event.since
        case events.CoachSet():
            authority.coach_id = event.staff_id
        case events.TrainerSet():
            authority.trainer = event.trainer
        case events.DailyFlowSet():
            authority.daily_flow = event.flow


def _start_program(authority: Authority, event: events.ProgramSet, seq: int) -> None:
    earlier = [program for program in authority.programs if program.starts_on < event.starts_on]
    for program in earlier:
        program.ends_on = min(program.ends_on, event.starts_on - ONE_DAY)
    ends_on = event.starts_on + timedelta(days=PROGRAM_DAYS - 1)
    authority.programs = [*earlier, Program(seq, event.starts_on, ends_on, event.weeks)]
