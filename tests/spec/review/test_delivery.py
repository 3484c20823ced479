"""A customer gets only what was approved, and gets it at most once."""

from datetime import timedelta

import pytest
from msgspec import structs

from pipelines.ledger.home import Home
from pipelines.records.adaptive import SendDeferred, SendReserved, Sent
from pipelines.records.authority import Destination
from tests.support.builders import BOT, OPERATOR, d
from tests.support.desk import details
from workbench.bells import REQUESTS
from workbench.bridge_lock import sole_bridge
from workbench.care.archive import pack
from workbench.care.recovery.restoring import restore
from workbench.diary.flags import raise_flag
from workbench.practice import features
from workbench.review.actions import delivering, settling
from workbench.review.actions.settling import Evidence
from workbench.review.delivery import body_digest, status_of
from workbench.roster.withdrawal import withdraw_consent

SEEN = Evidence(destination=Destination(chat_id=1001), message_id=7)


def count(desk, kind):
    return sum(isinstance(row.event, kind) for row in desk.ledgers.adaptive.rows())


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
    assert not desk.act("send", plan).changed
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
            lambda desk: withdraw_consent(desk.home, desk.ledgers, "telegram", OPERATOR),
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
    assert blank.outbox.recover().interrupted == [note]
    assert blank.revision(note).delivery.state == "unknown"
    assert not blank.act("send", note).changed
    assert list(blank.outbox.waiting()) == []


def test_a_reservation_is_in_flight_for_two_minutes_and_only_while_a_bridge_lives(blank):
    note = blank.requested(blank.note())
    blank.reserve()
    delivery = blank.revision(note).delivery

    def status_after(seconds):
        now = delivery.last.recorded_at + timedelta(seconds=seconds)
        return status_of(Home(blank.home.path, lambda: now), delivery)

    assert status_after(1) == "unknown"
    with sole_bridge(blank.home):
        assert (status_after(119), status_after(120)) == ("sending", "unknown")


def test_a_bell_rings_while_a_request_waits_and_a_restart_mends_a_lost_one(desk):
    note = desk.requested(desk.note())
    REQUESTS.silence(desk.home, desk.ledgers.id)
    desk.outbox.recover()
    assert desk.reserve().reservation.revision == note
    assert (list(desk.outbox.waiting()), REQUESTS.ringing(desk.home)) == ([], [])


def test_a_restart_leaves_alone_what_has_an_outcome(blank):
    blank.lost(blank.note("하나"))
    blank.requested(blank.note("둘"))
    blank.outbox.record_receipt(blank.reserve(), message_id=7)
    before = blank.ledger_bytes()
    assert (blank.outbox.recover().interrupted, blank.ledger_bytes()) == ([], before)


def test_a_restart_keeps_the_longest_pause_that_telegram_asked_for(blank):
    for text, seconds in (("하나", 600), ("둘", 5)):
        blank.requested(blank.note(text))
        blank.outbox.record_unknown(blank.reserve(), "rate_limited", retry_after_s=seconds)
    assert blank.outbox.recover().paused_until > blank.clock.now + timedelta(seconds=590)


def test_a_deferral_is_recorded_once_for_each_cause_and_not_for_a_void_request(blank):
    note = blank.requested(blank.note())
    [request] = blank.outbox.waiting()
    for cause in ("timeout", "timeout", "unreachable"):
        blank.outbox.defer(request, cause)
    blank.act("reject", note)
    blank.outbox.defer(request, "timeout")
    assert count(blank, SendDeferred) == 2


def test_the_bot_needs_an_address_and_a_consent(blank):
    blank.update(telegram=None)
    withdraw_consent(blank.home, blank.ledgers, "telegram", OPERATOR)
    note = blank.approved(blank.note())
    with blank.refuses("revision_blocked") as raised:
        blank.act("send", note)
    assert details(raised, "cause") == ["telegram_consent_missing", "address_missing"]


def test_a_hand_over_needs_no_telegram_and_records_the_texts_digest(blank):
    blank.update(telegram=None)
    note = blank.approved(blank.note("내일 봬요."))
    with blank.refuses("revision_blocked"):
        blank.act("send", note)
    row = blank.act("hand_over", note, by="mina").tracked.steps[-1]
    assert (row.envelope.by, row.event.channel) == ("mina", "kakao")
    assert row.event.body_digest == body_digest("내일 봬요.")


def test_a_hand_over_cancels_a_waiting_request(blank):
    note = blank.requested(blank.note())
    [request] = blank.outbox.waiting()
    blank.act("hand_over", note)
    assert blank.outbox.reserve(request, BOT) is None
    assert not blank.act("send", note).changed


def test_a_hand_over_is_refused_once_a_reservation_exists(blank):
    note = blank.lost(blank.note())
    with blank.refuses("already_reserved"):
        blank.act("hand_over", note)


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
            settling.reconcile(blank.home, note, structs.replace(SEEN, **wrong), OPERATOR)
        assert raised.value.finding.params["parts"] == (part,)
    exact = structs.replace(SEEN, body_digest=body_digest(blank.message(note)))
    assert settling.reconcile(blank.home, note, exact, OPERATOR).tracked.is_delivered
    assert not settling.reconcile(blank.home, note, SEEN, OPERATOR).changed
    with blank.refuses("delivery_not_unknown"):
        blank.reissued(note)


def test_one_message_in_a_chat_is_evidence_for_only_one_revision(blank):
    first, second = (blank.lost(blank.note(text)) for text in ("하나", "둘"))
    settling.reconcile(blank.home, first, SEEN, OPERATOR)
    for message_id in (SEEN.message_id, 2**53):  # JSON keeps no larger number exactly
        with blank.refuses("evidence_mismatch"):
            evidence = structs.replace(SEEN, message_id=message_id)
            settling.reconcile(blank.home, second, evidence, OPERATOR)
    for note, message_id in ((second, 1), (blank.lost(blank.note("셋")), 2**53 - 1)):
        evidence = structs.replace(SEEN, message_id=message_id)
        assert settling.reconcile(blank.home, note, evidence, OPERATOR).changed


def test_what_the_bot_lost_has_no_recalled_evidence_and_was_not_handed_over(blank):
    note = blank.lost(blank.note())
    assert settling.recalled_evidence(blank.revision(note).delivery) is None
    with blank.refuses("sent_by_the_bot"):
        settling.confirm_hand_over(blank.home, note, OPERATOR)


def test_a_hand_over_that_a_restore_lost_is_recorded_again_with_the_texts_digest(blank):
    blank.update(telegram=None)
    note, backup = blank.note("내일 봬요."), pack(blank.home)
    blank.handed_over(note)
    restore(blank.home, backup, OPERATOR)
    row = settling.confirm_hand_over(blank.home, note, OPERATOR).tracked.steps[-1]
    assert row.event.body_digest == body_digest("내일 봬요.")


def test_only_an_unknown_delivery_can_be_settled(blank):
    note = blank.requested(blank.note())
    blank.outbox.record_receipt(blank.reserve(), message_id=8)
    for settle in (
        lambda: settling.abandon(blank.home, note, OPERATOR, "phoned"),
        lambda: settling.confirm_hand_over(blank.home, note, OPERATOR),
        lambda: settling.reconcile(blank.home, note, SEEN, OPERATOR),
    ):
        with blank.refuses("delivery_not_unknown") as raised:
            settle()
        assert raised.value.finding.params["status"] == "delivered"


def test_an_abandoned_delivery_stays_unknown(blank):
    note = blank.lost(blank.note())
    delivery = settling.abandon(blank.home, note, OPERATOR, "phoned").tracked.delivery
    assert (delivery.state, delivery.is_abandoned) == ("unknown", True)
    assert not settling.abandon(blank.home, note, OPERATOR, "phoned").changed


def test_a_reissue_is_a_new_revision_that_needs_a_new_approval(desk, plan):
    again = desk.reissued(desk.lost(plan))
    assert again == desk.reissued(plan) != plan
    assert desk.message(again) == desk.message(plan)
    with desk.refuses("wrong_state"):
        desk.act("send", again)


def test_reissuing_again_changes_nothing_while_the_reissue_is_on_its_way_or_there(desk, plan):
    def is_a_repeat():
        outcome = delivering.reissue(desk.home, plan, OPERATOR)
        return (outcome.tracked.id, outcome.changed) == (again, False)

    again = desk.requested(desk.reissued(desk.lost(plan)))
    assert is_a_repeat()
    with sole_bridge(desk.home):
        reserved = desk.reserve()
        assert is_a_repeat()
    desk.outbox.record_receipt(reserved, message_id=7)
    assert is_a_repeat()


def test_a_plan_is_not_reissued_while_its_request_waits_or_once_another_applies(desk, plan):
    desk.requested(plan)
    with desk.refuses("delivery_not_unknown"):
        desk.reissued(plan)
    desk.outbox.record_unknown(desk.reserve(), "timeout")
    desk.activated(desk.own_plan(energy_kcal=2100))
    with desk.refuses("plan_not_in_force"):
        desk.reissued(plan)


def test_a_reissue_keeps_the_first_reason_unless_it_is_given_another(blank):
    second = blank.reissued(blank.lost(blank.own_plan(energy_kcal=2400)))
    assert blank.revision(second).content.reason == "as agreed"
    third = delivering.reissue(blank.home, blank.lost(second), OPERATOR, "lost twice").tracked
    assert third.content.reason == "lost twice"


def test_a_plan_can_be_reissued_again_when_its_reissue_is_lost_too(desk, plan):
    second = desk.lost(desk.reissued(desk.lost(plan)))
    third = desk.revision(desk.reissued(desk.case().customer.untold(d(29)).plan.id))
    assert (third.state, third.content.reissues) == ("proposed", second)


@pytest.mark.parametrize("kind", ["plan", "note"])
def test_a_reissue_is_not_sent_once_the_first_message_turns_out_to_have_arrived(desk, plan, kind):
    first = desk.lost(plan if kind == "plan" else desk.note())
    again = desk.requested(desk.reissued(first))
    settling.reconcile(desk.home, first, SEEN, OPERATOR)
    assert desk.reserve() is None
    assert desk.revision(again).delivery.cause == "stale_told"


def test_a_reissue_of_a_plan_that_was_rolled_back_regenerates_as_a_fresh_plan(desk, plan):
    again = desk.reissued(desk.lost(plan))
    desk.roll_back(plan)
    fresh = desk.act("regenerate", again).tracked.content
    assert (fresh.reissues, fresh.decision) == (None, "maintain")
