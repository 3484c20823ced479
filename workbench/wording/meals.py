"""Meals as people say them: 현미밥 1공기(210g), and not a row of a table."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Final, NamedTuple

from msgspec import structs

from pipelines.meals.courses import SWAPPED
from pipelines.meals.diets.allergens import terms
from pipelines.meals.nutrients import NUTRIENTS, total
from pipelines.records.authority import MealConstraints
from pipelines.records.foods import Label
from pipelines.records.meals import FoodChoices, Item, Meal, MealPlan, Obstacle, Portion
from pipelines.records.targets import Targets
from pipelines.records.units import LOADS, Load
from workbench.wording.phrases import Phrases

_FRACTIONS: Final = {
    Fraction(0): "",
    Fraction(1, 4): "¼",
    Fraction(1, 3): "⅓",
    Fraction(1, 2): "½",
    Fraction(2, 3): "⅔",
    Fraction(3, 4): "¾",
}


class ChoiceLine(NamedTuple):
    food: str  # its id
    text: str


class NutrientRow(NamedTuple):
    label: str
    cells: list[str]  # one for each kind of day


def name_text(say: Phrases, label: Label) -> str:
    name = label.name(say.language)
    return say("weight.raw", name=name) if label.weighed == "raw" else name


def amount_text(say: Phrases, label: Label, grams: int, *, with_grams: bool = True) -> str:
    weight = say("weight.plain", grams=grams)
    if label.unit == "g":
        return weight
    units = label.units_in(grams)
    whole, part = divmod(units, 1)
    number = f"{whole or ''}{_FRACTIONS[part]}"
    household = say(f"household.{label.unit}", number=number, count=2 if units > 1 else 1)
    return say("weight.beside", household=household, weight=weight) if with_grams else household


def obstacle_text(say: Phrases, obstacle: Obstacle) -> str:
    return say(f"no_meals.{obstacle.cause}", words=obstacle.words, count=obstacle.count)


def choice_lines(
    say: Phrases, choices: FoodChoices, labels: Mapping[str, Label]
) -> list[ChoiceLine]:
    """A line for each food that is pinned or banned."""

    def name(food: str) -> str:
        return labels[food].name(say.language) if food in labels else food

    pins = [
        ChoiceLine(pin.food, say("meals_card.pin_line", name=name(pin.food), sitting=pin.sitting))
        for pin in choices.pins
    ]
    bans = [ChoiceLine(food, say("meals_card.ban_line", name=name(food))) for food in choices.bans]
    return pins + bans


def loads_in(targets: Targets) -> list[Load]:
    return [load for load in LOADS if any(day.load == load for day in targets.days)]


@dataclass(frozen=True)
class MealWords:
    """One plan's meals, for the kinds of day that its week has."""

    say: Phrases
    plan: MealPlan
    loads: list[Load]

    @property
    def varies(self) -> bool:
        return any(self.item_varies(item) for meal in self.plan.meals for item in meal.items)

    @property
    def obstacle(self) -> str:
        return obstacle_text(self.say, self.plan.obstacle) if self.plan.obstacle else ""

    def item_varies(self, item: Item) -> bool:
        return len({item.portions[load].grams for load in self.loads}) > 1

    def name(self, food: str) -> str:
        return name_text(self.say, self.plan.labels[food])

    def amount(self, portion: Portion, *, with_grams: bool = True) -> str:
        label = self.plan.labels[portion.food]
        return amount_text(self.say, label, portion.grams, with_grams=with_grams)

    def portion(self, portion: Portion, *, with_grams: bool = True) -> str:
        return f"{self.name(portion.food)} {self.amount(portion, with_grams=with_grams)}"

    def title(self, meal: Meal) -> str:
        number = self.plan.meals.index(meal) + 1
        phrase = "meal.title_by_training" if meal.training else "meal.title"
        return self.say(phrase, number=number, sitting=meal.sitting, training=meal.training)

    def size(self, meal: Meal, load: Load) -> str:
        return self.say("meals_card.size", **structs.asdict(total(meal.portions(load))))

    def day_against_targets(self) -> list[NutrientRow]:
        """A row for energy and for each macro."""
        days = {
            load: total(portion for meal in self.plan.meals for portion in meal.portions(load))
            for load in self.loads
        }

        def cell(name: str, load: Load) -> str:
            amount, target = getattr(days[load], name), getattr(self.plan.aims[load], name)
            return self.say("meals_card.against", amount=amount, target=target)

        return [
            NutrientRow(self.say(f"macro.{name}"), [cell(name, load) for load in self.loads])
            for name in NUTRIENTS
        ]

    def paragraphs(
        self, constraints: MealConstraints, *, swaps: int, fallbacks: bool
    ) -> list[list[str]]:
        """For the message, with at most this many swaps for each item."""
        say = self.say
        opening = [say("meal.heading"), say("meal.weights")]
        if self.varies:
            loads = " / ".join(say(f"meal_load.{load}") for load in self.loads)
            opening.append(say("meal.by_load", loads=loads))
        paragraphs = [opening]
        paragraphs += [[self.title(meal), *map(self._line, meal.items)] for meal in self.plan.meals]
        if swaps:
            paragraphs.append(self.swap_paragraph(swaps))
        if fallbacks:
            paragraphs.append(self.fallback_paragraph())
        return [*paragraphs, [self.caution(constraints)]]

    def swap_paragraph(self, most: int) -> list[str]:
        """A line for each food: it is a rate of exchange, and so holds for any portion."""
        lines: dict[str, str] = {}
        items = [item for meal in self.plan.meals for item in meal.items]
        for item in items:
            if item.swaps and item.food not in lines:
                others = self.say("meal.or").join(map(self.portion, item.swaps[:most]))
                own = self.portion(item.portions[self.plan.usual], with_grams=False)
                lines[item.food] = f"- {own} = {others}"
        without = [item.food for item in items if item.course in SWAPPED and item.food not in lines]
        names = [self.name(food) for food in dict.fromkeys(without)]
        closing = [self.say("meal.no_swaps", names=names)] if names else []
        return [self.say("meal.swaps"), *lines.values(), *closing]

    def fallback_paragraph(self) -> list[str]:
        heading = "meal.fallbacks_on" if self.varies else "meal.fallbacks"
        return [self.say(heading, load=self.plan.usual)] + [
            self.say(f"meal.{place}", number=number, foods=self._bought(portions))
            for number, meal in enumerate(self.plan.meals, 1)
            for place, portions in (
                ("convenience_store", meal.convenience_store),
                ("eating_out", meal.eating_out),
            )
        ]

    def caution(self, constraints: MealConstraints | None) -> str:
        has_allergies = constraints and terms(constraints.allergies)
        return self.say("meal.check_allergens" if has_allergies else "meal.check_labels")

    def _line(self, item: Item) -> str:
        loads = self.loads if self.item_varies(item) else self.loads[:1]
        amounts = " / ".join(self.amount(item.portions[load]) for load in loads)
        return f"- {self.name(item.food)} {amounts}"

    def _bought(self, portions: tuple[Portion, ...]) -> str:
        """Without grams: nobody weighs what they buy."""
        named = [self.portion(each, with_grams=False) for each in portions]
        return " + ".join(named) or self.say("meal.nothing_fits")
