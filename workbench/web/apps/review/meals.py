"""A card's meals, with what an operator can do to each food."""

from dataclasses import dataclass

from pipelines.meals.courses import SHARED_FAMILIES
from pipelines.records.foods import Food
from pipelines.records.meals import Item, Meal, Portion
from workbench.catalog.sheet import in_reading_order
from workbench.review.actions.foods import Kitchen
from workbench.web.apps.review.card import Card
from workbench.wording.meals import ChoiceLine, MealWords, choice_lines, loads_in
from workbench.wording.phrases import Phrases


@dataclass(frozen=True)
class MealsPanel:
    words: MealWords  # in the operator's language
    kitchen: Kitchen

    @property
    def choice_lines(self) -> list[ChoiceLine]:
        return choice_lines(self.words.say, self.kitchen.choices, self.kitchen.foods)

    @property
    def constraints(self) -> str:
        """As they are today, for the operator to read the foods against."""
        say, wanted = self.words.say, self.kitchen.case.customer.authority.meal_constraints
        if wanted is None:
            return ""
        none = say("food_allergens.none")
        return say(
            "meals_card.constraints",
            allergies=wanted.allergies or none,
            exclusions=wanted.exclusions or none,
            budget=wanted.budget,
            cooking=wanted.cooking,
        )

    def is_pinned(self, meal: Meal, item: Item) -> bool:
        pins = self.kitchen.choices.pins
        return any((pin.sitting, pin.food) == (meal.sitting, item.food) for pin in pins)

    def is_for_all_day(self, item: Item, other: Food) -> bool:
        """Another rice changes the whole pot. Any other swap is for its own meal."""
        own = self.kitchen.foods.get(item.food)
        return own is not None and own.family == other.family and own.family in SHARED_FAMILIES

    def alternatives(self, meal: Meal) -> list[tuple[str, tuple[Portion, ...]]]:
        """Its swaps and fallbacks, each under a label."""
        say, name = self.words.say, self.words.name
        listed = [(say("meals_card.instead_of", name=name(e.food)), e.swaps) for e in meal.items]
        listed.append((say("meals_card.convenience_store"), meal.convenience_store))
        listed.append((say("meals_card.eating_out"), meal.eating_out))
        return [(label, portions) for label, portions in listed if portions]

    def others(self, meal: Meal, item: Item) -> list[Food]:
        """What could take its place, the plan's own swaps first."""
        swaps = {each.food for each in item.swaps}
        options = in_reading_order(self.kitchen.options(meal, item.course))
        others = (food for food in options if food.id != item.food)
        return sorted(others, key=lambda food: (food.id not in swaps, not food.is_everyday))


def meals_panel(say: Phrases, card: Card) -> MealsPanel | None:
    if card.tracked is None:
        return None
    plan, targets = card.tracked.content.meal_plan, card.tracked.content.targets
    if plan is None or targets is None:
        return None
    return MealsPanel(MealWords(say, plan, loads_in(targets)), Kitchen(card.case, card.tracked))
