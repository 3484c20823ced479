"""A post is sent at most once, and only while it is fresh and its reader still wants it."""

from datetime import timedelta

import pytest
from msgspec import structs

from pipelines.ledger.home import Home
from pipelines.records.authority import Destination, Trainer
from tests.support.builders import OPERATOR
from tests.support.chats import REVIEW
from workbench.bells import POSTS
from workbench.posts import dispatch
from workbench.posts.buttons import chosen
from workbench.posts.posting import Button, Lane, Post, blot_out, post, posted
from workbench.roster.chat import set_trainer
from workbench.roster.withdrawal import withdraw_consent
from workbench.shelf import Shelf

CHAT = Destination(chat_id=1001)
YES_OR_NO = ((Button(label="네", action="yes"), Button(label="아니요", action="no")),)
PARK = Trainer(name="박세찬", user_id=5001)


@pytest.fixture
def shelf(desk):
    return Shelf(desk.home, desk.ledgers)


def waiting(shelf, key="first", **changes):
    """The record of a new post to the customer."""
    message = Post(key=key, audience="customer", destination=CHAT, text="안녕하세요")
    assert post(shelf, structs.replace(message, **changes))
    return posted(shelf)[-1]


def next_for(shelf, audience="customer"):
    return dispatch.next_waiting(Lane(shelf, audience))


def fates(shelf):
    return [(each.phase, each.cause) for each in posted(shelf)]


def unsent(shelf):
    return len(list(shelf.folder.glob("unsent-*")))


def stop_the_clock(shelf, at):
    return Shelf(Home(shelf.home.path, lambda: at), shelf.ledgers)


class TestOneChance:
    def test_a_post_is_reserved_once_and_its_words_go_when_it_is_settled(self, shelf):
        record = waiting(shelf)
        assert dispatch.reserve(shelf, record).text == "안녕하세요"
        assert dispatch.reserve(shelf, record) is None
        assert unsent(shelf) == 1
        dispatch.settle(shelf, record, "delivered", message_id=7)
        assert unsent(shelf) == 0

    def test_a_call_that_never_left_may_wait_again_and_each_attempt_is_counted(self, shelf):
        record = waiting(shelf)
        for attempt in (1, 2):
            assert dispatch.reserve(shelf, record)
            dispatch.settle(shelf, record, "waiting")
            assert next_for(shelf).attempt == attempt

    def test_a_post_whose_words_are_lost_is_cancelled(self, shelf):
        record = waiting(shelf)
        shelf.remove(record.words_file)
        assert dispatch.reserve(shelf, record) is None
        assert fates(shelf) == [("cancelled", "words_lost")]

    @pytest.mark.parametrize(("seconds", "is_repeat"), [(-1, True), (0, False)])
    def test_its_key_is_a_repeat_until_eight_days_after_it_expired(self, shelf, seconds, is_repeat):
        record = waiting(shelf)
        later = stop_the_clock(shelf, record.expires_at + timedelta(days=8, seconds=seconds))
        assert next_for(later) is None
        again = Post(key="first", audience="customer", destination=CHAT, text="또")
        assert post(later, again) != is_repeat

    def test_one_that_is_unsettled_is_never_forgotten(self, shelf):
        record = waiting(shelf)
        later = stop_the_clock(shelf, record.expires_at + timedelta(days=30))
        waiting(later, "second")
        assert [each.key for each in posted(shelf)] == ["first", "second"]


class TestLanes:
    def test_the_bell_rings_until_the_lane_is_empty(self, shelf):
        record = waiting(shelf)
        [bell] = POSTS.ringing(shelf.home)
        assert dispatch.next_waiting(dispatch.lane_named(shelf.home, bell)) == record
        assert next_for(shelf, "trainer") is None
        dispatch.reserve(shelf, record)
        assert POSTS.ringing(shelf.home) == [bell]
        assert (next_for(shelf), POSTS.ringing(shelf.home)) == (None, [])

    def test_the_bell_of_someone_who_is_gone_is_silenced(self, desk):
        POSTS.ring(desk.home, bell := "0123456789ab.customer")
        assert (dispatch.lane_named(desk.home, bell), POSTS.ringing(desk.home)) == (None, [])

    def test_a_restart_doubts_what_was_reserved_rings_for_what_waits_and_keeps_a_pause(self, shelf):
        for key, seconds in (("long", 60), ("short", 5)):
            dispatch.settle(shelf, waiting(shelf, key), "unknown", retry_after_s=seconds)
        dispatch.reserve(shelf, waiting(shelf, "in flight"))
        waiting(shelf, "next")
        [bell] = POSTS.ringing(shelf.home)
        POSTS.silence(shelf.home, bell)

        recovered = dispatch.recover(shelf.home)

        assert recovered.interrupted == 1
        assert recovered.paused_until == posted(shelf)[0].changed_at + timedelta(seconds=60)
        assert fates(shelf)[2:] == [("unknown", "interrupted"), ("waiting", None)]
        assert POSTS.ringing(shelf.home) == [bell]


class TestAtTheLastMoment:
    def test_a_post_expires_after_twelve_hours_and_the_next_goes_in_its_place(self, shelf):
        first, second = waiting(shelf), waiting(shelf, "second", lasts=timedelta(days=1))
        assert first.expires_at - first.changed_at == timedelta(hours=12)
        assert next_for(stop_the_clock(shelf, first.expires_at - timedelta(seconds=1))) == first
        later = stop_the_clock(shelf, first.expires_at)
        assert dispatch.reserve(later, first) is None
        assert next_for(later) == second
        assert fates(shelf) == [("cancelled", "expired"), ("waiting", None)]

    @pytest.mark.parametrize("audience", ["customer", "trainer", "operators", "alert"])
    def test_nothing_goes_to_a_chat_that_is_no_longer_that_readers(self, chats, shelf, audience):
        chats.with_review_topic()
        waiting(shelf, audience=audience, destination=Destination(chat_id=2002))
        assert next_for(shelf, audience) is None
        assert fates(shelf) == [("cancelled", "address_changed")]

    @pytest.mark.parametrize("purpose", ["telegram", "health_data"])
    def test_after_a_withdrawal_only_advice_and_alerts_still_go(self, desk, chats, shelf, purpose):
        chats.with_review_topic()
        set_trainer(desk.home, desk.ledgers, PARK, OPERATOR)
        dispatch.settle(shelf, waiting(shelf, "earlier"), "delivered")
        waiting(shelf, "question")
        waiting(shelf, "brief", audience="trainer", destination=PARK.room)
        waiting(shelf, "card", audience="operators", destination=REVIEW, subject="a revision")
        advice = waiting(shelf, "advice", needs_consent=False)
        alert = waiting(shelf, "alert", audience="alert", destination=REVIEW)

        withdraw_consent(desk.home, desk.ledgers, purpose, OPERATOR)

        assert fates(shelf)[:4] == [("delivered", None), *[("cancelled", "consent_missing")] * 3]
        assert (next_for(shelf), next_for(shelf, "alert")) == (advice, alert)


class TestButtons:
    def sent(self, shelf, **changes):
        """The record, and the data of its last button."""
        record = waiting(shelf, buttons=YES_OR_NO, **changes)
        return record, dispatch.reserve(shelf, record).keyboard[0][1][1]

    def test_a_press_counts_unless_its_post_has_certainly_not_left(self, shelf):
        record, data = self.sent(shelf)
        counts = {}
        for phase in ("waiting", "cancelled", "reserved", "unknown", "delivered"):
            dispatch.settle(shelf, record, phase)
            counts[phase] = chosen(shelf.home, data, 1001, CHAT, 7) is not None
        assert [phase for phase in counts if not counts[phase]] == ["waiting", "cancelled"]

    def test_a_press_shows_that_an_unknown_post_arrived_and_as_which_message(self, shelf):
        record, data = self.sent(shelf)
        dispatch.settle(shelf, record, "unknown", cause="timeout")
        chosen(shelf.home, data, 1001, CHAT, 7)
        assert fates(shelf) == [("delivered", None)]
        assert chosen(shelf.home, data, 1001, CHAT, 8) is None

    def test_a_place_past_the_last_button_is_no_choice(self, shelf):
        _, data = self.sent(shelf)
        assert chosen(shelf.home, data, 1001, CHAT, 7).action == "no"
        assert chosen(shelf.home, data[:-1] + "2", 1001, CHAT, 7) is None

    def test_a_button_of_someone_who_is_gone_is_no_choice(self, shelf):
        _, data = self.sent(shelf)
        assert chosen(shelf.home, data.replace(shelf.owner, "0123456789ab"), 1001, CHAT, 7) is None


def test_an_erased_name_is_blotted_out_of_waiting_posts_and_unreadable_words_are_deleted(shelf):
    named = waiting(shelf, text="김하나, 김하나리")
    other = waiting(shelf, "other")
    shelf.write_bytes(waiting(shelf, "damaged").words_file, "김하나".encode())
    blot_out(shelf, ["김하나"])
    assert [dispatch.reserve(shelf, each).text for each in (named, other)] == [
        "–, 김하나리",
        "안녕하세요",
    ]
    assert unsent(shelf) == 2
