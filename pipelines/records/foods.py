"""A food of the catalog, as it is stored."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Final, Literal, get_args

from pipelines.records.event import Value, digest_of
from pipelines.records.targets import Macros
from pipelines.records.units import Language

Allergen = Literal[
    # The nineteen that Korean labels must name
    "egg",
    "milk",
    "buckwheat",
    "peanut",
    "soy",
    "wheat",
    "mackerel",
    "crab",
    "shrimp",
    "pork",
    "peach",
    "tomato",
    "sulfites",
    "walnut",
    "chicken",
    "beef",
    "squid",
    "molluscs",
    "pine_nut",
    # and five that they need not
    "sesame",
    "perilla",
    "almond",
    "cashew",
    "fish",
]
FoodRole = Literal[
    "staple",
    "protein",  # meat or fish
    "light_protein",  # eggs, tofu, yogurt
    "vegetable",
    "kimchi",
    "soup",
    "fruit",
    "drink",
    "fat",
    "dish",  # bought as a meal, for the fallbacks
]
MealTime = Literal["breakfast", "lunch", "dinner", "snack"]
# Rice with side dishes; bread or sweet potato with a salad; oats or cereal; between meals.
Style = Literal["rice", "plate", "bowl", "snack"]
Place = Literal["home", "convenience_store", "eating_out"]
Weighed = Literal["raw", "cooked", "as_served"]
Unit = Literal[
    "g",
    "bowl",
    "soup_bowl",
    "plate",
    "piece",
    "slice",
    "cup",
    "pack",
    "bag",
    "can",
    "block",
    "roll",
    "serving",
    "scoop",
    "tablespoon",
    "teaspoon",
]

# In these three, whoever can have one can have those before it.
Diet = Literal["vegan", "vegetarian", "pescatarian", "meat"]
Cost = Literal["low", "standard", "high"]
Cooking = Literal["none", "microwave", "full"]

ALLERGENS: Final[tuple[Allergen, ...]] = get_args(Allergen)
FOOD_ROLES: Final[tuple[FoodRole, ...]] = get_args(FoodRole)
DIETS: Final[tuple[Diet, ...]] = get_args(Diet)
COSTS: Final[tuple[Cost, ...]] = get_args(Cost)
COOKING_LEVELS: Final[tuple[Cooking, ...]] = get_args(Cooking)

_MG_PER_100_G: Final = 100_000


class Label(Value):
    """What it takes to name a portion of a food to a person."""

    name_ko: str
    name_en: str
    role: FoodRole
    weighed: Weighed
    unit: Unit
    unit_g: int

    def name(self, language: Language) -> str:
        return self.name_ko if language == "ko" else self.name_en

    def units_in(self, grams: int) -> Fraction:
        """To the nearest half, third or quarter, which is as fine as people measure."""
        return Fraction(grams, self.unit_g).limit_denominator(4)


class Food(Label):
    id: str
    family: str  # foods of one family are one food to somebody who is tired of it
    source: str

    # In 100 g
    energy_kcal: int
    protein_mg: int
    carbs_mg: int
    fat_mg: int

    least_g: int
    step_g: int
    most_g: int

    times: tuple[MealTime, ...]
    styles: tuple[Style, ...]
    allergens: tuple[Allergen, ...] | None  # None: nobody has said
    diet: Diet  # the strictest that it suits
    cost: Cost
    cooking: Cooking
    places: tuple[Place, ...]
    is_everyday: bool  # if not, it is served only when it is liked or needed
    keywords: tuple[str, ...]  # other names and main ingredients, for likes and dislikes

    @property
    def label(self) -> Label:
        return Label(**{name: getattr(self, name) for name in Label.__struct_fields__})

    @property
    def portions_g(self) -> range:
        return range(self.least_g, self.most_g + 1, self.step_g)

    def macros_in(self, grams: int) -> Macros:
        """Rounded as they are shown, so that a reader's sum of a day is the one that is checked."""
        return Macros(
            energy_kcal=round(self.energy_kcal * grams / 100),
            protein_g=round(self.protein_mg * grams / _MG_PER_100_G),
            carbs_g=round(self.carbs_mg * grams / _MG_PER_100_G),
            fat_g=round(self.fat_mg * grams / _MG_PER_100_G),
        )


class Catalog(Value):
    foods: tuple[Food, ...]  # in the order of their ids
    digest: str


def catalog_of(foods: Iterable[Food]) -> Catalog:
    ordered = tuple(sorted(foods, key=lambda food: food.id))
    return Catalog(foods=ordered, digest=digest_of(ordered))
