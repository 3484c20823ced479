"""A revision is stale once anything that it was made from has changed, and not before."""

import pytest
from msgspec import structs

from pipelines.candidates.policy import SHIPPED
from pipelines.records.observations import MARKS, Corrected, ImportFinished, Observed
from tests.support.builders import BOT, OPERATOR, d
from tests.support.desk import details
from workbench.practice import features
from workbench.practice.policy import approve_policy
from workbench.review import staleness
from workbench.review.actions import deciding, revising
from workbench.review.blocking import blocks, is_stale_by
from workbench.review.staleness import newer_observations


def change_policy(desk):
    approve_policy(desk.home, structs.replace(SHIPPED, step_kcal=200), OPERATOR)


def change_bot(desk):
    features.record_test_message(desk.home, structs.replace(BOT, id=43), 1, 1, OPERATOR)


def turn_off_and_on(desk):
    features.disable(desk.home, "hand_over", OPERATOR)
    features.enable(desk.home, "hand_over", OPERATOR)


MEALS = {"count": 3, "allergies": ["새우"], "budget": "low", "cooking": "none"}
CHANGES = {
    "policy": ("policy", change_policy),
    "bot": ("epoch", change_bot),
    "feature": ("epoch", turn_off_and_on),
    "chat": ("destination", lambda desk: desk.update(chat_id=2002)),
    "meal constraints": ("authority", lambda desk: desk.update(meals=MEALS)),
    "schedule": ("authority", lambda desk: desk.update(schedule={"mon": "high"})),
    "third day": ("age", lambda desk: desk.go_to(d(32), hour=0)),
    "this morning's weight": ("corrected", lambda desk: desk.correct(29, weight_g=77_900)),
    "cleared intake": ("corrected", lambda desk: desk.correct(28, energy_kcal=None)),
    "displaced intake": ("corrected", lambda desk: desk.log(28, 28, energy_kcal=2500)),
    "mark": ("corrected", lambda desk: desk.mark("ill", 27)),
}
HARMLESS = {
    "second day": lambda desk: desk.go_to(d(31), hour=23),
    "today's intake": lambda desk: desk.correct(29, energy_kcal=2500),
    "filled blank": lambda desk: desk.correct(28, protein_g=150),
    "waist": lambda desk: desk.observe(Observed(flow="operator", day=d(28), waist_mm=850)),
    "same values again": lambda desk: desk.log(27, 28),
    "mark ahead": lambda desk: desk.mark("away", 33, 35),
    "same policy": lambda desk: approve_policy(desk.home, SHIPPED, OPERATOR),
    "another customer": lambda desk: desk.register("c002", chat_id=1002),
    "note": lambda desk: desk.handed_over(desk.note()),
    "own activation": lambda desk: desk.activated(desk.latest()),
}


@pytest.mark.parametrize(("cause", "change"), CHANGES.values(), ids=CHANGES)
def test_a_change_to_a_pin_makes_it_stale(desk, plan, cause, change):
    change(desk)
    assert desk.stale(plan) == [cause]


@pytest.mark.parametrize("change", HARMLESS.values(), ids=HARMLESS)
def test_what_it_did_not_use_leaves_it_fresh(desk, plan, change):
    change(desk)
    assert desk.stale(plan) == []


@pytest.mark.parametrize(
    ("name", "was", "now"),
    [
        ("sleep_min", 420, 300),
        ("sleep_quality", 4, 2),
        ("condition", 4, 2),
        ("bristol_type", 4, 6),
        ("bloated", True, False),
        ("trained", True, False),
        ("session", "as_planned", "not_done"),
    ],
)
def test_so_does_a_correction_of_how_they_slept_felt_or_trained(blank, name, was, now):
    [record] = blank.observe(Observed(flow="daily", day=d(28), **{name: was}))
    note = blank.note()
    blank.observe(Corrected(flow="daily", day=d(28), supersedes=record, **{name: now}))
    assert blank.stale(note) == ["corrected"]


@pytest.mark.parametrize("mark", MARKS)
def test_so_does_any_mark_on_an_earlier_day_but_today_only_one_about_the_weight(desk, plan, mark):
    desk.mark(mark, 29)
    assert bool(desk.stale(plan)) == (mark in ("period", "weight_confirmed"))
    desk.mark(mark, 28)
    assert desk.stale(plan) == ["corrected"]


def test_a_correction_is_not_hidden_by_the_check_ins_that_follow_it(desk, plan):
    desk.correct(28, weight_g=77_000)
    desk.go_to(d(30))
    desk.log(30, 30)
    assert desk.stale(plan) == ["corrected"]


def test_a_card_shows_staleness_beside_a_gate_and_neither_once_the_plan_has_gone_out(desk, plan):
    def shown(revision):
        return blocks(desk.case(), desk.revision(revision))

    desk.handed_over(plan)
    following = desk.own_plan(energy_kcal=2100)
    assert not is_stale_by(shown(following))
    desk.update(conditions=["당뇨"])
    causes = [each.params["cause"] for each in shown(following)]
    assert causes == ["medical_review", "stale_authority"]
    assert is_stale_by(shown(following))
    assert shown(plan) == []


def test_a_row_that_names_no_day_and_changes_no_value_leaves_it_fresh(desk, plan):
    desk.observe(ImportFinished(batch="nothing new", formats=("table",)))
    assert desk.stale(plan) == []


def test_a_temporary_plan_is_stale_after_its_last_day(blank):
    plan = blank.own_plan(energy_kcal=2400, until=d(29))
    assert blank.stale(plan) == []
    blank.go_to(d(30))
    assert blank.stale(plan) == ["age"]


def test_a_stale_plan_is_refused_until_it_is_regenerated(desk, plan):
    change_policy(desk)
    with desk.refuses("revision_blocked") as raised:
        desk.approved(plan)
    assert details(raised, "cause") == ["stale_policy"]
    fresh = revising.regenerate(desk.home, plan, OPERATOR).tracked.id
    assert desk.revision(desk.approved(fresh)).content.targets.energy_kcal == 2300 - 200


def test_newer_observations_are_counted_and_leave_it_fresh(desk, plan):
    desk.go_to(d(31))
    desk.log(30, 31)
    assert desk.stale(plan) == []
    assert newer_observations(desk.case().customer, desk.revision(plan)) == 2


def test_a_note_is_stale_once_other_targets_are_active(desk, plan):
    note = desk.note("2,300kcal를 지켜 주세요.")
    desk.activated(plan)
    assert desk.stale(note) == ["targets"]


def test_an_activated_plan_is_stale_once_another_takes_over(desk, plan):
    desk.activated(plan)
    desk.activated(desk.own_plan(energy_kcal=2100))
    assert desk.stale(plan) == ["targets"]


def test_a_plan_is_stale_once_the_customer_no_longer_believes_what_it_starts_from(desk, plan):
    desk.activated(plan)
    following = desk.own_plan(energy_kcal=2100)
    assert "2,300kcal에서 2,100kcal로" in desk.message(following)
    desk.handed_over(plan)
    with desk.refuses("revision_blocked") as raised:
        desk.approved(following)
    assert details(raised, "cause") == ["stale_told"]


def test_an_activated_plan_that_went_stale_unsent_can_be_reissued(desk, plan):
    desk.activated(plan)
    desk.go_to(d(32))
    with desk.refuses("revision_blocked"):
        desk.requested(plan)
    assert desk.revision(desk.handed_over(desk.reissued(plan))).is_delivered


def test_a_value_that_goes_back_to_an_earlier_correction_is_news_again(desk, plan):
    desk.handed_over(plan)
    for weight_g in (77_000, 76_000, 77_000):
        desk.correct(28, weight_g=weight_g)
        assert deciding.acknowledge(desk.home, plan, OPERATOR).changed


def test_a_correction_under_a_delivered_plan_waits_until_it_is_acknowledged(desk, plan):
    def is_waiting():
        return staleness.has_unseen_correction(desk.case(), desk.revision(plan))

    desk.handed_over(plan)
    assert not is_waiting()
    desk.correct(28, weight_g=77_000)
    assert is_waiting()
    assert deciding.acknowledge(desk.home, plan, OPERATOR).changed
    assert not is_waiting()
    desk.correct(27, weight_g=77_000)
    assert is_waiting()
    deciding.acknowledge(desk.home, plan, OPERATOR)
    desk.mark("ill", 26)  # which is no correction of a value
    assert not deciding.acknowledge(desk.home, plan, OPERATOR).changed
