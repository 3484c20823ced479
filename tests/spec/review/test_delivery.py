"""A customer gets only what was approved, and gets it at most once."""

import pytest
from msgspec import structs

from pipelines.records.adaptive import SendReserved, Sent
from pipelines.records.authority import Destination
from tests.support.builders import BOT, OPERATOR, d
from workbench.bridge_lock import sole_bridge
from workbench.diary.flags import raise_flag
from workbench.practice import features
from workbench.review.actions import settling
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
    assert settling.reconcile(blank.home, note, SEEN, OPERATOR).tracked.is_delivered
    assert not settling.reconcile(blank.home, note, SEEN, OPERATOR).changed
    with blank.refuses("delivery_not_unknown"):
        blank.reissued(note)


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
