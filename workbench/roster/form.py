"""A customer as people describe one, in a TOML file: kg, cm and %, before any rule is applied."""

from datetime import date
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from pipelines.records.authority import Sex
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from pipelines.records.foods import Cooking, Cost
from pipelines.records.units import LARGEST_ID, PROGRAM_WEEKS, Language, Load, Weekday
from workbench.inputs import read_toml, typed
from workbench.practice.policy import Amount, OverridesForm

# One line of visible text, with no space at either end.
Line = Annotated[
    str,
    Meta(max_length=100, pattern=r"\A[^\s\x00-\x1f\x7f]([^\x00-\x1f\x7f]*[^\s\x00-\x1f\x7f])?\Z"),
]
Lines = Annotated[tuple[Line, ...], Meta(max_length=100)]
ClockTime = Annotated[str, Meta(pattern=r"\A([01]?[0-9]|2[0-3]):[0-5][0-9]\Z")]
BirthYear = Annotated[int, Meta(ge=1900, le=2200)]
Height = Annotated[float, Meta(ge=100, le=250)]
Kilograms = Annotated[float, Meta(ge=25, le=350)]
Grams = Annotated[int, Meta(ge=0, le=2_000)]
TelegramId = Annotated[int, Meta(ge=-LARGEST_ID, le=LARGEST_ID)]


class ConsentForm(Value):
    granted_on: date
    notice: Line


class ConsentsForm(Value):
    health_data: ConsentForm | None = None
    telegram: ConsentForm | None = None
    model: ConsentForm | None = None


class TelegramForm(Value):
    user_id: TelegramId
    chat_id: TelegramId
    topic_id: Annotated[int, Meta(ge=2, le=2**31)] | None = None  # Telegram refuses General's 1
    prompt_at: ClockTime | None = None


class WeekForm(Value):
    week: Annotated[int, Meta(ge=1, le=PROGRAM_WEEKS)]
    energy_kcal: Annotated[int, Meta(ge=0, le=15_000)]
    protein_g: Grams
    fat_g: Grams
    carbs_g: Grams | None = None


class ProgramForm(Value):
    starts_on: date
    weeks: list[WeekForm]
    extended_through: date | None = None
    goal_pct_per_week: tuple[Amount, Amount] | None = None
    goal_weight_kg: Kilograms | None = None


class ScheduleForm(Value):
    mon: Load | None = None
    tue: Load | None = None
    wed: Load | None = None
    thu: Load | None = None
    fri: Load | None = None
    sat: Load | None = None
    sun: Load | None = None
    exceptions: dict[date, Load] = {}


class MealsForm(Value):
    count: Annotated[int, Meta(ge=2, le=6)]
    allergies: Lines  # required, so that "none" is something that was said
    budget: Cost
    cooking: Cooking
    exclusions: Lines = ()
    preferences: Lines = ()
    training_time: ClockTime | None = None


class CustomerForm(Value):
    key: Line
    name: Line
    sex: Sex
    birth_year: BirthYear
    height_cm: Height
    weight_kg: Kilograms
    program: ProgramForm
    language: Language = "ko"
    pregnant: bool = False
    conditions: Lines = ()
    review_weekday: Weekday | None = None
    consent: ConsentsForm = ConsentsForm()
    telegram: TelegramForm | None = None
    schedule: ScheduleForm | None = None
    meals: MealsForm | None = None
    policy: OverridesForm = OverridesForm()


def read_customer_form(path: Path) -> CustomerForm:
    return typed(read_toml(path), CustomerForm, Refusal("customer_unusable"))
