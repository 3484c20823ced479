"""What each style of meal is made of, and which foods can be each of its courses."""

from dataclasses import dataclass
from typing import Final

from pipelines.meals.sittings import Seat
from pipelines.records.foods import Food, FoodRole, MealTime, Style
from pipelines.records.meals import Course

# Their portions follow the day's load. Everything else is the same on every day.
CARB_ROLES: Final[tuple[FoodRole, ...]] = ("staple", "fruit")
SWAPPED: Final[tuple[Course, ...]] = ("staple", "main")
SWING: Final = 3  # a high day's portion is at most this many of a low day's
# One pot of rice and one tub of kimchi serve the whole day.
SHARED_FAMILIES: Final = ("rice", "kimchi")
STYLES_AT: Final[dict[MealTime, tuple[Style, ...]]] = {
    "breakfast": ("plate", "bowl", "rice"),
    "lunch": ("rice", "plate"),
    "dinner": ("rice", "plate"),
    "snack": ("snack",),
}
MOST_ITEMS: Final[dict[Style, int]] = {"rice": 7, "plate": 6, "bowl": 5, "snack": 4}


@dataclass(frozen=True)
class Setting:
    """A course's place in a style of meal."""

    roles: tuple[FoodRole, ...]
    cost: float | None = None  # of adding it, below zero if it is welcome; None if it is required


_PROTEINS: Final[tuple[FoodRole, ...]] = ("protein", "light_protein")
SETTINGS: Final[dict[Style, dict[Course, Setting]]] = {
    "rice": {
        "staple": Setting(("staple",)),
        "main": Setting(_PROTEINS),
        "second": Setting(("light_protein",), 2),
        "vegetable": Setting(("vegetable",)),
        "side": Setting(("kimchi", "vegetable"), -14),
        "soup": Setting(("soup",), -4),
        "topping": Setting(("fat",), 3),
        "extra": Setting(("staple",), 8),
        "fruit": Setting(("fruit",), 2),
    },
    "plate": {
        "staple": Setting(("staple",)),
        "main": Setting(_PROTEINS),
        "second": Setting(("light_protein",), 2),
        "vegetable": Setting(("vegetable",)),
        "drink": Setting(("drink",), 1),
        "topping": Setting(("fat",), 2),
        "fruit": Setting(("fruit",), 1),
    },
    "bowl": {
        "staple": Setting(("staple",)),
        "drink": Setting(("drink",)),
        "main": Setting(("light_protein",)),
        "topping": Setting(("fat",), 0),
        "fruit": Setting(("fruit",)),
    },
    "snack": {
        "staple": Setting(("staple",), 0),
        "main": Setting(_PROTEINS, 0),
        "drink": Setting(("drink",), 0.5),
        "topping": Setting(("fat",), 1),
        "fruit": Setting(("fruit",), 0),
    },
}


def can_serve(food: Food, time: MealTime, style: Style, course: Course) -> bool:
    setting = SETTINGS[style].get(course)
    if setting is None or food.role not in setting.roles or "home" not in food.places:
        return False
    if course == "extra":  # a sweet potato afterwards, when two bowls of rice are not enough
        return "snack" in food.styles and food.family != "bread"
    return style in food.styles and time in food.times


def can_stand_in(food: Food, time: MealTime, style: Style, course: Course) -> bool:
    """For a swap or a pin, which may go a little beyond what would be served unasked."""
    is_potato_for_rice = (style, course, food.family) == ("rice", "staple", "potato")
    if is_potato_for_rice and can_serve(food, time, "plate", course):
        return True  # a sweet potato goes with side dishes, as bread does not
    return can_serve(food, time, style, course)


def courses_of(seat: Seat, style: Style) -> dict[Course, Setting]:
    """Soup comes once a day, at dinner: it is most of a Korean day's salt."""
    settings = SETTINGS[style].items()
    return {course: each for course, each in settings if course != "soup" or seat.time == "dinner"}
