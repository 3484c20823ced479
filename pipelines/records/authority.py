"""A customer's authority stream: what they are enrolled in and what they permit.

Every part is versioned. A change is a new row, and the last row of a kind holds.
"""

from datetime import date, time
from typing import Final, Literal, get_args

from pipelines.records.event import Event, Value
from pipelines.records.foods import Cooking, Cost
from pipelines.records.policy import Overrides
from pipelines.records.targets import BaselineWeek
from pipelines.records.units import Language, Load, Weekday

Sex = Literal["female", "male"]
Purpose = Literal["health_data", "telegram", "model"]
DailyFlow = Literal["daily", "short"]
PURPOSES: Final[tuple[Purpose, ...]] = get_args(Purpose)
DAILY_FLOWS: Final[tuple[DailyFlow, ...]] = get_args(DailyFlow)


class Profile(Value):
    key: str
    name: str
    language: Language
    sex: Sex
    birth_year: int
    height_mm: int
    weight_g: int
    pregnant: bool = False
    conditions: tuple[str, ...] = ()
    review_weekday: Weekday | None = None  # by default, the weekday of D+1


class Goal(Value):
    """A band of weekly weight change, as a share of body weight."""

    low_bp: int
    high_bp: int
    weight_g: int | None = None


class Destination(Value):
    chat_id: int
    topic_id: int | None = None


class Address(Value):
    user_id: int
    destination: Destination
    prompt_at: time | None = None


class Trainer(Value):
    name: str
    user_id: int
    language: Language = "ko"

    @property
    def room(self) -> Destination:
        """Their private chat with the bot: a trainer is never in a customer's room."""
        return Destination(chat_id=self.user_id)


class Schedule(Value):
    week: tuple[Load | None, ...]  # Monday first; None is a day with no session planned
    exceptions: dict[date, Load] = {}


class MealConstraints(Value):
    count: int
    allergies: tuple[str, ...]
    exclusions: tuple[str, ...]
    preferences: tuple[str, ...]
    budget: Cost
    cooking: Cooking
    training_time: time | None = None


class ProfileSet(Event):
    """The first of these is the registration."""

    profile: Profile


class ProgramSet(Event):
    """Renews an earlier programme, or replaces those that start on or after its own start."""

    starts_on: date
    weeks: tuple[BaselineWeek, ...]


class GoalSet(Event):
    starts_on: date  # names the programme
    goal: Goal | None


class ExtensionSet(Event):
    starts_on: date  # names the programme
    through: date | None


class ConsentGranted(Event):
    purpose: Purpose
    granted_on: date
    notice: str


class ConsentWithdrawn(Event):
    purpose: Purpose


class AddressSet(Event):
    address: Address | None


class ScheduleSet(Event):
    schedule: Schedule | None


class MealConstraintsSet(Event):
    constraints: MealConstraints | None


class OverridesSet(Event):
    overrides: Overrides


class PauseSet(Event):
    since: date | None  # None resumes


class CoachSet(Event):
    staff_id: str | None


class TrainerSet(Event):
    trainer: Trainer | None


class DailyFlowSet(Event):
    flow: DailyFlow


class FlagsCleared(Event):
    events: tuple[str, ...]  # the observations that carry the flags
    reason: str


class MedicallyCleared(Event):
    concerns: tuple[str, ...]  # a concern disclosed later needs a clearance of its own
    reason: str


# Each of these replaces one value, and leaves no trace of the one before.
Setting = (
    AddressSet | MealConstraintsSet | OverridesSet | PauseSet | CoachSet | TrainerSet | DailyFlowSet
)
AuthorityEvent = (
    ProfileSet
    | ProgramSet
    | GoalSet
    | ExtensionSet
    | ConsentGranted
    | ConsentWithdrawn
    | ScheduleSet
    | FlagsCleared
    | MedicallyCleared
    | Setting
)
