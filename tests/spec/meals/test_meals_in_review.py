"""Meals in a revision: its message and warnings, when it goes stale, and an operator's say."""

import pytest
from msgspec import structs

from pipelines.records.adaptive import Choices
from pipelines.records.findings import Refusal
from pipelines.records.foods import catalog_of
from pipelines.records.meals import Pin
from tests.support.builders import OPERATOR, d
from tests.support.desk import desk_after
from tests.support.meal_plans import eaten, foods
from workbench.catalog.sheet import starter_catalog
from workbench.catalog.versions import approve_catalog
from workbench.review.actions import revising
from workbench.review.actions.foods import FoodRequest, change_foods
from workbench.review.card.remarks import pressing_warnings
from workbench.wording.explaining import Explained
from workbench.wording.phrases import Phrases

MEALS = {"count": 4, "allergies": ["새우"], "budget": "standard", "cooking": "full"}
SCHEDULE = {"mon": "high", "tue": "medium", "thu": "high", "fri": "medium"}


def served(desk):
    """c001's cut to 2,000 kcal is proposed, with four meals."""
    approve_catalog(desk.home, starter_catalog(), OPERATOR)
    desk.stalled(meals=MEALS, schedule=SCHEDULE)


def without_a_catalog(desk):
    desk.stalled(meals=MEALS)


@pytest.fixture
def desk(tmp_path):
    return desk_after(served, tmp_path)


def content(desk):
    return desk.revision(desk.latest()).content


def plan(desk):
    return content(desk).meal_plan


def lunch_main(desk):
    return plan(desk).meals[1].items[1].food


def change(desk, act, food="", other="", meal=None):
    request = FoodRequest(act=act, food=food, other=other, meal=meal)
    return change_foods(desk.home, desk.latest(), request, OPERATOR)


def reword(desk, wording):
    revising.edit(desk.home, desk.latest(), Choices(energy_kcal=2_000, wording=wording), OPERATOR)


def warnings(desk):
    return "\n".join(Explained.of_revision(Phrases("en"), content(desk)).warnings)


def without(food):
    return catalog_of(each for each in foods().values() if each.id != food)


class TestTheMessage:
    def test_has_the_meals_between_the_targets_and_the_actions(self, desk):
        message = content(desk).message
        parts = ["요일별 목표", "Meal 1 · 아침", "공기(", "Meal 4 · 저녁", " = ", "Meal 4 편의점"]
        parts += ["Meal 4 외식", "성분표를 확인", "이번 주 할 일"]
        assert sorted(parts, key=message.index) == parts
        assert "no_meal_plan" not in content(desk).warnings

    def test_gives_one_amount_to_someone_whose_days_are_all_alike(self, desk):
        desk.update(meals=MEALS, language="en")
        desk.run()
        assert "Meal 2 · Lunch" in content(desk).message
        assert " / " not in content(desk).message

    def test_holds_two_thousand_characters_of_wording_beside_all_of_it(self, desk):
        reword(desk, "가" * 2_000)
        assert "Meal 4 외식" in content(desk).message
        assert "meals_shortened" not in content(desk).warnings

    def test_gives_up_fallbacks_for_longer_wording_and_says_so(self, desk):
        reword(desk, "가" * 2_800)
        assert "Meal 4 · 저녁" in content(desk).message
        assert "Meal 4 외식" not in content(desk).message
        assert "the fallbacks were left out" in warnings(desk)

    def test_never_gives_up_the_meals_unless_the_operator_does(self, desk):
        with desk.refuses("message_too_long"):
            reword(desk, "가" * 3_600)
        change(desk, "leave_out")
        reword(desk, "가" * 3_600)
        assert "Meal 1" not in content(desk).message


class TestWithoutMeals:
    def test_a_missing_catalog_only_warns_and_its_approval_brings_the_meals(self, tmp_path):
        desk = desk_after(without_a_catalog, tmp_path)
        assert "No food catalog has been approved" in warnings(desk)
        assert "no_meal_plan" not in pressing_warnings(content(desk))
        approve_catalog(desk.home, starter_catalog(), OPERATOR)
        assert desk.stale(desk.latest()) == ["catalog"]
        desk.run()
        assert len(plan(desk).meals) == 4

    def test_an_unmatched_allergy_is_named_and_the_targets_can_still_go(self, desk):
        desk.update(meals=MEALS | {"allergies": ["키위"]})
        desk.run()
        assert "tracks: 키위." in warnings(desk)
        assert "no_meal_plan" in pressing_warnings(content(desk))
        assert "Meal 1" not in desk.message(desk.handed_over(desk.latest()))

    def test_a_customer_without_constraints_is_untouched_by_the_catalog(self, desk):
        desk.update()
        desk.run()
        assert "has no meal constraints" in warnings(desk)
        approve_catalog(desk.home, without("pear"), OPERATOR)
        assert desk.stale(desk.latest()) == []

    def test_a_plan_whose_meals_were_left_out_can_go_whatever_the_catalog(self, desk):
        change(desk, "leave_out")
        approve_catalog(desk.home, without("pear"), OPERATOR)
        assert desk.stale(desk.latest()) == []
        assert "Meal 1" not in desk.message(desk.handed_over(desk.latest()))


class TestANewCatalog:
    def test_makes_the_plan_stale_and_replaces_only_the_food_that_went(self, desk):
        before, gone = eaten(plan(desk)), lunch_main(desk)
        approve_catalog(desk.home, without(gone), OPERATOR)
        with desk.refuses("revision_blocked"):
            desk.approved(desk.latest())
        desk.run()
        assert set(before) - set(eaten(plan(desk))) == {gone}

    def test_leaves_a_stored_plan_as_it_was(self, desk):
        revision = desk.handed_over(desk.latest())
        before = desk.revision(revision).content
        approve_catalog(desk.home, without(lunch_main(desk)), OPERATOR)
        assert desk.revision(revision).content == before


class TestAnOperatorsSay:
    def test_a_swap_makes_a_new_revision_and_voids_the_approval(self, desk):
        old, gone = desk.approved(desk.latest()), lunch_main(desk)
        change(desk, "swap", foods()[gone].name_ko, "삼치구이")
        assert (desk.revision(old).state, lunch_main(desk)) == ("replaced", "spanish_mackerel")
        assert content(desk).reasons == desk.revision(old).content.reasons
        assert content(desk).targets == desk.revision(old).content.targets

    def test_swapping_the_rice_changes_the_whole_pot(self, desk):
        change(desk, "swap", plan(desk).meals[1].items[0].food, "white_rice")
        assert {each for each in eaten(plan(desk)) if "rice" in each} == {"white_rice"}

    def test_a_sweet_potato_stands_in_for_rice_as_the_message_says(self, desk):
        change(desk, "swap", plan(desk).meals[1].items[0].food, "군고구마", meal=2)
        lunch = plan(desk).meals[1]
        assert (lunch.style, lunch.items[0].food) == ("rice", "roast_sweet_potato")

    def test_another_staple_brings_its_own_kind_of_breakfast(self, desk):
        change(desk, "swap", plan(desk).meals[0].items[0].food, "식빵", meal=1)
        change(desk, "swap", "식빵", "오트밀")
        assert (plan(desk).meals[0].style, eaten(plan(desk))[0]) == ("bowl", "oats")

    def test_banning_a_restaurants_dish_takes_it_off_the_table_at_home_too(self, desk):
        change(desk, "swap", lunch_main(desk), "삼치구이")
        change(desk, "ban", "restaurant_fish")
        assert "삼치구이" not in content(desk).message
        change(desk, "free", "삼치구이")
        assert plan(desk).choices.bans == ()

    def test_a_refusal_names_its_cause_or_what_may_have_been_meant(self, desk):
        for food, said in [
            ("연어구이", "budget"),
            ("삶은 계란들", "boiled_egg"),
            ("계란", "fried_egg"),
        ]:
            with pytest.raises(Refusal) as raised:
                change(desk, "pin", food)
            assert said in Phrases("en").refusal(raised.value)

    def test_a_ban_reaches_swaps_and_fallbacks_and_can_be_taken_back(self, desk):
        banned = plan(desk).meals[1].convenience_store[0].food
        change(desk, "ban", banned)
        assert banned not in plan(desk).labels
        change(desk, "free", banned)
        assert banned in plan(desk).labels

    def test_a_pin_changes_no_portion_and_outlasts_new_foods(self, desk):
        message, kept, before = content(desk).message, lunch_main(desk), eaten(plan(desk))
        assert change(desk, "pin", kept).changed
        assert content(desk).message == message
        change(desk, "new")
        assert lunch_main(desk) == kept
        assert eaten(plan(desk)) != before

    def test_next_weeks_plan_keeps_the_foods_the_pins_and_the_bans(self, desk):
        change(desk, "new")
        change(desk, "ban", lunch_main(desk))
        change(desk, "pin", "banana", meal=1)
        told = plan(desk)
        desk.handed_over(desk.latest())
        desk.go_to(d(36))
        desk.log(30, 36, energy_kcal=2_000, g_per_day=-60)
        [following] = desk.run()
        assert following.content.meal_plan == told

    def test_a_repeat_changes_nothing(self, desk):
        revision, request = desk.latest(), FoodRequest(act="new")
        first, second = (change_foods(desk.home, revision, request, OPERATOR) for _ in range(2))
        assert (second.tracked.id, second.changed) == (first.tracked.id, False)

    @pytest.mark.parametrize(
        ("code", "asked"),
        [
            ("food_not_allowed", ("pin", "새우구이")),
            ("food_unknown", ("ban", "닭가슴")),
            ("food_unknown_with_none_like_it", ("ban", "zzzz")),
            ("food_does_not_fit", ("pin", "pork_neck", "", 1)),
            ("food_not_in_plan", ("swap", "tempeh", "tofu")),
            ("meal_unknown", ("pin", "tofu", "", 5)),
        ],
    )
    def test_what_cannot_be_done_is_refused(self, desk, code, asked):
        with desk.refuses(code):
            change(desk, *asked)

    def test_a_change_that_would_cost_the_meals_is_refused_with_its_cause(self, desk):
        staples = tuple(food.id for food in foods().values() if food.role == "staple")
        pins = (Pin(sitting="lunch", course="main", food="tofu"),)
        choices = structs.replace(plan(desk).choices, bans=staples, pins=pins)
        with desk.refuses("foods_impossible") as raised:
            revising.edit(desk.home, desk.latest(), Choices(foods=choices), OPERATOR)
        assert raised.value.finding.params["cause"] == "bans"
