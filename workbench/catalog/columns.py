"""The catalog's columns, and a food as a row of them in either language."""

from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Final, get_args

from pipelines.meals.diets.allergens import folded
from pipelines.records import foods
from pipelines.records.foods import Food
from pipelines.records.units import LANGUAGES
from workbench.wording.phrases import Phrases

Cells = dict[str, str]  # one row, by column

COLUMNS: Final = (
    "id",
    "name_ko",
    "name_en",
    "role",
    "family",
    "energy_kcal",
    "protein_g",
    "carbs_g",
    "fat_g",
    "weighed",
    "unit",
    "unit_g",
    "least",
    "step",
    "most",
    "times",
    "styles",
    "allergens",
    "diet",
    "cost",
    "cooking",
    "places",
    "everyday",
    "keywords",
    "source",
)
NUTRIENT_COLUMNS: Final = ("energy_kcal", "protein_g", "carbs_g", "fat_g")
NUMBER_COLUMNS: Final = (*NUTRIENT_COLUMNS, "unit_g", "least", "step", "most")
# The values that a column takes. Each has its words in the phrase table `food_<column>`.
CODES: Final[dict[str, tuple[str, ...]]] = {
    "role": foods.FOOD_ROLES,
    "weighed": get_args(foods.Weighed),
    "unit": get_args(foods.Unit),
    "times": get_args(foods.MealTime),
    "styles": get_args(foods.Style),
    "allergens": (*foods.ALLERGENS, "none"),
    "diet": foods.DIETS,
    "cost": foods.COSTS,
    "cooking": foods.COOKING_LEVELS,
    "places": get_args(foods.Place),
    "everyday": ("yes", "no"),
}


def column_named(header: str) -> str | None:
    return _spellings("food_column", COLUMNS).get(folded(header))


def code_named(column: str, word: str) -> str | None:
    return _spellings(f"food_{column}", CODES[column]).get(folded(word))


def cells_of(say: Phrases, food: Food) -> Cells:
    def words(column: str, *codes: str) -> str:
        return ", ".join(say(f"food_{column}.{code}") for code in codes)

    known_allergens = () if food.allergens is None else food.allergens or ("none",)
    return {
        "id": food.id,
        "name_ko": food.name_ko,
        "name_en": food.name_en,
        "role": words("role", food.role),
        "family": food.family,
        "energy_kcal": str(food.energy_kcal),
        "protein_g": _decimal(Fraction(food.protein_mg, 1_000), 3),
        "carbs_g": _decimal(Fraction(food.carbs_mg, 1_000), 3),
        "fat_g": _decimal(Fraction(food.fat_mg, 1_000), 3),
        "weighed": words("weighed", food.weighed),
        "unit": words("unit", food.unit),
        "unit_g": str(food.unit_g),
        "least": _decimal(food.units_in(food.least_g), 2),
        "step": _decimal(food.units_in(food.step_g), 2),
        "most": _decimal(food.units_in(food.most_g), 2),
        "times": words("times", *food.times),
        "styles": words("styles", *food.styles),
        "allergens": words("allergens", *known_allergens),
        "diet": words("diet", food.diet),
        "cost": words("cost", food.cost),
        "cooking": words("cooking", food.cooking),
        "places": words("places", *food.places),
        "everyday": words("everyday", "yes" if food.is_everyday else "no"),
        "keywords": ", ".join(food.keywords),
        "source": food.source,
    }


def _decimal(amount: Fraction, places: int) -> str:
    return f"{round(Decimal(amount.numerator) / amount.denominator, places).normalize():f}"


@cache
def _spellings(table: str, codes: tuple[str, ...]) -> dict[str, str]:
    """A sheet may use the code or the words of either language, whoever exported it."""
    spoken = {
        folded(Phrases(language)(f"{table}.{code}")): code
        for language in LANGUAGES
        for code in codes
    }
    return spoken | {folded(code): code for code in codes}
