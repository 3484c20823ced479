"""Finds foods in prose that a plan does not have. It knows the catalog's and the common ones."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from pipelines.records.foods import Catalog
from pipelines.records.meals import MealPlan
from workbench.prose.measures import WORD_END
from workbench.prose.quantities import legible


def planned_foods(plan: MealPlan | None) -> list[str]:
    """In the customer's language."""
    return sorted({each.name(plan.language) for each in plan.labels.values()}) if plan else []


def foods_outside(text: str, plan: MealPlan | None, catalog: Catalog | None) -> list[str]:
    text = legible(text).casefold()
    labels = plan.labels.values() if plan else ()
    planned = " / ".join(f"{each.name_ko} / {each.name_en}" for each in labels).casefold()
    listed = [
        name.casefold()
        for food in (catalog.foods if catalog else ())
        for name in (food.name_ko, food.name_en)
        if len(name) > 1
    ]
    return [
        food
        for food in dict.fromkeys([*_common_foods(), *listed])
        if _names(text, food) and not _names(planned, food)
    ]


def _names(text: str, food: str) -> bool:
    if food not in text:
        return False
    if food.isascii():
        return re.search(rf"\b{re.escape(food)}(?:e?s)?\b", text) is not None
    # One syllable is a food only as a word of its own, and 라면 is also the ending "if".
    if len(food) == 1 or food in ("라면", "과자"):
        return re.search(rf"(?<![가-힣]){food}(?:{WORD_END})", text) is not None
    return True


@cache
def _common_foods() -> list[str]:
    lists = tomllib.loads((files(__package__) / "food_words.toml").read_text(encoding="utf-8"))
    return [word for words in lists.values() for word in words.split()]
