"""The foods that one customer may be offered. Meals, swaps and fallbacks all come from here."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final

from pipelines.meals.allergens import allergens_named, folded, terms
from pipelines.records.authority import MealConstraints
from pipelines.records.foods import COOKING_LEVELS, COSTS, DIETS, Allergen, Diet, Food

_DIET_WORDS: Final[dict[Diet, str]] = {
    "vegan": "비건 완전채식 동물성 동물성식품 vegan plantbased",
    "vegetarian": "채식 채식주의 채식주의자 베지테리언 락토오보 vegetarian lactoovo",
    "pescatarian": "페스코 페스코채식 고기 육류 pescatarian pescetarian meat",
}
_OTHER_WORDS: Final[dict[str, Allergen]] = {
    "할랄": "pork",
    "halal": "pork",
    "글루텐": "wheat",
    "gluten": "wheat",
}
_AFFIX: Final = re.compile(
    r"^(no|without) +|[ -](free|foods?)$| *(제외|금지|프리|음식|것|거|안 ?먹음|못 ?먹음|싫어함)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Pantry:
    foods: dict[str, Food]  # by id
    liked: frozenset[str]

    @property
    def has_meat_or_fish(self) -> bool:
        return any(food.role == "protein" for food in self.foods.values())


def pantry_for(foods: Iterable[Food], constraints: MealConstraints, bans: Sequence[str]) -> Pantry:
    allergens = frozenset().union(*map(allergens_named, terms(constraints.allergies)))
    exclusions = [_Term.of(each) for each in terms(constraints.exclusions)]
    preferences = [_Term.of(each) for each in terms(constraints.preferences)]
    allowed = {
        food.id: food
        for food in foods
        if food.id not in bans
        and COSTS.index(food.cost) <= COSTS.index(constraints.budget)
        and COOKING_LEVELS.index(food.cooking) <= COOKING_LEVELS.index(constraints.cooking)
        and not _may_contain(food, allergens)
        and not any(term.excludes(food) for term in exclusions)
    }
    liked = (food.id for food in allowed.values() if any(t.favours(food) for t in preferences))
    return Pantry(allowed, frozenset(liked))


def unmatched_allergies(constraints: MealConstraints) -> tuple[str, ...]:
    return tuple(each for each in terms(constraints.allergies) if not allergens_named(each))


def unmatched_exclusions(foods: Sequence[Food], constraints: MealConstraints) -> tuple[str, ...]:
    """Those that rule nothing out, which may mean that they were not understood."""
    unmatched = []
    for text in terms(constraints.exclusions):
        term = _Term.of(text)
        if not (term.diet or term.allergens or any(term.names(food) for food in foods)):
            unmatched.append(text)
    return tuple(unmatched)


def _may_contain(food: Food, allergens: frozenset[Allergen]) -> bool:
    if food.allergens is None:
        return bool(allergens)
    return not allergens.isdisjoint(food.allergens)


@dataclass(frozen=True)
class _Term:
    """A like or a dislike, with all that it can mean: a diet, an ingredient, part of a name."""

    word: str
    diet: Diet | None
    allergens: frozenset[Allergen]

    @classmethod
    def of(cls, text: str) -> "_Term":
        word = folded(_AFFIX.sub("", text) or text)
        diet = next((each for each, words in _DIET_WORDS.items() if word in words.split()), None)
        return cls(word, diet, allergens_named(_OTHER_WORDS.get(word, word)))

    def excludes(self, food: Food) -> bool:
        if self.diet:
            return DIETS.index(food.diet) > DIETS.index(self.diet)
        return _may_contain(food, self.allergens) or self.names(food)

    def favours(self, food: Food) -> bool:
        return food.family in self.allergens or self.names(food)

    def names(self, food: Food) -> bool:
        whole = [folded(each) for each in (food.id, food.name_ko, food.name_en, *food.keywords)]
        # One syllable is part of too many other words: 밥 is 현미밥, but 배 is not 배추.
        if len(self.word) == 1:
            return any(each.endswith(self.word) for each in whole)
        stem = self.word.removesuffix("s") if len(self.word) > 3 else self.word
        return any(stem in each for each in whole)
