"""The bridge between the sandbox and the conversation, through the real client."""

import asyncio
import logging
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

import pytest

from bridge import pace
from bridge.log import Log
from bridge.sandbox import Fault, Seat, running
from bridge.service import Bridge
from bridge.transport import Access, connected
from pipelines.ledger.streams import Stream
from pipelines.records.units import system_clock
from tests.support.builders import TOKEN
from tests.support.chats import MORNING, REVIEW, Chats, progress
from tests.support.desk import Desk
from tests.support.model_server import CANONICAL, WARM, Stall, selection
from tests.support.processes import eventually, run
from workbench.chat.inbox import Inbox
from workbench.chat.kept_messages import kept_messages, photo_of
from workbench.models.selector import choosing
from workbench.posts import dispatch
from workbench.posts.posting import Lane, Post, post, posted
from workbench.practice.settings import TelegramSettings
from workbench.shelf import Shelf
from workbench.wording.phrases import Phrases

JPEG = b"\xff\xd8\xff\xe0 a lunch"


class Live:
    """c001 began today, and the bridge runs in this process."""

    def __init__(self, path, server):
        self.desk, self.server, self.sandbox, self.log = Desk(path), server, server.sandbox, []
        self.desk.clock.now = system_clock() + timedelta(minutes=1)
        self.kim = self.admit("c001", 1001)

    def admit(self, key, chat_id, **changes):
        program = {"starts_on": self.desk.home.today(), "extended_through": None}
        self.desk.register(key, chat_id=chat_id, program=program, **changes)
        return Seat(self.sandbox, chat_id)

    @property
    def shelf(self):
        return Shelf(self.desk.home, self.desk.ledgers)

    def once(self):
        asyncio.run(self._bridge(Bridge.run_once, asyncio.Event()))

    @contextmanager
    def running(self):
        loop, stopping = asyncio.new_event_loop(), asyncio.Event()
        thread = threading.Thread(
            target=loop.run_until_complete, args=[self._bridge(Bridge.run, stopping)]
        )
        thread.start()
        try:
            yield
        finally:
            loop.call_soon_threadsafe(stopping.set)
            thread.join(60)
            loop.close()

    async def _bridge(self, how, stopping):
        log = Log(Phrases("en"), self.log.append)
        async with connected(Access(TOKEN, self.server.url, TelegramSettings())) as transport:
            paced = pace.Pace(self.desk.clock, log)
            await how(Bridge(self.desk.home, transport, paced, log), stopping)


@pytest.fixture
def live(tmp_path, monkeypatch):
    monkeypatch.setattr(pace, "PRIVATE_GAP_S", 0)
    monkeypatch.setattr(pace, "GROUP_GAP_S", 0.05)
    with running() as server:
        yield Live(tmp_path / "home", server)


def progress_lines(seat):
    lines = (line for card in seat.unread() for line in card.text.splitlines())
    return [line for line in lines if line.startswith("진행 ")]


def test_updates_that_mean_nothing_change_nothing_and_stop_nothing(live, caplog):
    caplog.set_level(logging.DEBUG)
    kim, updates = live.kim, live.sandbox.updates
    kim.say("/checkin")
    weight = kim.say("72.4")
    updates.repeat()
    kim.edit(weight, "1900")
    updates.add_undecodable()
    updates.add("message", {"message_id": 9, "date": 10**18, "chat": {"id": 1001}, "text": "1900"})
    updates.add("my_chat_member", {})
    Seat(live.sandbox, 666).say("/checkin")
    kim.say("1800", sent_at=system_clock() - timedelta(hours=1))
    kim.say("2345")
    live.once()
    updates.repeat()
    live.once()

    assert progress_lines(kim) == [progress(0), progress(1), progress(2)]
    assert (live.sandbox.count("sendMessage"), updates.unconfirmed(), live.log) == (3, [], [])
    assert b'"energy_kcal":2345' in (live.shelf.folder / "conversation.json").read_bytes()
    logged = [each.getMessage() for each in caplog.records if not each.name.startswith("uvicorn")]
    assert not any(secret in line for line in logged for secret in (TOKEN, "72.4", "2345"))


def test_an_id_that_comes_again_with_another_message_is_no_repeat(live):
    for seconds, text in enumerate(("/checkin", "72.4")):
        live.sandbox.updates.renumber(41)
        live.kim.say(text, sent_at=system_clock() + timedelta(seconds=seconds))
        live.once()
    assert progress_lines(live.kim) == [progress(0), progress(1)]


def test_an_update_that_cannot_be_stored_is_not_confirmed(live):
    inbox = live.desk.home.path / "chat" / "inbox"
    inbox.parent.mkdir(exist_ok=True)
    inbox.touch()
    live.kim.say("/checkin")
    live.once()
    assert len(live.sandbox.updates.unconfirmed()) == 1
    inbox.unlink()
    live.once()
    assert progress_lines(live.kim) == [progress(0)]


@pytest.mark.parametrize("fault", [Fault.DELIVER_THEN_DROP, Fault.SERVER_ERROR, Fault.RATE_LIMITED])
def test_after_a_failed_card_only_resume_sends_another(live, fault):
    live.kim.say("/checkin")
    live.sandbox.fail_next(fault, seconds=1)
    live.once()
    live.once()
    assert (live.sandbox.count("sendMessage"), posted(live.shelf)[0].phase) == (1, "unknown")
    assert bool(dispatch.recover(live.desk.home).paused_until) == (fault == Fault.RATE_LIMITED)
    live.kim.say("/checkin")
    live.once()
    assert live.sandbox.count("sendMessage") == 2


def test_nothing_for_a_topic_goes_to_a_group_that_has_stopped_being_a_forum(live):
    live.sandbox.add_chat(-50, "room", forum=True, topics=[7])
    live.admit("c002", 1002, telegram={"user_id": 1002, "chat_id": -50, "topic_id": 7})
    Seat(live.sandbox, 1002, -50, 7).say("/checkin")
    live.desk.update(
        telegram={"user_id": 1001, "chat_id": -50, "topic_id": 8},
        program={"starts_on": live.desk.home.today(), "extended_through": None},
    )
    plan = live.desk.requested(live.desk.own_plan())
    live.sandbox.end_forum(-50)
    live.once()
    assert live.sandbox.count("sendMessage") == 0
    assert live.desk.revision(plan).delivery.cause == "not_a_forum"
    assert sum("not a forum" in line or "no forum" in line for line in live.log) == 2


def test_an_anonymous_admin_and_a_message_without_its_topic_have_no_say(live):
    live.sandbox.add_chat(-50, "room", forum=True, topics=[7], bot_is_admin=True)
    live.admit("c002", 1002, telegram={"user_id": 1002, "chat_id": -50, "topic_id": 7})
    lee = Seat(live.sandbox, 1002, -50, 7)
    lee.say("/checkin")
    live.once()
    [card] = lee.unread()
    Seat(live.sandbox, 1002, -50, 7, anonymous=True).say("72.4")
    lee.press_data(card.buttons[0].callback_data, card, inaccessible=True)
    live.once()
    assert lee.unread() == []
    lee.press("잘 모르겠어요")
    live.once()
    assert progress_lines(lee) == [progress(1)]


def test_a_photo_is_fetched_for_a_customer_and_for_nobody_else(live):
    live.kim.send_photo(JPEG, "점심")
    Seat(live.sandbox, 666).send_photo(JPEG)
    live.once()
    [message] = kept_messages(live.shelf)
    assert (message.text, photo_of(live.shelf, message.id)) == ("점심", JPEG)
    assert (live.sandbox.count("download"), Inbox(live.desk.home).unanswered()) == (1, [])


def test_the_menu_is_published_in_both_languages(live):
    live.once()
    korean, english = (str(live.sandbox.menu(1001, language)) for language in ("ko", "en"))
    assert ("내 식단 보기" in korean, "See my plan" in english) == (True, True)


def test_a_stalled_chat_holds_up_no_other(live):
    lee = live.admit("c002", 1002)
    hold = live.sandbox.holds.add("sendMessage", "before", chat_id=1001)
    with live.running():
        live.kim.say("/checkin")
        hold.wait()
        lee.say("/checkin")
        lee.next_message()
        assert live.kim.unread() == []
        hold.release()
        stale = live.kim.next_message()
        live.kim.say("72.4")
        live.kim.next_message()
        assert "지난 버튼" in live.kim.press("잘 모르겠어요", on=stale).answer()


def test_polling_goes_on_while_a_ledger_is_busy(live):
    with live.running(), live.desk.home.lock(live.desk.ledgers.id):
        live.kim.say("흉통")  # whose flag has to wait for the lock
        live.sandbox.updates.wait_until_confirmed()
        live.kim.say("/checkin")
        live.sandbox.updates.wait_until_confirmed()
        assert len(Inbox(live.desk.home).unanswered()) == 2


def test_an_idle_bridge_reads_no_customers_ledger(live, monkeypatch):
    read, chain = [], Stream.chain
    with live.running():
        live.kim.say("/help")
        live.kim.next_message()
        time.sleep(1)
        monkeypatch.setattr(Stream, "chain", lambda self: read.append(self.owner) or chain(self))
        time.sleep(1.2)
    assert set(read) <= {"practice"}


def test_an_alert_passes_the_cards_that_wait_for_the_same_group(live):
    live.sandbox.add_chat(REVIEW.chat_id, "staff", forum=True, topics=[REVIEW.topic_id])
    Chats(live.desk).with_review_topic()
    for number in range(2, 8):
        live.admit(f"c00{number}", 1000 + number)
        card = Post(key="card", audience="operators", destination=REVIEW, text="a card")
        post(Shelf(live.desk.home, live.desk.home.customer(f"c00{number}")), card)
    hold = live.sandbox.holds.add("sendMessage", "before", chat_id=REVIEW.chat_id)
    with live.running():
        hold.wait()
        live.kim.say("흉통")
        live.kim.next_message()
        time.sleep(0.6)
        hold.release()
        eventually(lambda: len(live.sandbox.messages(REVIEW.chat_id)) >= 3)
    assert "안전 알림" in live.sandbox.messages(REVIEW.chat_id)[1].text


def test_recover_only_settles_a_reservation_and_starts_nothing(live):
    room = live.desk.case().customer.authority.destination
    for key in ("reserved", "waiting"):
        post(live.shelf, Post(key=key, audience="customer", destination=room, text=key))
    dispatch.reserve(live.shelf, dispatch.next_waiting(Lane(live.shelf, "customer")))
    live.kim.say("/checkin")
    variables = {"COACHBENCH_TELEGRAM_TOKEN": TOKEN, "COACHBENCH_TELEGRAM_API": live.server.url}
    result = run("coachbench-bridge", live.desk.home.path, "run", "--recover-only", **variables)
    assert (result.returncode, "not sent again: 1" in result.stderr) == (0, True)
    assert [each.phase for each in posted(live.shelf)] == ["unknown", "waiting"]
    assert live.sandbox.counts() == {}


def about_to_save(live, model_server):
    """Kim's press of the save button is stored, and the selector will be asked about it."""
    kim = Chats(live.desk, first_id=5_000).person()
    kim.go_through("/checkin", *MORNING)
    Inbox(live.desk.home).store(kim.pressing("저장하기"))
    table = {"provider": "openai", "mode": "enabled", "daily": True, "timeout_seconds": 1}
    model_server.serve(live.desk.home.path, "selector", **table)


def test_a_slow_selector_holds_up_only_its_own_chat(live, model_server, monkeypatch):
    real = choosing.endpoint_of  # no deadline is to pass, however busy this machine is
    monkeypatch.setattr(choosing, "endpoint_of", lambda *given: replace(real(*given), timeout_s=60))
    lee = live.admit("c002", 1002)
    about_to_save(live, model_server)
    model_server.will(Stall(then=selection("warm_ack_v1")))
    with live.running():
        assert model_server.asked.wait(30)
        live.kim.say("/checkin")
        lee.say("/checkin")
        assert progress(0) in lee.next_message().text
        assert live.kim.received() == []
        model_server.released.set()
        eventually(lambda: len(live.kim.received()) == 2)
    assert WARM in live.kim.received()[0].text
    assert (len(model_server.requests), live.log) == (1, [])


def test_a_selector_that_never_answers_costs_no_confirmation(live, model_server):
    about_to_save(live, model_server)
    model_server.will(Stall())
    live.kim.say("/checkin")
    live.once()
    confirmation, _ = live.kim.received()
    assert CANONICAL in confirmation.text
    assert (Inbox(live.desk.home).unanswered(), live.log) == ([], [])
