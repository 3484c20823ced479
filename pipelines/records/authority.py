"""A customer's authority stream: what they are enrolled in and what they permit.

Every part is versioned. A change is a new row, and the last row of a kind holds.
"""

from datetime import date, time
from typing import Final, Literal, get_args

from pipelines.records.event import Event, Value
from pipelines.records.policy import Overrides
from pipelines.records.targets import BaselineWeek
from pipelines.records.units import Language, Load, Weekday

Sex = Literal["female", "male"]
Purpose = Literal["health_data", "telegram", "model"]
PURPOSES: Final[tuple[Purpose, ...]] = get_args(Purpose)


class Profile(Value, kw_only=True):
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


class Goal(Value, kw_only=True):
    """A band of weekly weight change, as a share of body weight."""

    low_bp: int
    high_bp: int
    weight_g: int | None = None


class Destination(Value, kw_only=True):
    chat_id: int
    topic_id: int | None = None


class Address(Value, kw_only=True):
    user_id: int
    destination: Destination
    prompt_at: time | None = None


class Schedule(Value, kw_only=True):
    week: tuple[Load, ...]  # Monday first
    exceptions: dict[date, Load] = {}


class MealConstraints(Value, kw_only=True):
    count: int
    allergies: tuple[str, ...]
    exclusions: tuple[str, ...]
    preferences: tuple[str, ...]
    budget: Literal["low", "standard", "high"]
    cooking: Literal["none", "microwave", "full"]
    training_time: time | None = None


class ProfileSet(Event, kw_only=True):
    """The first of these is the registration."""

    profile: Profile


class ProgramSet(Event, kw_only=True):
    """Renews an earlier programme, or replaces those that start on or after its own start."""

    starts_on: date
    weeks: tuple[BaselineWeek, ...]


class GoalSet(Event, kw_only=True):
    starts_on: date  # names the programme
    goal: Goal | None


class ExtensionSet(Event, kw_only=True):
    starts_on: date  # names the programme
    through: date | None


class ConsentGranted(Event, kw_only=True):
    purpose: Purpose
    granted_on: date
    notice: str


class ConsentWithdrawn(Event, kw_only=True):
    purpose: Purpose


class AddressSet(Event, kw_only=True):
    address: Address | None


class ScheduleSet(Event, kw_only=True):
    schedule: Schedule | None


class MealConstraintsSet(Event, kw_only=True):
    constraints: MealConstraints | None


class OverridesSet(Event, kw_only=True):
    overrides: Overrides


class PauseSet(Event, kw_only=True):
    since: date | None  # None resumes


class FlagsCleared(Event, kw_only=True):
    events: tuple[str, ...]  # the observations that carry the flags
    reason: str


class MedicallyCleared(Event, kw_only=True):
    concerns: tuple[str, ...]  # a concern disclosed later needs a clearance of its own
    reason: str


AuthorityEvent = (
    ProfileSet
    | ProgramSet
    | GoalSet
    | ExtensionSet
    | ConsentGranted
    | ConsentWithdrawn
    | AddressSet
    | ScheduleSet
    | MealConstraintsSet
    | OverridesSet
    | PauseSet
    | FlagsCleared
    | MedicallyCleared
)
