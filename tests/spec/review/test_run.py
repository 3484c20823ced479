"""`run` proposes what is due, and looks after the plans that have no targets."""

import pytest

from tests.support.builders import OPERATOR, d
from workbench.diary.flags import clear_flags, raise_flag
from workbench.review.actions import deciding, revising
from workbench.review.run import proposals


def decisions(desk, on=None):
    if on:
        desk.go_to(d(on))
    return [plan.content.decision for plan in desk.run()]


def acknowledge(desk):
    return deciding.acknowledge(desk.home, desk.latest(), OPERATOR)


def flag(desk, sign="fainting"):
    raise_flag(desk.home, desk.ledgers, sign, OPERATOR)


def test_repeating_run_adds_nothing(desk):
    before = desk.ledger_bytes()
    assert decisions(desk) == []
    assert desk.ledger_bytes() == before


@pytest.mark.parametrize(
    ("verdict", "then"), [("activate", "maintain"), ("reject", "adjust_energy")]
)
def test_a_verdict_uses_up_the_week_until_the_weekday_of_d1(desk, verdict, then):
    if verdict == "activate":
        desk.handed_over(desk.latest())
    else:
        deciding.reject(desk.home, desk.latest(), OPERATOR, "not now")
    desk.go_to(d(35))
    desk.log(30, 35)
    assert decisions(desk) == []
    assert decisions(desk, on=36) == [then]


def test_a_customer_may_have_a_review_weekday_of_their_own(desk):
    deciding.reject(desk.home, desk.latest(), OPERATOR, "not now")
    desk.update(review_weekday="tue")
    assert decisions(desk) == []
    assert decisions(desk, on=30) == ["adjust_energy"]


@pytest.mark.parametrize("action", [deciding.approve, deciding.hold])
def test_a_new_human_review_replaces_any_open_plan(desk, action):
    plan = action(desk.home, desk.latest(), OPERATOR).tracked.id
    flag(desk)
    assert decisions(desk) == ["human_review"]
    assert desk.revision(plan).state == "replaced"
    assert decisions(desk) == []


def test_a_new_human_review_is_recorded_though_the_week_is_used_up(desk):
    desk.activated(desk.latest())
    flag(desk)
    assert decisions(desk) == ["human_review"]


def test_a_damaged_customer_is_only_shown_and_stops_nobody_else(blank):
    blank.register("c002", chat_id=1002)
    blank.ledgers.observations.path.unlink()
    result = proposals.run(blank.home, OPERATOR)
    assert [each.key for each in result.damaged] == ["c001"]
    assert [each.content.candidate.customer for each in result.proposed] == ["c002"]
    assert blank.ledgers.adaptive.rows() == []


def test_a_home_without_customers_has_nothing_to_run(bench):
    assert bench.run() == []


def test_what_is_recorded_during_a_run_is_not_overlooked(blank):
    blank.log(1, 29)

    def flag_meanwhile(cases):
        flag(blank)
        return cases

    [plan] = proposals.run(blank.home, OPERATOR, flag_meanwhile).proposed
    assert plan.content.decision == "human_review"


def test_a_plan_without_targets_cannot_be_edited_or_approved(blank):
    [plan] = blank.run()
    with blank.refuses("plan_has_no_targets"):
        revising.edit(blank.home, plan.id, plan.content.choices, OPERATOR)
    with blank.refuses("plan_has_no_targets"):
        blank.approved(plan.id)


def test_a_plan_with_targets_cannot_be_merely_acknowledged(desk):
    with desk.refuses("nothing_to_acknowledge"):
        acknowledge(desk)


def test_a_plan_without_targets_closes_when_run_finds_another_decision(blank):
    [waiting] = blank.run()
    blank.log(1, 29)
    assert decisions(blank) == ["adjust_energy"]
    assert blank.revision(waiting.id).state == "closed"


def test_acknowledging_does_not_use_up_the_week(blank):
    blank.run()
    assert [acknowledge(blank).changed, acknowledge(blank).changed] == [True, False]
    blank.log(1, 29)
    assert decisions(blank) == ["adjust_energy"]


def test_an_acknowledged_plan_returns_only_with_other_reasons(blank):
    blank.run()
    acknowledge(blank)
    assert decisions(blank, on=36) == []
    blank.log(22, 36, energy_kcal=None)
    assert [plan.content.reasons for plan in blank.run()] == [("too_few_nutrition_days",)]


def test_an_acknowledged_safety_review_returns_on_the_next_review_weekday(blank):
    flag(blank)
    blank.run()
    acknowledge(blank)
    assert decisions(blank, on=35) == []
    assert decisions(blank, on=36) == ["human_review"]


def test_a_second_flag_is_a_new_review(blank):
    flag(blank)
    blank.run()
    acknowledge(blank)
    flag(blank, "chest pain")
    assert decisions(blank) == ["human_review"]


def test_a_review_closes_with_its_cause_and_a_used_week_gets_no_second_plan(desk):
    desk.handed_over(desk.latest())
    flag(desk)
    [review] = desk.run()
    clear_flags(desk.home, desk.ledgers, "saw a doctor", OPERATOR)
    assert decisions(desk) == []
    assert desk.revision(review.id).state == "closed"


def test_an_own_plan_answers_a_human_review(desk):
    desk.update(program={"goal_weight_kg": 79})
    assert decisions(desk) == ["human_review"]
    answer = desk.own_plan(energy_kcal=2400)
    assert decisions(desk) == []
    desk.handed_over(answer)
    assert decisions(desk) == []


def test_an_own_plan_that_is_rejected_answers_nothing(desk):
    desk.update(program={"goal_weight_kg": 79})
    desk.run()
    deciding.reject(desk.home, desk.own_plan(energy_kcal=2400), OPERATOR, "wrong customer")
    assert decisions(desk) == ["human_review"]


def test_a_stale_plan_is_replaced_and_its_approval_with_it(desk):
    old = desk.approved(desk.latest())
    desk.update(name="김두리")
    [fresh] = desk.run()
    assert (fresh.state, desk.revision(old).replaced_by) == ("proposed", fresh.id)


def test_a_stale_plan_that_is_held_is_left_alone(desk):
    deciding.hold(desk.home, desk.latest(), OPERATOR)
    assert decisions(desk, on=33) == []


def test_a_stale_own_plan_keeps_its_numbers(blank):
    blank.own_plan(energy_kcal=2400)
    blank.go_to(d(32))
    assert [plan.content.targets.energy_kcal for plan in blank.run()] == [2400]
