"""Allergies, likes and dislikes as people write them, and the foods that each keeps out."""

import pytest
from msgspec import structs

from pipelines.meals.diets.allergens import Allergies
from pipelines.meals.diets.pantry import pantry_for, unmatched_exclusions
from tests.support.meal_plans import constraints, foods
from workbench.catalog.doubts import doubts_about


def pantry(bans=(), **wanted):
    return pantry_for(foods().values(), constraints(budget="high", **wanted), bans)


def unsure_of(**wanted):
    return unmatched_exclusions(list(foods().values()), constraints(**wanted))


@pytest.mark.parametrize(
    ("written", "gone", "stays"),
    [
        ("소", "beef_round", "lettuce_wraps"),
        ("고추", "kimchi jeyuk", "white_kimchi"),
        ("onion", "oyster_mushrooms", "broccoli"),
        ("cucumber", "egg_sandwich", "broccoli"),
        ("회", "yukhoe_bibimbap sushi", "blanched_squid"),
        ("생선회", "sashimi_rice", "grilled_cod"),
        ("날것", "sushi", "strawberries"),
        ("비건식", "milk", "tofu"),
        ("락토 베지테리언", "boiled_egg grilled_cod", "milk"),
        ("페스코 베지테리언", "pork_neck", "grilled_cod"),
        ("채식 위주", "grilled_cod", "boiled_egg"),
        ("채식(우유, 계란은 먹음)", "grilled_cod", "milk boiled_egg"),
        ("채식(우유는 안 먹음)", "grilled_cod milk", "boiled_egg"),
        ("돼지고기 안 먹어요", "jeyuk", "beef_round"),
        ("오이 싫어요", "cucumber", "broccoli"),
        ("오이가 싫어요", "cucumber", "broccoli"),
        ("매운맛", "dakgalbi", "grilled_cod"),
        ("과일", "banana", "broccoli"),
        ("햄", "gimbap", "vegetable_gimbap chamnamul"),
        ("무", "kkakdugi beef_radish_soup", "greek_yogurt spinach_namul"),
    ],
)
def test_an_exclusion_keeps_out_what_it_means_and_no_more(written, gone, stays):
    entries = tuple(written.split(","))  # as a form splits them
    assert set(pantry(exclusions=entries).foods) & {*gone.split(), *stays.split()} == {
        *stays.split()
    }
    assert unsure_of(exclusions=entries) == ()


def test_one_that_is_only_part_of_a_name_is_pointed_out():
    assert "steamed_squash" not in pantry(exclusions=("호박",)).foods
    assert unsure_of(exclusions=("호박", "파", "양파")) == ("호박", "파")


@pytest.mark.parametrize(
    ("written", "gone"),
    [
        ("오이 싫어함", "cucumber"),
        ("돼지고기 제외", "jeyuk"),
        ("채식", "beef_round"),
        ("안 매운 음식", "jeyuk"),
        ("no mushrooms", "grilled_mushrooms"),
    ],
)
def test_a_dislike_among_the_likes_is_still_a_dislike(written, gone):
    assert pantry(preferences=(written,)).refused[gone] == "exclusion"


def test_a_liking_for_meat_rules_nothing_out_and_an_unknown_dislike_is_pointed_out():
    assert pantry(preferences=("고기", "닭 안심")).refused == {}
    assert unsure_of(preferences=("번데기 싫어함", "번데기")) == ("번데기 싫어함",)


@pytest.mark.parametrize(
    ("home", "out"),
    [
        ("jeyuk", "restaurant_jeyuk"),
        ("bagel", "cafe_bagel"),
        ("spanish_mackerel", "restaurant_fish"),
        ("beef_bulgogi", "restaurant_bulgogi"),
        ("pork_neck", "restaurant_pork_neck"),
    ],
)
def test_a_ban_holds_at_home_and_eating_out(home, out):
    assert set(pantry(bans=(home,)).refused) == set(pantry(bans=(out,)).refused) == {home, out}


@pytest.mark.parametrize("written", ["알레르기 없음", "없습니다", "X", "N/A"])
def test_saying_that_there_is_no_allergy_is_none(written):
    assert Allergies.of([written]) == Allergies.of([])


def test_part_of_an_egg_and_all_pulses_are_matched():
    assert Allergies.of(["계란(흰자)"]) == Allergies.of(["계란"])
    assert set(pantry(allergies=("콩류",)).refused) >= {"tofu", "peanuts", "lentils"}


@pytest.mark.parametrize(
    ("name", "allergen"),
    [
        *(("갈치조림", "fish"), ("가자미찜", "fish"), ("굴전", "molluscs"), ("잣죽", "pine_nut")),
        *(("어묵볶음", "fish"), ("간장불고기", "soy"), ("배추김치", "shrimp")),
        *(("제육덮밥", "pork"), ("햄구이", "pork")),
    ],
)
def test_a_dish_without_what_it_usually_contains_is_queried(name, allergen):
    [doubt] = doubts_about(structs.replace(foods()["banana"], name_ko=name))
    assert allergen in doubt.params["allergens"]
