"""What waits for a person, how urgent it is, and what takes it off the queue."""

import pytest

from pipelines.records.authority import Destination
from tests.support.builders import OPERATOR, d
from tests.support.desk import Desk
from workbench.diary.flags import clear_flags, raise_flag
from workbench.queue.items import read_queue
from workbench.review.actions import deciding, delivering, settling
from workbench.review.actions.settling import Evidence


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path / "home")


def groups(desk):
    return [item.group for item in read_queue(desk.home)]


def test_the_most_urgent_come_first(desk):
    for number, key in enumerate(["a-observe", "b-change", "c-held", "d-safety"]):
        desk.register(key, chat_id=2000 + number)
    for key in ("b-change", "c-held", "d-safety"):
        desk.log(1, 29, key=key)
    raise_flag(desk.home, desk.home.customer("d-safety"), "dizzy", OPERATOR)
    plans = {each.content.candidate.customer: each.id for each in desk.run()}
    deciding.hold(desk.home, plans["c-held"], OPERATOR)
    desk.register("e-new", chat_id=3000)
    assert groups(desk) == ["safety", "change", "new", "held", "observe"]


def test_a_flag_does_not_wait_for_the_next_run(desk):
    desk.handed_over(desk.stalled())
    assert groups(desk) == []
    raise_flag(desk.home, desk.ledgers, "dizzy", OPERATOR)
    assert groups(desk) == ["safety"]
    desk.run()
    assert groups(desk) == ["safety"]


def test_a_change_is_on_the_queue_until_the_customer_is_told(desk):
    plan = desk.activated(desk.stalled())
    assert groups(desk) == ["not_told"]
    delivering.send(desk.home, plan, OPERATOR)
    assert groups(desk) == ["sending"]
    delivering.hand_over(desk.home, plan, "KakaoTalk", OPERATOR)
    assert groups(desk) == []


def test_an_abandoned_change_leaves_the_customer_untold(desk):
    plan = desk.lost(desk.stalled())
    assert groups(desk) == ["unknown"]
    settling.abandon(desk.home, plan, OPERATOR, "cannot tell")
    assert groups(desk) == ["not_told"]
    desk.handed_over(delivering.reissue(desk.home, plan, OPERATOR).tracked.id)
    assert groups(desk) == []


def test_a_correction_under_a_delivered_plan_is_shown_until_it_is_acknowledged(desk):
    plan = desk.handed_over(desk.stalled())
    desk.correct(27, weight_g=77_000)
    assert groups(desk) == ["corrected"]
    deciding.acknowledge(desk.home, plan, OPERATOR)
    assert groups(desk) == []


def test_a_damaged_customer_is_shown_by_key(desk):
    desk.register().authority.path.write_bytes(b"")
    [item] = read_queue(desk.home)
    assert (item.group, item.key, item.tracked) == ("review", "c001", None)


def test_an_own_plan_under_a_safety_gate_is_as_urgent_as_the_gate(desk):
    desk.register()
    desk.log(1, 29, energy_kcal=600)
    desk.own_plan()
    assert groups(desk) == ["safety"]


def test_an_unknown_delivery_comes_back_when_its_reissue_is_rejected(desk):
    desk.register()
    reissue = desk.reissued(desk.lost(desk.note()))
    assert groups(desk) == ["not_told", "new"]
    deciding.reject(desk.home, reissue, OPERATOR, "not needed")
    assert groups(desk) == ["unknown", "new"]


def test_a_reissue_that_was_not_needed_after_all_leaves_nothing(desk):
    plan = desk.lost(desk.stalled())
    desk.requested(desk.reissued(plan))
    evidence = Evidence(destination=Destination(chat_id=1001), message_id=4)
    settling.reconcile(desk.home, plan, evidence, OPERATOR)
    assert desk.reserve() is None
    assert groups(desk) == []


def test_the_roll_back_of_a_change_that_was_never_told_is_not_urgent(desk):
    desk.roll_back(desk.activated(desk.stalled()))
    assert groups(desk) == ["note"]


def test_an_untold_roll_back_is_cleared_by_a_plan(desk):
    desk.roll_back(desk.handed_over(desk.stalled()))
    deciding.reject(desk.home, desk.latest("note"), OPERATOR, "I will word it myself")
    assert groups(desk) == ["not_told"]
    desk.handed_over(desk.own_plan())
    assert groups(desk) == []


def test_a_stale_plan_shows_as_such(desk):
    desk.stalled()
    desk.go_to(d(32))
    assert [item.is_stale for item in read_queue(desk.home)] == [True]


def test_a_flag_stays_on_the_queue_until_it_is_cleared(desk):
    raise_flag(desk.home, desk.register(), "dizzy", OPERATOR)
    deciding.acknowledge(desk.home, desk.run()[0].id, OPERATOR)
    assert groups(desk) == ["safety"]
    clear_flags(desk.home, desk.ledgers, "seen by a doctor", OPERATOR)
    assert groups(desk) == []
