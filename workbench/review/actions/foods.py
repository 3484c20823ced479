"""An operator's say in a plan's foods. Each act solves the meals again, into a new revision."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Final, Literal

from msgspec import structs

from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home
from pipelines.meals.courses import SETTINGS, STYLES_AT, can_stand_in
from pipelines.meals.diets.allergens import folded
from pipelines.meals.diets.pantry import Pantry, is_same_food, pantry_for
from pipelines.meals.sittings import meal_time
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from pipelines.records.foods import Food
from pipelines.records.meals import Course, FoodChoices, Meal, Pin
from workbench.case import Case, read_case
from workbench.review.actions import revising
from workbench.review.compiler import successors
from workbench.review.transitions import Outcome

FoodAct = Literal["swap", "pin", "ban", "free", "new", "leave_out", "put_back"]

_MOST_SIMILAR: Final = 8
_QUOTED_CHARACTERS: Final = 60  # of an unknown name, which may be anything that was pasted


class FoodRequest(Value):
    """A food is named by its id or by its name in either language."""

    act: FoodAct
    food: str = ""
    other: str = ""  # what a swap puts in its place
    meal: int | None = None  # counted from one; by default, wherever it applies


def change_foods(
    home: Home, revision_id: str, request: FoodRequest, by: str, reason: str | None = None
) -> Outcome:
    case = read_case(home, home.owner_of(revision_id))
    tracked = case.revision(revision_id)
    if tracked.content.targets is None:
        raise Refusal("no_foods_to_change", revision=revision_id)
    foods = Kitchen(case, tracked).choices_after(request)
    choices = structs.replace(successors.choices_of(case, tracked), foods=foods)
    return revising.edit(home, revision_id, choices, by, reason)


@dataclass(frozen=True)
class Kitchen:
    """One revision's meals, with the foods that could go into them today."""

    case: Case
    tracked: Tracked

    @property
    def choices(self) -> FoodChoices:
        plan = self.tracked.content.meal_plan
        return plan.choices if plan else FoodChoices()

    @property
    def meals(self) -> tuple[Meal, ...]:
        plan = self.tracked.content.meal_plan
        return plan.meals if plan else ()

    @cached_property
    def foods(self) -> dict[str, Food]:
        catalog = self.case.practice.catalog
        return {food.id: food for food in catalog.foods} if catalog else {}

    @cached_property
    def pantry(self) -> Pantry:
        if constraints := self.case.customer.authority.meal_constraints:
            return pantry_for(self.foods.values(), constraints, self.choices.bans)
        return Pantry({}, frozenset(), {})

    def options(self, meal: Meal, course: Course) -> list[Food]:
        """Another staple may bring another style of meal with it: oats, for toast."""
        time = meal_time(meal.sitting)
        styles = STYLES_AT[time] if course == "staple" else (meal.style,)
        return [
            food
            for food in self.pantry.foods.values()
            if any(can_stand_in(food, time, style, course) for style in styles)
        ]

    def choices_after(self, request: FoodRequest) -> FoodChoices:
        choices = self.choices
        match request.act:
            case "swap":
                return self._pinning(self._swapped(request))
            case "pin":
                return self._pinning(self._placed(request))
            case "ban" | "free":
                food = self._id_of(request.food)
                rows = self._rows_of(food)
                bans = {*choices.bans} - rows | ({food} if request.act == "ban" else set())
                pins = tuple(pin for pin in choices.pins if pin.food not in rows)
                return structs.replace(choices, pins=pins, bans=tuple(sorted(bans)))
            case "new":
                self._require_meals()
                return structs.replace(choices, round=choices.round + 1)
            case "leave_out" | "put_back":
                return structs.replace(choices, left_out=request.act == "leave_out")

    def _swapped(self, request: FoodRequest) -> list[Pin]:
        old, new = self._id_of(request.food), self._allowed(request.other)
        places = self._places_of(old, request.meal)
        if not places:
            raise Refusal("food_not_in_plan", food=request.food)
        pins = [
            Pin(sitting=meal.sitting, course=course, food=new.id)
            for meal, course in places
            if new in self.options(meal, course)
        ]
        if not pins:
            raise Refusal("food_does_not_fit", food=request.other)
        return pins

    def _placed(self, request: FoodRequest) -> list[Pin]:
        """Where it is already, or else the first place that suits it."""
        food = self._allowed(request.food)
        suited = [
            (meal, course)
            for meal in self._meals_numbered(request.meal)
            for course in SETTINGS[meal.style]
            if food in self.options(meal, course)
        ]
        places = self._places_of(food.id, request.meal) or suited[:1]
        if not places:
            raise Refusal("food_does_not_fit", food=request.food)
        return [Pin(sitting=meal.sitting, course=course, food=food.id) for meal, course in places]

    def _pinning(self, pins: Iterable[Pin]) -> FoodChoices:
        by_place = {(pin.sitting, pin.course): pin for pin in (*self.choices.pins, *pins)}
        return structs.replace(self.choices, pins=tuple(by_place.values()))

    def _places_of(self, food: str, number: int | None) -> list[tuple[Meal, Course]]:
        meals = self._meals_numbered(number)
        return [(meal, item.course) for meal in meals for item in meal.items if item.food == food]

    def _require_meals(self) -> None:
        if not self.meals:
            raise Refusal("no_foods_to_change", revision=self.tracked.id)

    def _meals_numbered(self, number: int | None) -> tuple[Meal, ...]:
        """That one meal, or all of them for None."""
        self._require_meals()
        if number is not None and not 1 <= number <= len(self.meals):
            raise Refusal("meal_unknown", count=len(self.meals))
        return self.meals if number is None else self.meals[number - 1 : number]

    def _rows_of(self, food: str) -> set[str]:
        """Its id, and those of the rows that are the same food somewhere else."""
        own = self.foods.get(food)
        return {food, *(each.id for each in self.foods.values() if own and is_same_food(own, each))}

    def _allowed(self, name: str) -> Food:
        identity = self._id_of(name)
        if food := self.pantry.foods.get(identity):
            return food
        if objection := self.pantry.refused.get(identity):
            raise Refusal("food_not_allowed", food=name, objection=objection)
        raise Refusal("no_foods_to_change", revision=self.tracked.id)

    def _id_of(self, name: str) -> str:
        """Of two foods with one name, the one in the meals, or else one that is eaten at home."""
        if name in self.foods or name in self.choices.bans:
            return name
        named = [each for each in self.foods.values() if _spelling(name) in _spellings(each)]
        if not named:
            quoted = name[:_QUOTED_CHARACTERS]
            if similar := self._similar(quoted):
                raise Refusal("food_unknown", food=quoted, similar=similar)
            raise Refusal("food_unknown_with_none_like_it", food=quoted)
        eaten = {item.food for meal in self.meals for item in meal.items}
        return max(named, key=lambda each: (each.id in eaten, "home" in each.places)).id

    def _similar(self, name: str) -> tuple[str, ...]:
        """Those that it is part of, and then those that it may be a slip for."""
        word = _spelling(name)
        by_name = {each: food for food in self.foods.values() for each in _spellings(food)}
        names = [each for each in by_name if word in each] + get_close_matches(word, by_name)
        foods = dict.fromkeys(by_name[each] for each in names)
        return tuple(f"{food.name_ko} ({food.id})" for food in foods)[:_MOST_SIMILAR]


def _spellings(food: Food) -> tuple[str, str]:
    return _spelling(food.name_ko), _spelling(food.name_en)


def _spelling(name: str) -> str:
    """Both words for an egg are in daily use."""
    return folded(name).replace("계란", "달걀")
