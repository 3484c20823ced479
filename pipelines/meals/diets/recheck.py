"""Checks meals that were made earlier against what is known today."""

from dataclasses import dataclass
from functools import cached_property

from pipelines.history.customer import Customer
from pipelines.history.practice import Practice
from pipelines.meals.diets.allergens import Allergies
from pipelines.meals.diets.tastes import dislikes_of
from pipelines.records.authority import MealConstraints
from pipelines.records.foods import Food
from pipelines.records.meals import MealPlan


@dataclass(frozen=True)
class Recheck:
    """Every food in a plan's meals, swaps and fallbacks, under today's constraints."""

    foods: list[Food]
    catalog: list[Food]
    constraints: MealConstraints

    @cached_property
    def allergies(self) -> Allergies:
        return Allergies.of(self.constraints.allergies)

    @property
    def allergenic(self) -> list[Food]:
        return [food for food in self.foods if self.allergies.forbid(food)]

    @property
    def is_unsafe(self) -> bool:
        """An allergy that the catalog does not track could be in any of them."""
        return bool(self.allergenic or self.allergies.unmatched)

    @property
    def fails(self) -> bool:
        dislikes = dislikes_of(self.constraints, self.catalog)
        return self.is_unsafe or any(e.excludes(food) for e in dislikes for food in self.foods)


def recheck(plan: MealPlan | None, customer: Customer, practice: Practice) -> Recheck | None:
    """None where there are no meals, or nothing to hold them against."""
    constraints = customer.authority.meal_constraints
    if plan is None or not plan.meals or constraints is None:
        return None
    # A food that has left the catalog is judged by the last row that it had.
    known = {food.id: food for row in practice.catalogs for food in row.event.foods}
    return Recheck([known[each] for each in plan.labels], list(known.values()), constraints)


def must_be_withheld(plan: MealPlan | None, customer: Customer, practice: Practice) -> bool:
    """Whether its meals may no longer be put before the customer."""
    checked = recheck(plan, customer, practice)
    return checked is not None and checked.fails
