"""Which targets apply on which day, when the next change may come, and what the customer knows."""

import pytest

from tests.support.builders import OPERATOR, customer_form, d
from tests.support.desk import desk_after, registered, stalled
from workbench.review.actions import deciding, settling
from workbench.roster import enrolment


def week(number, energy_kcal):
    return {"week": number, "energy_kcal": energy_kcal, "protein_g": 150, "fat_g": 60}


def steps_down_on_d43(desk):
    desk.register(program={"weeks": [week(1, 2300), week(7, 2200)]})


@pytest.fixture
def desk(tmp_path):
    return desk_after(registered, tmp_path)


@pytest.fixture
def stepped(tmp_path):
    return desk_after(steps_down_on_d43, tmp_path)


def tell(desk, on=None, **choices):
    """An own plan, activated and delivered."""
    if on:
        desk.go_to(d(on))
    return desk.handed_over(desk.own_plan(**choices))


def next_change_on(desk):
    return desk.candidate().situation.next_change_on


def believed_kcal(desk):
    return desk.case().customer.believed(desk.home.today()).energy_kcal


def test_a_baseline_holds_by_the_week_and_only_inside_its_programme(stepped):
    assert stepped.energy_on(0, 1, 42, 43, 84, 85) == [None, 2300, 2300, 2200, 2200, None]


def test_targets_apply_from_their_activation_to_the_programmes_end(stepped):
    plan = stepped.approved(stepped.own_plan(energy_kcal=2100))
    assert "hides_baseline_step" in stepped.revision(plan).content.warnings
    assert stepped.energy_on(29) == [2300]
    stepped.go_to(d(31))
    stepped.activated(plan)
    assert stepped.energy_on(30, 31, 43, 84, 85) == [2300, 2100, 2100, 2100, None]


def test_a_starting_plan_applies_from_d1(desk):
    tell(desk, on=-3, energy_kcal=2200)
    assert desk.energy_on(0, 1) == [None, 2200]


def test_after_an_end_date_what_applied_before_applies_again(desk):
    tell(desk, energy_kcal=2100)
    tell(desk, on=40, energy_kcal=2500, until=d(46))
    assert "temporary_plan" in desk.candidate().reasons
    assert desk.energy_on(39, 40, 46, 47) == [2100, 2500, 2500, 2100]


def test_a_change_starts_a_cooldown_and_an_unchanged_plan_does_not(desk):
    tell(desk, energy_kcal=2100)
    tell(desk, on=36)
    assert next_change_on(desk) == d(29 + 14)


def test_an_unchanged_plan_does_not_hide_the_baselines_next_step(stepped):
    tell(stepped)
    tell(stepped, on=36)
    assert stepped.energy_on(42, 43) == [2300, 2200]


def test_an_unchanged_plan_ends_with_the_break_that_it_repeats_and_says_so(desk):
    tell(desk, energy_kcal=2600, until=d(40))
    repeat = tell(desk, on=36)
    assert desk.energy_on(40, 41) == [2600, 2300]
    assert "4월 10일(금)까지" in desk.message(repeat)


def test_an_unchanged_plan_cannot_promise_a_later_end_than_it_has(desk):
    tell(desk, energy_kcal=2600, until=d(40))
    with desk.refuses("unchanged_plan_ends_sooner"):
        desk.own_plan(until=d(47))
    tell(desk, energy_kcal=2550, until=d(47))
    assert desk.energy_on(47, 48) == [2550, 2300]


def test_an_overlay_does_not_reach_into_the_next_programme(desk):
    tell(desk, energy_kcal=2100)
    desk.update(program={"starts_on": d(50), "weeks": [week(1, 2400)]})
    assert desk.energy_on(49, 50) == [2100, 2400]


def test_an_overlay_goes_with_the_programme_that_is_replaced(desk):
    tell(desk, energy_kcal=2100)
    form = customer_form(program={"weeks": [week(1, 2400)]})
    enrolment.update(desk.home, "c001", form, OPERATOR, replaces_program=True)
    assert desk.energy_on(29) == [2400]


def test_a_roll_back_restores_what_applied_before_and_history_stands(desk):
    tell(desk, energy_kcal=2200)
    second = tell(desk, on=43, energy_kcal=2100)
    desk.go_to(d(45))
    desk.roll_back(second)
    assert desk.energy_on(42, 43, 44, 45) == [2200, 2100, 2100, 2200]
    assert next_change_on(desk) == d(29 + 14)


def test_rolling_back_a_change_ends_the_plans_that_repeat_it(desk):
    change = tell(desk, energy_kcal=2100)
    tell(desk, on=36)
    desk.go_to(d(38))
    desk.roll_back(change)
    assert desk.energy_on(37, 38) == [2100, 2300]


def test_plans_are_rolled_back_from_the_latest(desk):
    first, second = tell(desk, energy_kcal=2400), tell(desk, on=30, energy_kcal=2500)
    with desk.refuses("plan_not_in_force"):
        desk.roll_back(first)
    desk.roll_back(second)
    desk.roll_back(first)
    assert desk.energy_on(29, 30) == [2400, 2300]


def test_a_change_that_was_not_told_stays_active_and_holds_back_the_next(tmp_path):
    desk = desk_after(stalled, tmp_path)
    plan = desk.lost(desk.latest())
    settling.abandon(desk.home, plan, OPERATOR, "cannot check")
    desk.go_to(d(43))
    desk.log(30, 43, energy_kcal=2000)
    candidate = desk.candidate()
    assert (candidate.reasons, candidate.targets.energy_kcal) == (("not_told",), 2000)
    desk.handed_over(desk.reissued(plan))
    assert desk.candidate().decision == "adjust_energy"


def test_a_roll_back_is_untold_until_its_note_arrives(desk):
    desk.roll_back(tell(desk, energy_kcal=2100))
    assert believed_kcal(desk) == 2100
    desk.handed_over(desk.note())
    assert believed_kcal(desk) == 2100
    tell(desk)
    assert believed_kcal(desk) == 2300


def test_the_note_that_a_roll_back_drafts_tells_it(desk):
    desk.roll_back(tell(desk, energy_kcal=2100))
    desk.handed_over(desk.latest("note"))
    assert "not_told" not in desk.candidate().reasons


def test_rolling_back_a_change_that_never_left_leaves_nothing_to_tell(desk):
    desk.roll_back(desk.activated(desk.own_plan(energy_kcal=2100)))
    deciding.reject(desk.home, desk.latest("note"), OPERATOR, "never heard of it")
    assert "not_told" not in desk.candidate().reasons
