"""A revision's meals, as they are stored. They can be shown without the catalog they came from."""

from typing import Literal

from pipelines.records.event import Value
from pipelines.records.foods import Label, Style
from pipelines.records.targets import Macros
from pipelines.records.units import Language, Load

Sitting = Literal["breakfast", "morning_snack", "lunch", "afternoon_snack", "dinner", "late_snack"]
Course = Literal[
    "staple", "main", "second", "vegetable", "side", "soup", "drink", "topping", "extra", "fruit"
]
Cause = Literal[
    "left_out",
    "constraints_missing",
    "catalog_missing",
    "allergy_unmatched",
    # What to relax
    "too_few_meals",
    "too_many_meals",
    "pins",
    "bans",
    "budget",
    "cooking",
    "exclusions",
    "allergies",
    "targets",
]


class Pin(Value):
    sitting: Sitting
    course: Course
    food: str


class FoodChoices(Value):
    """What an operator has said about a customer's foods. It passes from plan to plan."""

    pins: tuple[Pin, ...] = ()
    bans: tuple[str, ...] = ()
    round: int = 0  # how often they have asked for new foods
    left_out: bool = False  # the targets go without meals


class Portion(Macros):
    food: str
    grams: int


class Item(Value):
    food: str
    course: Course
    portions: dict[Load, Portion]
    swaps: tuple[Portion, ...] = ()  # each in place of the usual day's portion


class Meal(Value):
    sitting: Sitting
    style: Style
    training: Literal["before", "after"] | None
    items: tuple[Item, ...]
    # In place of the usual day's meal; empty where nothing fits.
    convenience_store: tuple[Portion, ...] = ()
    eating_out: tuple[Portion, ...] = ()

    def portions(self, load: Load) -> list[Portion]:
        return [item.portions[load] for item in self.items]


class Obstacle(Value):
    """Why there are no meals."""

    cause: Cause
    words: tuple[str, ...] = ()  # the allergies that were not matched
    count: int | None = None  # a number of meals that would do


class MealPlan(Value, omit_defaults=True):
    """It has either meals or an obstacle."""

    choices: FoodChoices
    catalog: str | None = None  # digests of what it was made from
    constraints: str | None = None
    language: Language = "ko"  # the customer's
    obstacle: Obstacle | None = None
    aims: dict[Load, Macros] = {}
    meals: tuple[Meal, ...] = ()
    labels: dict[str, Label] = {}  # of every food that it names
    usual: Load = "medium"  # the kind of day that swaps and fallbacks are measured against
    unmatched_exclusions: tuple[str, ...] = ()
