"""Every action on a revision, from every state, and what stops it."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier

import pytest

from pipelines.ledger.home import PRACTICE
from pipelines.ledger.locks import Busy
from pipelines.records.adaptive import Choices
from pipelines.records.findings import Refusal
from tests.support.builders import BOT, OPERATOR
from tests.support.desk import ACTIONS, details
from tests.support.review_topic import with_review_topic
from workbench.bells import CARDS
from workbench.case import LockedCase
from workbench.diary.flags import raise_flag
from workbench.practice import features
from workbench.review.actions import revising
from workbench.roster import standing
from workbench.roster.withdrawal import withdraw_consent

WAY_TO = {
    "held": ["hold"],
    "approved": ["approve"],
    "activated": ["approve", "activate"],
    "rolled_back": ["approve", "activate", "rollback"],
    "replaced": ["approve", "edit"],
    "closed": ["reject"],
}
# The state that an action leads to. "=" is a harmless repeat, and "-" a refusal.
TABLE = """
                proposed  held      approved   activated    rolled_back  replaced  closed
    edit        replaced  replaced  replaced   -            -            =         -
    regenerate  replaced  replaced  replaced   -            -            -         -
    hold        held      =         held       -            -            -         -
    release     -         proposed  -          -            -            -         -
    reject      closed    closed    closed     -            -            -         =
    approve     approved  -         =          =            -            -         -
    activate    -         -         activated  =            -            -         -
    send        -         -         activated  activated    -            -         -
    hand_over   -         -         activated  activated    -            -         -
    rollback    -         -         -          rolled_back  =            -         -
"""
STATES, *ROWS = (line.split() for line in TABLE.strip().splitlines())


def at_once(*calls):
    """Each call's result or refusal, when all start together."""
    start = Barrier(len(calls))

    def attempt(call):
        start.wait()
        try:
            return call()
        except Refusal as refusal:
            return refusal

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(attempt, calls))


@pytest.mark.parametrize("state", STATES)
def test_every_action_from_every_state(desk, plan, state, tmp_path):
    for step in WAY_TO.get(state, []):
        desk.act(step, plan, by="mina")
    for action, *results in ROWS:
        expected, copy = results[STATES.index(state)], desk.copied_to(tmp_path / action)
        if expected == "-":
            with copy.refuses("wrong_state") as raised:
                copy.act(action, plan)
            told = raised.value.finding.params
            assert (told["state"], told["by"]) == (state, "mina" if state in WAY_TO else OPERATOR)
            continue
        if expected != "=":
            assert copy.act(action, plan).changed, action
            assert copy.revision(plan).state == expected, action
        before = copy.ledger_bytes()
        assert not copy.act(action, plan).changed, action
        assert copy.ledger_bytes() == before, action


def test_an_edit_needs_an_approval_of_its_own(desk, plan):
    edited = desk.act("edit", desk.approved(plan)).tracked
    assert (edited.content.parent, edited.content.targets.energy_kcal) == (plan, 2100)
    with desk.refuses("wrong_state"):
        desk.act("send", edited.id)


def test_regenerating_keeps_the_wording_and_takes_the_pipelines_numbers(desk, plan):
    edited = revising.edit(desk.home, plan, Choices(energy_kcal=2100, wording="힘내요"), OPERATOR)
    again = desk.act("regenerate", edited.tracked.id).tracked.content
    assert (again.targets.energy_kcal, again.choices.wording) == (2000, "힘내요")


def test_an_id_that_was_never_issued_is_refused(desk, plan):
    for wrong in (plan[:-1], "../practice", ""):
        with desk.refuses("revision_unknown"):
            desk.act("approve", wrong)


def test_only_a_plan_can_be_activated(blank):
    note = blank.approved(blank.note())
    with blank.refuses("nothing_to_activate"):
        blank.act("activate", note)


def test_approving_a_note_that_has_gone_out_is_a_repeat(blank):
    assert not blank.act("approve", blank.handed_over(blank.note())).changed


def test_an_action_rings_for_a_card_only_where_there_is_a_review_topic(desk, plan):
    desk.act("hold", plan)
    assert CARDS.ringing(desk.home) == []
    with_review_topic(desk.home)
    CARDS.silence(desk.home, desk.ledgers.id)
    desk.act("release", plan)
    assert CARDS.customers(desk.home) == [desk.ledgers]


# Gates


@pytest.mark.parametrize("action", ["approve", "send", "hand_over"])
def test_a_plan_without_targets_goes_nowhere(blank, action):
    raise_flag(blank.home, blank.ledgers, "fainting", OPERATOR)
    [review] = blank.run()
    with blank.refuses("plan_has_no_targets"):
        blank.act(action, review.id)


@pytest.mark.parametrize("action", ["approve", "activate", "send", "hand_over"])
def test_a_flag_raised_since_stops_a_plan_at_every_step(desk, plan, action):
    if action != "approve":
        desk.approved(plan)
    raise_flag(desk.home, desk.ledgers, "fainting", OPERATOR)
    with desk.refuses("revision_blocked") as raised:
        desk.act(action, plan)
    assert details(raised, "cause") == ["safety_hold"]


@pytest.mark.parametrize("action", ["hold", "reject", "rollback"])
def test_stopping_a_plan_needs_only_an_intact_ledger(desk, plan, action):
    if action == "rollback":
        desk.activated(plan)
    raise_flag(desk.home, desk.ledgers, "fainting", OPERATOR)
    withdraw_consent(desk.home, desk.ledgers, "health_data", OPERATOR)
    features.disable(desk.home, "analytics", OPERATOR)
    assert desk.act(action, plan).changed


def test_a_damaged_ledger_stops_every_action(desk, plan):
    desk.ledgers.observations.path.write_bytes(b"")
    for action in ACTIONS:
        with desk.refuses("ledger_damaged"):
            desk.act(action, plan)


@pytest.mark.parametrize(
    ("feature", "action"),
    [("activation", "activate"), ("delivery", "send"), ("hand_over", "hand_over")],
)
def test_each_way_out_needs_its_feature(blank, feature, action):
    features.disable(blank.home, feature, OPERATOR)
    plan = blank.approved(blank.own_plan())
    with blank.refuses("feature_disabled"):
        blank.act(action, plan)


# Notes


def test_a_note_goes_out_under_a_safety_hold_and_then_closes(desk, plan):
    raise_flag(desk.home, desk.ledgers, "fainting", OPERATOR)
    note = desk.handed_over(desk.note("병원에 꼭 다녀오세요."))
    assert (desk.revision(note).state, desk.revision(plan).state) == ("closed", "proposed")


def test_no_note_goes_to_a_paused_customer(blank):
    standing.set_paused(blank.home, blank.ledgers, True, OPERATOR)
    note = blank.note()
    with blank.refuses("revision_blocked"):
        blank.approved(note)


@pytest.mark.parametrize("action", ["hold", "reject", "regenerate"])
def test_taking_a_note_back_cancels_its_request(blank, action):
    note = blank.requested(blank.note())
    [request] = blank.outbox.waiting()
    blank.act(action, note)
    assert blank.revision(note).delivery.state == "cancelled"
    assert blank.outbox.reserve(request, BOT) is None


# Races


def test_no_feature_or_policy_can_change_during_a_step_towards_the_customer(
    desk, plan, monkeypatch
):
    def is_free():
        with suppress(Busy), desk.home.lock(PRACTICE, patience_s=0):
            return True
        return False

    def record(case, *events):
        free.extend(at_once(is_free))
        really_record(case, *events)

    free, really_record = [], LockedCase.record
    monkeypatch.setattr(LockedCase, "record", record)
    for action in ("approve", "activate", "send"):
        desk.act(action, plan)
    desk.reserve()
    assert free == [False] * 4
    desk.handed_over(desk.note())
    assert free[-2:] == [False] * 2
    desk.act("rollback", plan)  # whereas stopping a plan waits for nobody else
    assert free[-1]


def test_of_two_operators_who_race_one_wins_and_the_other_is_told_who(desk, plan):
    desk.approved(plan)
    results = at_once(
        lambda: desk.act("send", plan, by="mina"), lambda: desk.act("reject", plan, by="joon")
    )
    [refusal] = [each for each in results if isinstance(each, Refusal)]
    assert refusal.finding.params["by"] == desk.revision(plan).state_set.by


def test_two_reservations_and_a_hand_over_at_once_make_one_delivery(desk, plan):
    desk.requested(plan)
    [request] = desk.outbox.waiting()
    results = at_once(
        lambda: desk.outbox.reserve(request, BOT),
        lambda: desk.outbox.reserve(request, BOT),
        lambda: desk.act("hand_over", plan),
    )
    assert len([each for each in results if each and not isinstance(each, Refusal)]) == 1
