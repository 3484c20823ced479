"""How the demo's showcase customers eat, by their names."""

from typing import Any, Final

from msgspec import convert

from workbench.roster.form import MealsForm


def _meals(count: int, budget: str = "standard", cooking: str = "full", **more: Any) -> MealsForm:
    stated = {"count": count, "budget": budget, "cooking": cooking, "allergies": []}
    return convert(stated | more, MealsForm)


MEALS: Final = {
    "김예준": _meals(4, preferences=["닭가슴살"], training_time="19:00"),
    "이서연": _meals(3, allergies=["새우"], preferences=["고구마"], training_time="07:00"),
    "박도윤": _meals(3, cooking="microwave", exclusions=["오이"], training_time="20:00"),
    "최현우": _meals(4, budget="low"),
    "정하은": _meals(3, exclusions=["채식"]),
    "강민재": _meals(5, budget="high", preferences=["소고기"], training_time="18:30"),
    "윤지우": _meals(4, cooking="none", allergies=["우유"]),
    "Alex Morgan": _meals(4, allergies=["peanuts"], preferences=["oats"], training_time="07:00"),
    "한수아": _meals(3, budget="high", preferences=["연어"]),
    "오태양": _meals(3, budget="low", cooking="microwave", training_time="12:00"),
    "송유나": _meals(4, allergies=["복숭아"], exclusions=["매운 음식"]),
    "임지호": _meals(4, training_time="21:00"),
}
