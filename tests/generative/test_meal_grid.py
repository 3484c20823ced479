"""Ordinary customers get meals that add up, fit a message and hold none of their allergens.

Nothing here uses the pipeline's sums or its matching: the catalog's file is read afresh.
"""

import csv
import os
from functools import cache

import pytest

from pipelines.records.units import LANGUAGES, LOADS
from tests.support.meal_plans import offered, ordinary_plan
from tests.support.paths import SAMPLES
from workbench.wording.meals import MealWords
from workbench.wording.phrases import Phrases

IS_LONG = os.environ.get("HYPOTHESIS_PROFILE") == "long"
CUSTOMERS = range(504 if IS_LONG else 36)  # 36 is each budget, cooking level and allergy count
AROUND_THE_MEALS = 1_000  # the title, targets, explanation and actions, with room to reword them

# An allergy: its tags in the file, and the words in a name that give it away whatever the tags say.
SOY_SAUCE = "조림 불고기 갈비 제육 된장 무침 덮밥 비빔밥 초밥"
SEAFOOD_BRINE = "김치 깍두기"
GIVEN_AWAY = {
    "알류": ("egg", "달걀 에그 메추리알 마요"),
    "우유": ("milk", "우유 요거트 치즈 카페라테 프로틴"),
    "메밀": ("buckwheat", "메밀 막국수"),
    "땅콩": ("peanut", "땅콩"),
    "대두": ("soy", f"두부 두유 콩나물 콩국수 서리태 낫토 템페 {SOY_SAUCE}"),
    "밀": ("wheat", f"빵 베이글 또띠아 머핀 샌드위치 시리얼 {SOY_SAUCE}"),
    "고등어": ("mackerel", "고등어"),
    "게": ("crab", "게맛살 꽃게"),
    "새우": ("shrimp", f"새우 {SEAFOOD_BRINE}"),
    "돼지고기": ("pork", "돼지 제육 목살 햄에그"),
    "복숭아": ("peach", "복숭아"),
    "토마토": ("tomato", "토마토"),
    "아황산류": ("sulfites", "그래놀라"),
    "호두": ("walnut", "호두"),
    "닭고기": ("chicken", "닭 치킨"),
    "쇠고기": ("beef", "소고기 소불고기 우둔 설도 스테이크 육포 육회 설렁탕 갈비탕"),
    "오징어": ("squid", "오징어"),
    "조개류": ("molluscs", "조개 바지락 전복"),
    "잣": ("pine_nut", "잣"),
    "참깨": ("sesame", "참기름 김밥 비빔밥 시금치나물"),
    "들깨": ("perilla", "들기름 들깨"),
    "아몬드": ("almond", "아몬드"),
    "캐슈너트": ("cashew", "캐슈"),
    "생선": (
        "fish mackerel",
        f"고등어 삼치 연어 참치 대구 갈치 조기 가자미 코다리 동태 황태 북엇 초밥 {SEAFOOD_BRINE}",
    ),
}


@cache
def rows():
    path = SAMPLES / "catalog.csv"
    with path.open(encoding="utf-8-sig") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


@pytest.fixture(scope="module")
def grid():
    return [ordinary_plan(number) for number in CUSTOMERS]


@pytest.fixture(scope="module")
def served(grid):
    return [(targets, wanted, plan) for targets, wanted, plan in grid if plan.meals]


def test_nearly_everyone_gets_a_plan_and_the_rest_are_told_what_to_relax(grid, served):
    print(f"\n{len(served)} of {len(grid)} customers have meals")
    assert len(served) >= 0.97 * len(grid)
    assert all(bool(plan.meals) != bool(plan.obstacle) for _, _, plan in grid)


def test_every_kind_of_day_is_within_tolerance_in_integers(served):
    for targets, wanted, plan in served:
        assert len(plan.meals) == wanted.count
        for target in targets.standing:
            day = [each for meal in plan.meals for each in meal.portions(target.load)]
            miss = abs(sum(each.energy_kcal for each in day) - target.energy_kcal)
            assert 100 * miss <= 3 * target.energy_kcal
            for macro in ("protein_g", "carbs_g", "fat_g"):
                miss = abs(sum(getattr(each, macro) for each in day) - getattr(target, macro))
                assert miss <= 5 or 100 * miss <= 5 * getattr(target, macro)


def test_each_portion_has_the_nutrients_of_its_row(served):
    portions = {e for _, _, plan in served for meal in plan.meals for e in meal.portions("high")}
    for portion in portions:
        for name in ("energy_kcal", "protein_g", "carbs_g", "fat_g"):
            exact = float(rows()[portion.food][name]) * portion.grams / 100
            assert getattr(portion, name) == pytest.approx(exact, abs=0.501)


def test_no_allergen_is_in_any_meal_swap_or_fallback(served):
    checked = 0
    for _, wanted, plan in served:
        for allergy in wanted.allergies:
            tags, words = GIVEN_AWAY[allergy]
            for food in offered(plan):
                row = rows()[food.id]
                assert not set(tags.split()) & set(row["allergens"].split(", ")), (allergy, food.id)
                name = row["name_ko"].replace("통조림", "캔")  # a can is not braised
                assert not any(word in name for word in words.split()), (allergy, food.id)
                checked += 1
    assert checked > 20 * len(served)


def test_nothing_costs_or_takes_more_than_the_customer_has(served):
    costs, cooking = ["low", "standard", "high"], ["none", "microwave", "full"]
    for _, wanted, plan in served:
        for row in (rows()[food.id] for food in offered(plan)):
            assert costs.index(row["cost"]) <= costs.index(wanted.budget)
            assert cooking.index(row["cooking"]) <= cooking.index(wanted.cooking)


@pytest.mark.parametrize("language", LANGUAGES)
def test_meals_swaps_and_fallbacks_leave_room_in_the_message(served, language):
    longest = 0
    for _, wanted, plan in served:
        words = MealWords(Phrases(language), plan, list(LOADS))
        paragraphs = words.paragraphs(wanted, swaps=2, fallbacks=True)
        longest = max(
            longest, len("\n\n".join(map("\n".join, paragraphs)).encode("utf-16-le")) // 2
        )
    print(f"\nthe longest meals in {language}: {longest} units")
    assert longest + AROUND_THE_MEALS <= 4_096


class TestWhatACoachWouldFindOdd:
    """Each of these was once seen in a plan."""

    @pytest.fixture
    def days(self, served):
        return [
            [(meal, item, rows()[item.food]) for meal in plan.meals for item in meal.items]
            for _, _, plan in served
        ]

    @pytest.fixture
    def meals(self, served):
        return [meal for _, _, plan in served for meal in plan.meals]

    def test_a_meal_too_large_to_finish(self, meals):
        assert max(sum(e.energy_kcal for e in meal.portions("high")) for meal in meals) <= 1_300

    def test_a_full_meal_without_a_staple_a_protein_and_something_fresh(self, meals):
        for meal in meals:
            courses = {item.course for item in meal.items}
            if "snack" not in meal.sitting:
                assert {"staple", "main"} <= courses
                assert courses & {"vegetable", "fruit"}
            if meal.sitting == "lunch":
                assert meal.style == "rice"

    def test_pork_neck_at_breakfast_or_cereal_at_dinner(self, days):
        for meal, item, row in (each for day in days for each in day):
            time = "snack" if "snack" in meal.sitting else meal.sitting
            assert time in row["times"] or item.course == "extra"

    def test_two_kinds_of_rice_to_cook(self, days):
        for day in days:
            assert len({item.food for _, item, row in day if row["family"] == "rice"}) == 1

    def test_a_spoonful_of_rice_at_lunch_and_two_bowls_at_dinner(self, days):
        for day in days:
            for load in LOADS:
                grams = [e.portions[load].grams for _, e, row in day if row["family"] == "rice"]
                assert max(grams) - min(grams) <= 140

    def test_one_food_carrying_the_whole_carb_cycle(self, days):
        for _, item, row in (each for day in days for each in day):
            high, medium, low = (item.portions[load].grams for load in LOADS)
            assert 3 * low >= high >= medium >= low
            assert high == low or row["role"] in ("staple", "fruit")

    def test_the_same_protein_at_lunch_and_dinner_or_all_day(self, days):
        for day in days:
            proteins = [(meal, item, row) for meal, item, row in day if "protein" in row["role"]]
            families = [row["family"] for _, _, row in proteins]
            assert max(map(families.count, families)) <= 2
            assert len({item.food for _, item, _ in proteins}) == len(proteins)
            mains = {m.sitting: row["family"] for m, item, row in proteins if item.course == "main"}
            assert mains["lunch"] != mains["dinner"]

    def test_eggs_at_every_meal_or_a_day_of_cans(self, days):
        for day in days:
            assert sum(row["family"] == "egg" for _, _, row in day) <= 1
            canned = [row for _, _, row in day if "canned" in row["name_en"].lower()]
            assert len(canned) <= 1

    def test_tofu_or_canned_fish_with_toast(self, days):
        for meal, _, row in (each for day in days for each in day):
            assert meal.style == "rice" or not (row["family"] == "tofu" or row["unit"] == "can")

    def test_a_third_of_a_pack_of_rice(self, days):
        packs = [item for day in days for _, item, _ in day if item.food.startswith("instant")]
        assert {each.grams % 105 for item in packs for each in item.portions.values()} == {0}

    def test_two_rolls_of_gimbap_or_plain_rice_alone(self, meals):
        for bought in (each for m in meals for each in (m.convenience_store, m.eating_out)):
            families = [rows()[each.food]["family"] for each in bought]
            assert families != ["rice"]
            assert all(each.grams <= 250 for each in bought if "gimbap" in each.food)

    def test_the_same_fruit_or_vegetable_twice(self, days):
        for day in days:
            fresh = [item.food for _, item, row in day if row["role"] in ("fruit", "vegetable")]
            assert len(set(fresh)) == len(fresh)

    def test_radish_salad_beside_radish_kimchi(self, meals):
        clashes = [{"radish_salad", "kkakdugi"}, {"beef_mushroom_stir_fry", "oyster_mushrooms"}]
        for meal in meals:
            together = {item.food for item in meal.items}
            assert len({rows()[each]["family"] for each in together}) == len(together)
            assert not any(clash <= together for clash in clashes)

    def test_a_snack_that_is_only_squash_or_only_chicken(self, meals):
        for meal in (each for each in meals if each.style == "snack"):
            courses = {item.course for item in meal.items}
            assert courses & {"main", "drink"}
            assert courses & {"staple", "fruit"}

    def test_a_meal_with_next_to_no_protein(self, served):
        for targets, _, plan in served:
            for meal in (each for each in plan.meals if each.style != "snack"):
                protein_g = sum(each.protein_g for each in meal.portions("medium"))
                assert 10 * protein_g >= targets.protein_g

    def test_soup_all_day(self, meals):
        assert {m.sitting for m in meals for item in m.items if item.course == "soup"} == {"dinner"}

    def test_portions_that_nobody_can_measure(self, days):
        for _, item, row in (each for day in days for each in day):
            for portion in item.portions.values():
                twelfths = 12 * portion.grams / int(row["unit_g"])
                assert twelfths % 3 == 0 or twelfths % 4 == 0
                assert row["unit"] != "g" or portion.grams % 5 == 0

    def test_half_a_banana_from_a_shop_or_yogurt_with_plain_rice(self, meals):
        for bought in (meal.convenience_store for meal in meals if meal.convenience_store):
            base, *extras = (rows()[each.food] for each in bought)
            assert all(e.grams % int(rows()[e.food]["unit_g"]) == 0 for e in bought[1:])
            for extra in extras:
                assert ("rice" if base["family"] == "rice" else "snack") in extra["styles"]

    def test_a_swap_or_fallback_that_is_no_equivalent(self, served):
        for _, _, plan in served:
            for meal in plan.meals:
                size = sum(each.energy_kcal for each in meal.portions(plan.usual))
                for bought in filter(None, (meal.convenience_store, meal.eating_out)):
                    assert abs(sum(e.energy_kcal for e in bought) - size) <= max(50, 0.15 * size)
                for item in meal.items:
                    own = item.portions[plan.usual].energy_kcal
                    assert all(abs(e.energy_kcal - own) <= max(40, 0.2 * own) for e in item.swaps)

    def test_most_meals_have_somewhere_to_buy_them_and_most_mains_a_swap(self, served):
        meals = [meal for _, wanted, plan in served if not wanted.allergies for meal in plan.meals]
        mains = [item for meal in meals for item in meal.items if item.course in ("staple", "main")]
        shares = [
            sum(bool(meal.convenience_store) for meal in meals) / len(meals),
            sum(bool(meal.eating_out) for meal in meals) / len(meals),
            sum(bool(item.swaps) for item in mains) / len(mains),
        ]
        print(f"\nwithout allergies, shop, eating out and swaps: {shares}")
        assert min(shares) >= 0.85
