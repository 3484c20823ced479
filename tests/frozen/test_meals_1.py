"""A home with two catalog versions and plans with and without meals. Never change those files."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from tests.frozen.test_format_1 import ENVELOPE, holds
from tests.support.builders import d
from tests.support.desk import Desk


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path / "home", ready=False)
    shutil.copytree(Path(__file__).with_name("meals-1"), desk.home.path, dirs_exist_ok=True)
    desk.go_to(d(30))
    return desk


def test_every_stored_value_is_still_read(desk):
    for stream in (desk.home.practice, desk.ledgers.adaptive):
        for row, line in zip(stream.rows(), stream.path.read_bytes().splitlines(), strict=True):
            stored = {key: value for key, value in json.loads(line).items() if key not in ENVELOPE}
            assert holds(json.loads(msgspec.json.encode(row.event)), stored), stored["type"]


def test_it_still_means_the_same_and_the_next_plan_carries_on_from_it(desk):
    case = desk.case()
    foods = {food.id: food for food in case.practice.catalog.foods}
    assert ("pear" in foods, foods["tofu"].allergens) == (False, None)
    blocked, told = (each.content.meal_plan for each in case.customer.revisions)
    assert blocked.obstacle.words == ("키위",)
    assert (told.meals[1].items[1].food, told.choices.bans) == ("beef_round", ("pork_leg",))
    assert desk.revision(desk.own_plan()).content.meal_plan.choices == told.choices
