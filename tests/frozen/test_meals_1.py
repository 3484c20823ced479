"""A home with two catalog versions and plans with and without meals. Never change those files."""

import pytest

from tests.frozen.homes import desk_at, types_read_in_full
from tests.support.builders import d


@pytest.fixture
def desk(tmp_path):
    desk = desk_at("meals-1", tmp_path)
    desk.go_to(d(30))
    return desk


def test_every_stored_value_is_still_read(desk):
    assert types_read_in_full(desk.home.practice, desk.ledgers.adaptive)


def test_it_still_means_the_same_and_the_next_plan_carries_on_from_it(desk):
    case = desk.case()
    foods = {food.id: food for food in case.practice.catalog.foods}
    assert ("pear" in foods, foods["tofu"].allergens) == (False, None)
    blocked, told = (each.content.meal_plan for each in case.customer.revisions)
    assert blocked.obstacle.words == ("키위",)
    assert (told.meals[1].items[1].food, told.choices.bans) == ("beef_round", ("pork_leg",))
    assert desk.revision(desk.own_plan()).content.meal_plan.choices == told.choices
