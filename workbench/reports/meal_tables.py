"""A plan's meals and its shopping list, as the tables of a report."""

from pipelines.meals.shopping import shopping_list
from pipelines.records.meals import Meal
from pipelines.records.targets import Targets
from workbench.reports.analysis_text import Table
from workbench.wording.meals import MealWords, amount_text


def meal_table(words: MealWords, meal: Meal) -> Table:
    loads = words.loads if words.varies else words.loads[:1]
    headers = [words.say(f"meal_load.{load}") if words.varies else "" for load in loads]
    rows = [
        [words.name(item.food), *(words.amount(item.portions[load]) for load in loads)]
        for item in meal.items
    ]
    return Table(words.title(meal), ["", *headers], rows)


def shopping_tables(words: MealWords, targets: Targets) -> list[Table]:
    """One for each part of a shop."""
    say, aisles = words.say, dict[str, list[list[str]]]()
    for food, grams in shopping_list(words.plan, (day.load for day in targets.days)).items():
        label = words.plan.labels[food]
        row = [words.name(food), amount_text(say, label, grams)]
        aisles.setdefault(say(f"aisle.{label.role}"), []).append(row)
    return [Table(aisle, ["", ""], rows) for aisle, rows in aisles.items()]
