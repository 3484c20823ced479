"""A press on the Review screen acts on what its operator saw, and loses nothing that they typed."""

import pytest

from tests.support.builders import OPERATOR
from tests.support.screens import Page, fields_in
from workbench.roster.withdrawal import withdraw_consent
from workbench.web.apps.review.screen import ReviewScreen

pytestmark = pytest.mark.usefixtures("nothing_logged")


@pytest.mark.parametrize("action", ["reconcile", "reissue", "abandon"])
def test_an_unknown_delivery_is_settled_from_its_card(desk, action):
    page = Page(desk, ReviewScreen)
    [lost] = (item.id for item in page.screen.queue.items if item.group == "unknown")
    page.send(action, lost, chat_id="2", message_id="5", reason="Looked in the chat")
    assert page.screen.notice.text == f"Lost · {page.screen.say(f'did.{action}')}"
    assert "unknown" not in [item.group for item in page.screen.queue.items]


def test_a_plan_that_changed_is_left_out_of_its_batch(desk):
    for chat_id, key in enumerate(("steady", "corrected"), 7):
        desk.register(key, name=key, chat_id=chat_id)
        desk.log(1, 29, g_per_day=-68, key=key)
    desk.run()
    page = Page(desk, ReviewScreen).send("batch")
    plans = {item.name: item.id for item in page.screen.batch.items}
    desk.correct(27, key="corrected", weight_g=76_000)

    page.send("approve_together", form="batch", **dict.fromkeys(plans.values(), "true"))
    assert "Approved: 1. corrected · This cannot be approved now." in page.text
    assert desk.revision(plans["steady"]).state == "approved"
    assert desk.revision(plans["corrected"]).state == "proposed"


def test_a_batch_closes_when_one_of_its_customers_withdraws(desk):
    steady = desk.register("steady", chat_id=7)
    desk.log(1, 29, g_per_day=-68, key="steady")
    desk.run()
    page = Page(desk, ReviewScreen).send("batch")
    assert page.send("poll").screen.batch.items
    withdraw_consent(desk.home, steady, "health_data", OPERATOR)
    assert page.send("poll").screen.batch is None


def test_an_approval_is_of_the_card_that_it_names_and_not_the_one_now_open(desk):
    page = Page(desk, ReviewScreen)
    assert page.screen.selected != desk.latest()
    page.send("approve", desk.latest())
    assert desk.revision(desk.latest()).state == "approved"


def test_a_draft_survives_a_look_at_another_card_but_not_a_cancel(desk):
    plan, other = desk.latest(), desk.home.customer("new").id
    page = Page(desk, ReviewScreen, item=plan).send("open_edit", plan)
    page.send("preview", plan, "edit", wording="Half a thought").send("show", other)
    assert "Half a thought" in page.send("open_edit", plan).text
    assert "Half a thought" not in page.send("close_panel", plan).send("open_edit", plan).text


def test_an_own_plan_is_not_saved_over_a_send_that_its_author_has_not_seen(desk):
    plan = desk.latest()
    page = Page(desk, ReviewScreen, item=plan).send("open_own_plan", plan)
    desk.handed_over(plan)
    page.submit("own_plan", reason="as agreed")
    assert (desk.latest(), "Somebody acted on" in page.text) == (plan, True)
    page.submit("own_plan")
    assert desk.latest() != plan


def test_a_plan_left_out_of_a_batch_stays_out_after_a_look_at_its_card(desk):
    for key, chat_id in (("steady", 7), ("steadier", 8)):
        desk.register(key, chat_id=chat_id)
        desk.log(1, 29, g_per_day=-70, key=key)
    desk.run()
    page = Page(desk, ReviewScreen).send("batch")
    first, second = (item.id for item in page.screen.batch.items)
    page.send("preview", form="batch", **{first: "", second: "true"}).send("show", first)
    assert fields_in(page.send("batch").html) == {first: "", second: "true"}
