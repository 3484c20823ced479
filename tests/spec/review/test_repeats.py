"""A repeat changes nothing, and never hands back what has since been undone."""

from msgspec import structs

from tests.support.builders import OPERATOR, d
from workbench.review.actions import delivering, revising
from workbench.review.compiler import successors


def edit(desk, revision, **changes):
    choices = successors.choices_of(desk.case(), desk.revision(revision))
    return revising.edit(desk.home, revision, structs.replace(choices, **changes), OPERATOR).tracked


def test_a_note_that_may_have_arrived_is_not_written_again(desk):
    lost = desk.lost(desk.note("내일 뵐게요."))
    desk.go_to(d(30))
    assert desk.note("내일 뵐게요.") == lost


def test_a_delivered_note_may_be_written_again_on_another_day(desk):
    first = desk.handed_over(desk.note())
    assert desk.note() == first
    desk.go_to(d(30))
    assert desk.note() != first


def test_a_rolled_back_plan_is_not_given_out_for_copying_again(desk):
    plan = desk.handed_over(desk.latest())
    desk.roll_back(plan)
    with desk.refuses("wrong_state"):
        delivering.hand_over(desk.home, plan, "KakaoTalk", OPERATOR)


def test_repeating_an_edit_whose_result_was_replaced_is_refused(desk):
    plan = desk.latest()
    edit(desk, edit(desk, plan, energy_kcal=2100).id, energy_kcal=2150)
    with desk.refuses("wrong_state"):
        edit(desk, plan, energy_kcal=2100)


def test_rewording_a_stale_cut_warns_of_what_the_pipeline_says_now(desk):
    plan = desk.latest()
    desk.mark("ill", 27)
    assert "settling" in edit(desk, plan, actions=("물을 드세요.",)).content.warnings


def test_a_lost_name_plate_does_not_let_a_customer_be_registered_twice(desk):
    (desk.ledgers.folder / "key").unlink()
    desk.register()
    assert [each.key for each in desk.home.customers()] == ["c001"]
