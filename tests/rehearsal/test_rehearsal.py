"""The short form: `stories.LAST_WEEK`, played once. `make rehearse` plays all twelve weeks."""

import pytest

from tests.crash.rig.rig import folder_in_memory
from tests.rehearsal import promises
from tests.rehearsal.show import Show
from tests.rehearsal.stage import Stage
from tests.rehearsal.stories import LAST_WEEK


@pytest.fixture(scope="module")
def show():
    with folder_in_memory() as folder, Stage(folder, LAST_WEEK.first_day) as stage:
        show = Show(stage, LAST_WEEK, seed=1)
        show.play()
    return show


def test_each_customer_received_exactly_what_was_approved(show):
    assert promises.wrongly_received(show) == []
    assert all(show.desk.approved[key] for key in show.customers)
    assert len(show.desk.never_arrived["hana"]) == 1  # and so it was reissued


def test_each_report_came_with_the_chart_that_was_approved(show):
    assert promises.wrong_charts(show) == []
    assert any(each.photo for each in show.customers["hana"].seat.received())


def test_a_confirmation_states_the_last_plans_target_and_none_after_a_danger_sign(show):
    assert promises.wrong_targets(show) == []
    assert promises.wrong_holds(show) == []
    assert all(list(promises.stated_targets(show, key)) for key in ("hana", "doyun"))


def test_a_renewal_closes_the_old_programme_and_then_opens_the_new(show):
    *_, closing, opening = (each.text for each in show.customers["hana"].seat.received())
    assert closing.startswith("[Your final report]")
    assert "Your new programme begins today" in opening


def test_nobody_was_prompted_after_withdrawing(show):
    assert promises.unwanted_prompts(show) == []


def test_every_item_on_the_queue_was_cleared(show):
    assert promises.dead_ends(show) == []
    assert promises.never_met(show) == set()


def test_every_decision_replays_as_it_was_known(show):
    assert promises.decided_otherwise(show) == []
    assert len(show.replays.done) >= sum(map(len, show.desk.approved.values()))
