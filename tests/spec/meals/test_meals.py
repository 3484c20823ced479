"""What the solver makes of a customer's allergies, dislikes, likes and training."""

import subprocess
import sys
import unicodedata
from datetime import time
from functools import cache

import pytest
from msgspec import structs

from pipelines.meals.diets.allergens import allergens_named
from pipelines.meals.diets.pantry import pantry_for
from pipelines.meals.shopping import shopping_list
from pipelines.records.event import digest_of
from pipelines.records.foods import catalog_of
from pipelines.records.meals import FoodChoices, Obstacle, Pin
from tests.support.meal_plans import WEEK, constraints, cycled, eaten, foods, offered, planned
from workbench.wording.meals import amount_text
from workbench.wording.phrases import Phrases

SMALL = cycled(1_600, 100, 44)


@cache
def usual():
    return planned()


def allowed(**wanted):
    return set(pantry_for(foods().values(), constraints(budget="high", **wanted), ()).foods)


class TestAllergies:
    @pytest.mark.parametrize(
        "word",
        ["계란", "달걀", "난류", "알류", "EGG", " Eggs ", "ｅｇｇ", "계란 알레르기", "egg allergy"],
    )
    def test_every_name_for_egg_is_egg(self, word):
        assert allergens_named(word) == {"egg"}
        assert allergens_named(unicodedata.normalize("NFD", word)) == {"egg"}

    def test_a_group_takes_in_its_members(self):
        assert allergens_named("갑각류") == {"crab", "shrimp"}
        assert allergens_named("생선") == {"fish", "mackerel"}
        assert allergens_named("견과류") >= {"walnut", "pine_nut", "almond", "cashew", "peanut"}

    def test_what_a_dish_usually_contains_counts(self):
        assert "kimchi" not in allowed(allergies=("새우",))
        assert "beef_bulgogi" not in allowed(allergies=("밀",)) | allowed(allergies=("대두",))

    def test_two_written_as_one_are_both_kept_out(self):
        assert allowed(allergies=("우유, 땅콩",)).isdisjoint({"milk", "peanuts"})

    @pytest.mark.parametrize("word", ["키위", "새우 게", "gluten", "?"])
    def test_one_that_cannot_be_matched_blocks_the_meals(self, word):
        plan = planned(allergies=("우유", word))
        assert (plan.meals, plan.obstacle) == (
            (),
            Obstacle(cause="allergy_unmatched", words=(word,)),
        )

    def test_a_food_of_unknown_allergens_is_only_for_those_with_none(self):
        unknown = [structs.replace(foods()["banana"], allergens=None)]
        assert pantry_for(unknown, constraints(allergies=("없음",)), ()).foods
        assert not pantry_for(unknown, constraints(allergies=("잣",)), ()).foods

    def test_no_pin_outlasts_an_allergy(self):
        pin = Pin(sitting="lunch", course="main", food="grilled_shrimp")
        plan = planned(choices=FoodChoices(pins=(pin,)), allergies=("새우",))
        assert plan.meals
        assert ("grilled_shrimp" in plan.labels, plan.choices.pins) == (False, ())


class TestLikesAndDislikes:
    @pytest.mark.parametrize(
        ("word", "diets"), [("채식", {"vegan", "vegetarian"}), ("Vegan", {"vegan"})]
    )
    def test_a_diet_holds_for_swaps_and_fallbacks_too(self, word, diets):
        plan = planned(SMALL, exclusions=(word,))
        assert {food.diet for food in offered(plan)} == diets

    @pytest.mark.parametrize(
        ("word", "gone", "stays"),
        [
            ("오이", "gimbap", "chicken_soup"),
            ("mushrooms", "grilled_mushrooms", "broccoli"),
            ("돼지고기 제외", "tteokgalbi", "beef_round"),
            ("매운 음식", "dakgalbi", "grilled_cod"),
            ("dairy-free", "toast", "soy_milk"),
            ("밥", "brown_rice", "oats"),
            ("배", "pear", "napa_wraps"),
        ],
    )
    def test_an_exclusion_may_be_an_ingredient_or_part_of_a_name(self, word, gone, stays):
        assert {gone, stays} & allowed(exclusions=(word,)) == {stays}

    def test_an_exclusion_that_matches_nothing_is_pointed_out(self):
        assert planned(exclusions=("번데기", "오이")).unmatched_exclusions == ("번데기",)

    def test_what_is_liked_is_served(self):
        assert "dakgalbi" not in eaten(usual())
        assert "dakgalbi" in eaten(planned(preferences=("닭갈비",), earlier=usual()))

    def test_someone_who_cooks_gets_no_instant_rice_and_meat_or_fish_twice(self):
        lunch, dinner = (
            meal.items for meal in usual().meals if meal.sitting in ("lunch", "dinner")
        )
        for staple, main, *_ in (lunch, dinner):
            assert (foods()[staple.food].cooking, foods()[main.food].role) == ("full", "protein")

    def test_without_kimchi_there_is_a_second_vegetable(self):
        lunch = planned(allergies=("새우",)).meals[1]
        assert [foods()[item.food].role for item in lunch.items].count("vegetable") == 2

    def test_a_food_that_is_not_everyday_waits_until_it_is_needed(self):
        assert all(foods()[each].is_everyday for each in eaten(usual()))


@pytest.mark.parametrize(("hour", "nearest"), [(7, "breakfast"), (12, "lunch"), (19, "dinner")])
def test_carbs_lean_toward_training(hour, nearest):
    plan = planned(training_time=time(hour))
    for load in ("high", "medium"):
        carbs = {m.sitting: sum(each.carbs_g for each in m.portions(load)) for m in plan.meals}
        assert carbs[nearest] == max(carbs.values())
    assert [meal.sitting for meal in plan.meals if meal.training == "after"] == [nearest]


class TestWhatCannotBeDone:
    def test_too_much_for_two_meals_names_a_number_that_would_do(self):
        plan = planned(cycled(3_400, 170, 88), count=2)
        assert plan.obstacle.cause == "too_few_meals"
        assert planned(cycled(3_400, 170, 88), count=plan.obstacle.count).meals

    @pytest.mark.parametrize(
        ("tag", "wanted", "cause"),
        [
            ({"cost": "high"}, {}, "budget"),
            ({"cooking": "full"}, {"cooking": "none"}, "cooking"),
            ({"diet": "meat"}, {"exclusions": ("채식",)}, "exclusions"),
            ({"allergens": ("wheat",)}, {"allergies": ("밀",)}, "allergies"),
        ],
    )
    def test_the_constraint_that_rules_out_every_staple_is_named(self, tag, wanted, cause):
        tagged = [structs.replace(e, **tag) if e.role == "staple" else e for e in foods().values()]
        assert planned(catalog=catalog_of(tagged), **wanted).obstacle == Obstacle(cause=cause)

    def test_with_no_single_cause_it_says_so(self):
        only_fruit = catalog_of(food for food in foods().values() if food.role == "fruit")
        assert planned(catalog=only_fruit).obstacle == Obstacle(cause="targets")


class TestFromOnePlanToTheNext:
    def test_the_same_inputs_give_the_same_plan_in_another_process(self):
        script = "from tests.support.meal_plans import *; import pipelines.records.event as e;"
        script += "print(e.digest_of(planned()))"
        printed = subprocess.run(
            [sys.executable, "-c", script], capture_output=True, text=True, check=True, timeout=60
        )
        assert printed.stdout.strip() == digest_of(usual())

    def test_two_customers_do_not_get_the_same_meals(self):
        assert eaten(planned(key="c002")) != eaten(usual())

    def test_an_unchanged_plan_keeps_even_meals_that_it_would_not_have_chosen(self):
        theirs = planned(key="c002")
        assert planned(earlier=theirs).meals[1].portions("low") == theirs.meals[1].portions("low")

    def test_a_cut_keeps_the_foods_and_takes_it_from_the_portions(self):
        theirs = planned(key="c002")
        after = planned(cycled(2_150, 150, 58), earlier=theirs)
        assert eaten(after) == eaten(theirs)
        assert after.meals != theirs.meals

    def test_new_foods_are_mostly_new(self):
        after = planned(earlier=usual(), choices=FoodChoices(round=1))
        assert len(set(eaten(after)) & set(eaten(usual()))) <= len(eaten(after)) // 4


@pytest.mark.parametrize(
    ("food", "grams", "korean", "english"),
    [
        ("brown_rice", 210, "1공기(210g)", "1 bowl (210 g)"),
        ("brown_rice", 280, "1⅓공기(280g)", "1⅓ bowls (280 g)"),
        ("tofu", 100, "⅓모(100g)", "⅓ block (100 g)"),
        ("boiled_egg", 100, "2개(100g)", "×2 (100 g)"),
        ("grilled_cod", 120, "120g", "120 g"),
    ],
)
def test_portions_are_said_as_people_say_them(food, grams, korean, english):
    said = [amount_text(Phrases(each), foods()[food], grams) for each in ("ko", "en")]
    assert said == [korean, english]


def test_a_shopping_list_adds_up_the_weeks_days():
    rice = usual().meals[1].items[0].food
    portions = [e.portions for meal in usual().meals for e in meal.items if e.food == rice]
    week_g = sum(2 * e["high"].grams + 2 * e["medium"].grams + 3 * e["low"].grams for e in portions)
    listed = shopping_list(usual(), WEEK)
    assert set(listed) == set(eaten(usual()))
    assert (listed[rice] % 210, (listed[rice] - week_g) // 210) == (0, 0)  # whole bowls, rounded up
