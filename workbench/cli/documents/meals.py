"""The JSON of a plan's meals. Scripts depend on these keys."""

from msgspec import structs

from pipelines.meals.nutrients import total
from pipelines.records.foods import Weighed
from pipelines.records.meals import Course, Meal, MealPlan, Portion, Sitting
from pipelines.records.targets import Macros
from pipelines.records.units import LOADS, Load
from workbench.wording.meals import amount_text
from workbench.wording.phrases import Phrases


class PortionDocument(Portion):
    name: str
    amount: str
    weighed: Weighed


class ItemDocument(PortionDocument):
    course: Course
    swaps: list[PortionDocument]


class MealDocument(Macros):
    """Swaps and fallbacks are sized for the week's usual day, and are the same under each load."""

    sitting: Sitting
    items: list[ItemDocument]
    convenience_store: list[PortionDocument]
    eating_out: list[PortionDocument]


def meals_document(plan: MealPlan | None) -> dict[Load, list[MealDocument]] | None:
    if plan is None or not plan.meals:
        return None
    return {load: [_meal(plan, meal, load) for meal in plan.meals] for load in LOADS}


def _meal(plan: MealPlan, meal: Meal, load: Load) -> MealDocument:
    items = [
        ItemDocument(
            **structs.asdict(_portion(plan, item.portions[load])),
            course=item.course,
            swaps=[_portion(plan, each) for each in item.swaps],
        )
        for item in meal.items
    ]
    return MealDocument(
        **structs.asdict(total(meal.portions(load))),
        sitting=meal.sitting,
        items=items,
        convenience_store=[_portion(plan, each) for each in meal.convenience_store],
        eating_out=[_portion(plan, each) for each in meal.eating_out],
    )


def _portion(plan: MealPlan, portion: Portion) -> PortionDocument:
    label = plan.labels[portion.food]
    return PortionDocument(
        **structs.asdict(portion),
        name=label.name(plan.language),
        amount=amount_text(Phrases(plan.language), label, portion.grams),
        weighed=label.weighed,
    )
