"""Every action on a revision. A customer gets only what was approved, and gets it once."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from msgspec import structs

from pipelines.records.adaptive import Choices, SendReserved, Sent
from pipelines.records.authority import Destination
from pipelines.records.findings import Refusal
from tests.support.builders import BOT, OPERATOR, d
from tests.support.desk import desk_after, details, registered, stalled
from workbench.diary.flags import raise_flag
from workbench.outbox.requests import body_digest
from workbench.outbox.settling import Evidence
from workbench.outbox.status import sole_bridge, status_of
from workbench.practice import features
from workbench.review import deciding, delivering, drafting
from workbench.roster import standing

ACTIONS = {
    "edit": lambda home, plan, by: drafting.edit(home, plan, Choices(energy_kcal=2100), by),
    "regenerate": drafting.regenerate,
    "hold": deciding.hold,
    "release": deciding.release,
    "reject": lambda home, plan, by: deciding.reject(home, plan, by, "not this week"),
    "approve": deciding.approve,
    "activate": deciding.activate,
    "send": delivering.send,
    "hand_over": lambda home, plan, by: delivering.hand_over(home, plan, "kakao", by),
    "rollback": lambda home, plan, by: deciding.roll_back(home, plan, by, "a mistake"),
}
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
SEEN = Evidence(destination=Destination(chat_id=1001), message_id=7)


@pytest.fixture
def desk(tmp_path):
    return desk_after(stalled, tmp_path)


@pytest.fixture
def plan(desk):
    return desk.latest()


@pytest.fixture
def blank(tmp_path):
    return desk_after(registered, tmp_path)


def act(desk, action, revision, by=OPERATOR):
    return ACTIONS[action](desk.home, revision, by)


def count(desk, kind):
    return sum(isinstance(row.event, kind) for row in desk.ledgers.adaptive.rows())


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
        act(desk, step, plan, by="mina")
    for action, *results in ROWS:
        expected, copy = results[STATES.index(state)], desk.copied_to(tmp_path / action)
        if expected == "-":
            with copy.refuses("wrong_state") as raised:
                act(copy, action, plan)
            told = raised.value.finding.params
            assert (told["state"], told["by"]) == (state, "mina" if state in WAY_TO else OPERATOR)
            continue
        if expected != "=":
            assert act(copy, action, plan).changed, action
            assert copy.revision(plan).state == expected, action
        before = copy.ledger_bytes()
        assert not act(copy, action, plan).changed, action
        assert copy.ledger_bytes() == before, action


def test_an_edit_needs_an_approval_of_its_own(desk, plan):
    edited = act(desk, "edit", desk.approved(plan)).tracked
    assert (edited.content.parent, edited.content.targets.energy_kcal) == (plan, 2100)
    with desk.refuses("wrong_state"):
        act(desk, "send", edited.id)


def test_regenerating_keeps_the_wording_and_takes_the_pipelines_numbers(desk, plan):
    edited = drafting.edit(desk.home, plan, Choices(energy_kcal=2100, wording="힘내요"), OPERATOR)
    again = act(desk, "regenerate", edited.tracked.id).tracked.content
    assert (again.targets.energy_kcal, again.choices.wording) == (2000, "힘내요")


def test_an_id_that_was_never_issued_is_refused(desk, plan):
    for wrong in (plan[:-1], "../practice", ""):
        with desk.refuses("revision_unknown"):
            act(desk, "approve", wrong)


# Gates


@pytest.mark.parametrize("action", ["approve", "activate", "send", "hand_over"])
def test_a_flag_raised_since_stops_a_plan_at_every_step(desk, plan, action):
    if action != "approve":
        desk.approved(plan)
    raise_flag(desk.home, desk.ledgers, "fainting", OPERATOR)
    with desk.refuses("revision_blocked") as raised:
        act(desk, action, plan)
    assert details(raised, "cause") == ["safety_hold"]


@pytest.mark.parametrize("action", ["hold", "reject", "rollback"])
def test_stopping_a_plan_needs_only_an_intact_ledger(desk, plan, action):
    if action == "rollback":
        desk.activated(plan)
    raise_flag(desk.home, desk.ledgers, "fainting", OPERATOR)
    standing.withdraw_consent(desk.home, desk.ledgers, "health_data", OPERATOR)
    features.disable(desk.home, "analytics", OPERATOR)
    assert act(desk, action, plan).changed


def test_a_damaged_ledger_stops_every_action(desk, plan):
    desk.ledgers.observations.path.write_bytes(b"")
    for action in ACTIONS:
        with desk.refuses("ledger_damaged"):
            act(desk, action, plan)


@pytest.mark.parametrize(
    ("feature", "action"),
    [("activation", "activate"), ("delivery", "send"), ("hand_over", "hand_over")],
)
def test_each_way_out_needs_its_feature(blank, feature, action):
    features.disable(blank.home, feature, OPERATOR)
    plan = blank.approved(blank.own_plan())
    with blank.refuses("feature_disabled"):
        act(blank, action, plan)


# The operator's own plan


def eats_very_little(desk):
    desk.log(22, 29, weight_g=None, energy_kcal=1000)


def loses_fast(desk):
    desk.log(8, 29, weight_g=82_000, g_per_day=-300)


def has_no_goal(desk):
    desk.update(program={"goal_pct_per_week": None})


def has_reached_the_goal(desk):
    desk.update(program={"goal_weight_kg": 79})
    desk.log(15, 29)


def has_not_started(desk):
    desk.go_to(d(-1))


def test_an_own_plan_needs_a_reason_and_replaces_the_open_one(desk, plan):
    with desk.refuses("text_missing"):
        drafting.own_plan(desk.home, desk.ledgers, Choices(), "", OPERATOR)
    own = desk.own_plan(energy_kcal=2200)
    assert desk.revision(plan).replaced_by == own
    assert desk.own_plan(energy_kcal=2200) == own
    desk.handed_over(own)
    assert desk.own_plan(energy_kcal=2200) == own


@pytest.mark.parametrize(
    ("happens", "reason"),
    [
        (eats_very_little, "very_low_intake"),
        (loses_fast, "rapid_change"),
        (has_no_goal, "goal_missing"),
        (has_reached_the_goal, "goal_reached"),
        (has_not_started, "not_started"),
    ],
)
def test_five_reasons_only_warn_an_own_plan(blank, happens, reason):
    happens(blank)
    plan = blank.revision(blank.activated(blank.own_plan(energy_kcal=2400)))
    assert reason in plan.content.warnings


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"conditions": ["당뇨"]}, "medical_review"),
        ({"consent": {}}, "consent_missing"),
        ({"program": {"extended_through": None}}, "extension_required"),
    ],
)
def test_other_reasons_block_an_own_plan_too(blank, changes, reason):
    blank.update(**changes)
    with blank.refuses("plan_blocked") as raised:
        blank.own_plan(energy_kcal=2400)
    assert details(raised, "cause") == [reason]


@pytest.mark.parametrize("happens", [eats_very_little, loses_fast])
def test_no_plan_lowers_energy_for_someone_who_is_undereating(blank, happens):
    cut = blank.own_plan(energy_kcal=2250)
    happens(blank)
    with blank.refuses("revision_blocked") as raised:
        blank.approved(cut)
    assert details(raised, "cause") == ["cut_forbidden"]
    with blank.refuses("plan_blocked"):
        blank.own_plan(energy_kcal=2299)


def test_a_cut_is_a_cut_even_from_a_raise_that_the_customer_never_heard_of(blank):
    blank.activated(blank.own_plan(energy_kcal=2600))
    cut = blank.own_plan(energy_kcal=2400)
    eats_very_little(blank)
    with blank.refuses("revision_blocked") as raised:
        blank.approved(cut)
    assert details(raised, "cause") == ["cut_forbidden"]


@pytest.mark.parametrize(
    ("choices", "bound"),
    [
        ({"energy_kcal": 1499}, "energy_too_low"),
        ({"energy_kcal": 6001}, "energy_too_high"),
        ({"energy_kcal": 1799}, "change_too_large"),
        ({"energy_kcal": 2801}, "change_too_large"),
        ({"protein_g": 93}, "protein_too_low"),  # 1.2 × 78 = 93.6
        ({"protein_g": 258}, "protein_too_high"),  # 3.3 × 78 = 257.4
        ({"fat_g": 38}, "fat_too_low"),  # 0.5 × 78 = 39
        ({"energy_kcal": 2700, "fat_g": 44}, "fat_too_low"),  # 15% of 2,700 is 45 g
        ({"fat_g": 167}, "fat_too_high"),  # leaves 49 g of carbs
        ({"energy_kcal": 1500, "protein_g": 257}, "carbs_too_low"),
    ],
)
def test_no_plan_passes_an_absolute_bound(blank, choices, bound):
    with blank.refuses("plan_out_of_bounds") as raised:
        blank.own_plan(**choices)
    assert bound in details(raised, "bound")


def test_amounts_that_nobody_could_mean_are_refused_by_name(blank):
    with blank.refuses("plan_out_of_bounds") as raised:
        blank.own_plan(energy_kcal=10**30, fat_g=-1)
    assert details(raised, "field") == ["energy_kcal", "fat_g"]


def test_an_edit_is_held_to_the_same_bounds(desk, plan):
    with desk.refuses("plan_out_of_bounds"):
        drafting.edit(desk.home, plan, Choices(energy_kcal=1799), OPERATOR)


def test_a_deficit_warns_past_30_percent_and_is_refused_past_40(blank):
    blank.log(1, 29, energy_kcal=3200)
    limits = blank.candidate().limits
    with blank.refuses("plan_out_of_bounds") as raised:
        blank.own_plan(energy_kcal=limits.cut_floor_kcal - 1)
    assert "deficit_too_deep" in details(raised, "bound")
    deep = blank.own_plan(energy_kcal=limits.usual_cut_floor_kcal - 1)
    assert "deficit_past_policy" in blank.revision(deep).content.warnings


def test_a_raise_may_pass_500_kcal_up_to_expenditure(blank):
    blank.log(1, 29, energy_kcal=3200)
    expenditure = blank.candidate().snapshot.expenditure_kcal
    assert expenditure > 2800
    assert blank.own_plan(energy_kcal=expenditure)
    with blank.refuses("plan_out_of_bounds"):
        blank.own_plan(energy_kcal=expenditure + 1)


def test_cuts_are_seven_days_apart_and_warn_inside_the_cooldown(blank):
    blank.handed_over(blank.own_plan(energy_kcal=2200))
    blank.go_to(d(35))
    with blank.refuses("plan_out_of_bounds") as raised:
        blank.own_plan(energy_kcal=2100)
    assert details(raised, "bound") == ["cut_too_soon"]
    blank.go_to(d(36))
    assert "change_in_cooldown" in blank.revision(blank.own_plan(energy_kcal=2100)).content.warnings


@pytest.mark.parametrize(
    ("choices", "warnings"),
    [
        ({"energy_kcal": 2000}, []),
        ({"energy_kcal": 1800}, ["step_past_policy"]),
        ({"protein_g": 94}, ["protein_past_policy"]),
        ({"protein_g": 257}, ["protein_past_policy"]),
        ({"fat_g": 40}, ["fat_past_policy"]),
    ],
)
def test_a_plan_may_pass_a_default_with_a_warning(blank, choices, warnings):
    plan = blank.revision(blank.own_plan(**choices)).content
    assert [each for each in plan.warnings if each.endswith("_past_policy")] == warnings


@pytest.mark.parametrize("choices", [{"until": d(28)}, {"until": d(85)}, {"loads": {d(36): "low"}}])
def test_a_plan_names_only_days_that_it_can_cover(blank, choices):
    with blank.refuses("day_out_of_range"):
        blank.own_plan(**choices)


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
    act(blank, action, note)
    assert blank.revision(note).delivery.state == "cancelled"
    assert blank.outbox.reserve(request, BOT) is None


# Delivery


def test_approving_and_activating_send_nothing(desk, plan):
    desk.activated(plan)
    assert list(desk.outbox.waiting()) == []


def test_the_approved_text_is_reserved_once_and_has_one_receipt(desk, plan):
    desk.requested(plan)
    [request] = desk.outbox.waiting()
    reserved = desk.outbox.reserve(request, BOT)
    assert reserved.text == desk.message(plan)
    assert desk.outbox.reserve(request, BOT) is None
    desk.outbox.record_receipt(reserved, message_id=7)
    desk.outbox.record_receipt(reserved, message_id=7)
    assert not act(desk, "send", plan).changed
    assert (count(desk, SendReserved), count(desk, Sent)) == (1, 1)


def test_a_receipt_is_never_taken_back(blank):
    note = blank.requested(blank.note())
    reserved = blank.reserve()
    blank.outbox.record_receipt(reserved, message_id=7)
    blank.outbox.record_unknown(reserved, "timeout")
    assert blank.revision(note).is_delivered


@pytest.mark.parametrize(
    ("happens", "cause"),
    [
        (lambda desk: raise_flag(desk.home, desk.ledgers, "fainting", OPERATOR), "safety_hold"),
        (lambda desk: features.disable(desk.home, "delivery", OPERATOR), "delivery_disabled"),
        (lambda desk: desk.update(chat_id=2002), "stale_destination"),
        (lambda desk: desk.go_to(d(32)), "stale_age"),
        (
            lambda desk: standing.withdraw_consent(desk.home, desk.ledgers, "telegram", OPERATOR),
            "telegram_consent_missing",
        ),
        (lambda desk: desk.roll_back(desk.latest()), "rolled_back"),
    ],
)
def test_a_request_is_checked_again_at_the_last_moment(desk, plan, happens, cause):
    desk.requested(plan)
    [request] = desk.outbox.waiting()
    happens(desk)
    assert desk.outbox.reserve(request, BOT) is None
    delivery = desk.revision(plan).delivery
    assert (delivery.state, delivery.cause) == ("cancelled", cause)


def test_only_the_tested_bot_may_send(blank):
    blank.requested(blank.note())
    [request] = blank.outbox.waiting()
    assert blank.outbox.reserve(request, structs.replace(BOT, id=43)) is None


def test_a_reservation_that_outlives_its_bridge_is_unknown_and_never_waits_again(blank):
    note = blank.requested(blank.note())
    with sole_bridge(blank.home):
        blank.reserve()
        assert status_of(blank.home, blank.revision(note).delivery) == "sending"
        with blank.refuses("delivery_not_unknown"):
            blank.reissued(note)
    assert blank.outbox.recover() == [note]
    assert blank.revision(note).delivery.state == "unknown"
    assert not act(blank, "send", note).changed
    assert list(blank.outbox.waiting()) == []


def test_a_hand_over_needs_no_telegram_and_records_the_texts_digest(blank):
    blank.update(telegram=None)
    note = blank.approved(blank.note("내일 봬요."))
    with blank.refuses("revision_blocked"):
        act(blank, "send", note)
    row = act(blank, "hand_over", note, by="mina").tracked.steps[-1]
    assert (row.envelope.by, row.event.channel) == ("mina", "kakao")
    assert row.event.body_digest == body_digest("내일 봬요.")


def test_a_hand_over_cancels_a_waiting_request(blank):
    note = blank.requested(blank.note())
    [request] = blank.outbox.waiting()
    act(blank, "hand_over", note)
    assert blank.outbox.reserve(request, BOT) is None
    assert not act(blank, "send", note).changed


def test_a_hand_over_is_refused_once_a_reservation_exists(blank):
    note = blank.lost(blank.note())
    with blank.refuses("already_reserved"):
        act(blank, "hand_over", note)


def test_only_matching_evidence_reconciles_an_unknown_delivery(blank):
    note = blank.lost(blank.note())
    for part, wrong in {
        "chat": {"destination": Destination(chat_id=2002)},
        "topic": {"destination": Destination(chat_id=1001, topic_id=5)},
        "message_id": {"message_id": 0},
        "attempt": {"attempt": "another"},
        "body_digest": {"body_digest": body_digest("other words")},
    }.items():
        with blank.refuses("evidence_mismatch") as raised:
            delivering.reconcile(blank.home, note, structs.replace(SEEN, **wrong), OPERATOR)
        assert raised.value.finding.params["parts"] == (part,)
    assert delivering.reconcile(blank.home, note, SEEN, OPERATOR).tracked.is_delivered
    assert not delivering.reconcile(blank.home, note, SEEN, OPERATOR).changed
    with blank.refuses("delivery_not_unknown"):
        blank.reissued(note)


def test_an_abandoned_delivery_stays_unknown(blank):
    note = blank.lost(blank.note())
    delivery = delivering.abandon(blank.home, note, OPERATOR, "phoned").tracked.delivery
    assert (delivery.state, delivery.is_abandoned) == ("unknown", True)
    assert not delivering.abandon(blank.home, note, OPERATOR, "phoned").changed


def test_a_reissue_is_a_new_revision_that_needs_a_new_approval(desk, plan):
    again = desk.reissued(desk.lost(plan))
    assert again == desk.reissued(plan) != plan
    assert desk.message(again) == desk.message(plan)
    with desk.refuses("wrong_state"):
        act(desk, "send", again)


def test_a_plan_can_be_reissued_again_when_its_reissue_is_lost_too(desk, plan):
    second = desk.lost(desk.reissued(desk.lost(plan)))
    third = desk.revision(desk.reissued(desk.case().customer.untold(d(29)).plan.id))
    assert (third.state, third.content.reissues) == ("proposed", second)


@pytest.mark.parametrize("kind", ["plan", "note"])
def test_a_reissue_is_not_sent_once_the_first_message_turns_out_to_have_arrived(desk, plan, kind):
    first = desk.lost(plan if kind == "plan" else desk.note())
    again = desk.requested(desk.reissued(first))
    delivering.reconcile(desk.home, first, SEEN, OPERATOR)
    assert desk.reserve() is None
    assert desk.revision(again).delivery.cause == "stale_told"


def test_a_reissue_of_a_plan_that_was_rolled_back_regenerates_as_a_fresh_plan(desk, plan):
    again = desk.reissued(desk.lost(plan))
    desk.roll_back(plan)
    fresh = act(desk, "regenerate", again).tracked.content
    assert (fresh.reissues, fresh.decision) == (None, "maintain")


# Races


def test_of_two_operators_who_race_one_wins_and_the_other_is_told_who(desk, plan):
    desk.approved(plan)
    results = at_once(
        lambda: act(desk, "send", plan, by="mina"), lambda: act(desk, "reject", plan, by="joon")
    )
    [refusal] = [each for each in results if isinstance(each, Refusal)]
    assert refusal.finding.params["by"] == desk.revision(plan).state_set.by


def test_two_reservations_and_a_hand_over_at_once_make_one_delivery(desk, plan):
    desk.requested(plan)
    [request] = desk.outbox.waiting()
    results = at_once(
        lambda: desk.outbox.reserve(request, BOT),
        lambda: desk.outbox.reserve(request, BOT),
        lambda: act(desk, "hand_over", plan),
    )
    assert len([each for each in results if each and not isinstance(each, Refusal)]) == 1
