"""A home in the midst of its chats, as they were first stored. Never change those files."""

from datetime import time

import pytest

from tests.frozen.homes import desk_at
from tests.support.builders import d
from tests.support.chats import Chats
from workbench.chat.inbox import Inbox
from workbench.chat.kept_messages import kept_messages, photo_of
from workbench.posts import dispatch
from workbench.shelf import Shelf

CUSTOMER = "2803639e7804"


@pytest.fixture
def chats(tmp_path):
    desk = desk_at("chat-1", tmp_path)
    desk.go_to(d(29), hour=8)
    chats = Chats(desk, first_id=1_000)
    yield chats
    assert chats.log == []


def test_a_waiting_post_goes_out_and_a_stored_update_finds_its_draft(chats):
    kim = chats.person()
    dispatch.recover(chats.bench.home)
    [update] = Inbox(chats.bench.home).unanswered()
    waited, card = kim.send(update)
    assert ("/checkin" in waited, "진행 3/7\n\n[통증]" in card) == (True, True)
    assert Inbox(chats.bench.home).unanswered() == []
    kim.go_through(["없음"], "2100", "하체", "없음", ["저장하기"])
    assert (chats.saved("morning")["weight_g"], chats.saved("morning")["condition"]) == (77_900, 4)


def test_a_button_that_was_sent_still_works(chats):
    kim = chats.person()
    kim.say("/plan")
    kim.card.buttons["5"] = f"1.{CUSTOMER}.ab7067fb10bbafbe.4"
    assert "진행 3/7" in kim.press("5", message_id=51)[-1]


def test_the_trainer_goes_on_where_they_were(chats):
    assert "진행 2/6\n\n[수행도]" in chats.person(5001).say("스쿼트")[-1]


def test_the_invite_the_kept_message_and_the_ledgers_are_read(chats):
    desk = chats.bench
    shelf = Shelf(desk.home, desk.ledgers)
    [message] = kept_messages(shelf)
    assert (message.text, photo_of(shelf, message.id)) == ("점심 사진", b"not really a photo")
    assert (chats.saved()["meals"], chats.saved()["stress"]) == ("라면", "2")
    chats.person(2002).say(f"/start {CUSTOMER}-bbBDXVKmjVDnXyHv8gLgj7z9")
    authority = desk.case().customer.authority
    assert (authority.address.user_id, authority.address.prompt_at) == (2002, time(8))
    assert (authority.daily_flow, authority.trainer.name) == ("short", "박세찬")
