"""Meals that a customer already has, when an allergy or a mistake in the catalog comes to light."""

import pytest
from msgspec import structs

from pipelines.records.foods import catalog_of
from tests.support.builders import OPERATOR
from tests.support.chats import Chats
from tests.support.desk import desk_after
from tests.support.meal_plans import eaten, foods
from workbench.catalog.sheet import starter_catalog
from workbench.catalog.versions import approve_catalog
from workbench.insight.progress import Progress
from workbench.insight.reading import read_one
from workbench.queue.items import read_queue, summary
from workbench.reports.customer_report import customer_report
from workbench.wording.phrases import Phrases

MEALS = {"count": 3, "allergies": ["복숭아"], "budget": "standard", "cooking": "full"}
KO = Phrases("ko")


def told(desk):
    approve_catalog(desk.home, starter_catalog(), OPERATOR)
    desk.handed_over(desk.stalled(meals=MEALS))


@pytest.fixture
def desk(tmp_path):
    return desk_after(told, tmp_path)


def plan(desk):
    return desk.revision(desk.latest()).content.meal_plan


def meals_are_shown(desk, update_id=1):
    """By the bot, and by the plan report."""
    [reply] = Chats(desk, first_id=update_id).person().say("/plan")
    assert "2,000" in reply
    report = customer_report("plan", Progress(read_one(desk.home, desk.ledgers)), "ko")
    return "Meal 2" in reply, "Meal 2" in report


def alerts(desk):
    return [summary(KO, item) for item in read_queue(desk.home) if item.group == "safety"]


def with_peach_in(food):
    return catalog_of(
        structs.replace(each, allergens=(*each.allergens, "peach")) if each.id == food else each
        for each in foods().values()
    )


def test_a_new_allergy_withholds_them_until_a_new_plan_is_delivered(desk):
    desk.update(meals=MEALS | {"allergies": ["대두"]})
    assert meals_are_shown(desk) == (False, False)
    revision = desk.activated(desk.own_plan())
    assert len(alerts(desk)) == 1
    desk.handed_over(revision)
    assert (meals_are_shown(desk, update_id=50), alerts(desk)) == ((True, True), [])


@pytest.mark.parametrize(
    ("change", "is_shown", "alert_count"),
    [
        ({"allergies": ["키위"]}, False, 1),
        ({"exclusions": ["채식"]}, False, 0),
        ({"budget": "high"}, True, 0),
    ],
)
def test_a_new_allergy_or_exclusion_can_hide_the_meals_and_only_an_allergy_alerts(
    desk, change, is_shown, alert_count
):
    desk.update(meals=MEALS | change)
    assert (meals_are_shown(desk), len(alerts(desk))) == ((is_shown, is_shown), alert_count)


def test_a_corrected_tag_reaches_even_a_fallback_and_outlasts_its_row(desk):
    bought = (each.food for meal in plan(desk).meals for each in meal.eating_out)
    food = next(each for each in bought if each not in eaten(plan(desk)))
    approve_catalog(desk.home, with_peach_in(food), OPERATOR)
    assert alerts(desk) == [f"식단에 알레르기 식품: {foods()[food].name_ko}"]

    approve_catalog(desk.home, catalog_of(e for e in foods().values() if e.id != food), OPERATOR)
    assert meals_are_shown(desk) == (False, False)


@pytest.mark.parametrize("cause", ["allergy", "catalog"])
def test_the_review_topic_is_alerted_once(desk, cause):
    chats = Chats(desk)
    mina, food = chats.with_review_topic(), eaten(plan(desk))[0]
    chats.chores.tick()
    for _ in range(2):
        if cause == "allergy":
            desk.update(meals=MEALS | {"allergies": ["대두"]})
        else:
            approve_catalog(desk.home, with_peach_in(food), OPERATOR)
        chats.chores.tick()
        chats.deliver()
    [alert] = mina.received
    assert alert.text.startswith("⚠ 안전 알림: 김하나 (c001)\n식단에 이 고객의 알레르기 식품이")
