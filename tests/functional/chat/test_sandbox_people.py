"""People in the sandbox, and the updates that the real client reads from them."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import httpx
import pytest
import telegram
from telegram import error

from bridge.sandbox import Person, Sandbox, Seat, running
from bridge.sandbox.page.view import look_at
from tests.support.bot_client import TOKEN, call, with_bot
from tests.support.processes import eventually

KIM, PARK, FORUM, TOPIC = 1001, 7001, -1003001, 2
PNG = b"\x89PNG\r\n\x1a\n" + bytes(200_000)
LINK = "https://t.me/coachbench_sandbox_bot"


@pytest.fixture(scope="module")
def pool():
    with ThreadPoolExecutor() as pool:
        yield pool


@pytest.fixture
def sandbox():
    sandbox = Sandbox()
    sandbox.add_person(Person(KIM, "김예준"))
    sandbox.add_chat(FORUM, "운영", forum=True, topics=[TOPIC])
    return sandbox


@pytest.fixture
def url(sandbox):
    with running(sandbox) as served:
        yield served.url


@pytest.fixture
def http(url):
    with httpx.Client(base_url=url, trust_env=False, verify=False) as client:
        yield client


@pytest.fixture
def kim(sandbox):
    return Seat(sandbox, KIM)


def heard(url, **asked):
    return [update.effective_message.text for update in call(url, "get_updates", **asked)]


def card(url, chat_id=KIM, **asked):
    button = telegram.InlineKeyboardButton("저장", callback_data="save:1")
    markup = telegram.InlineKeyboardMarkup([[button]])
    return call(url, "send_message", chat_id, "카드", reply_markup=markup, **asked)


# Polling


def test_an_update_waits_until_a_higher_offset_confirms_it(url, kim):
    kim.say("72.4")
    kim.say("2,300")
    first, second = call(url, "get_updates")
    assert (first.message.from_user.first_name, first.message.chat.id) == ("김예준", KIM)
    assert heard(url, limit=1) == ["72.4"]
    assert heard(url, offset=second.update_id) == ["2,300"]
    assert heard(url) == ["2,300"]


def test_a_second_poller_ends_the_first_and_hears_the_next_message(url, sandbox, kim, pool):
    first = pool.submit(heard, url, timeout=20)
    eventually(lambda: sandbox.count("getUpdates") == 1)
    second = pool.submit(heard, url, timeout=20)
    assert isinstance(first.exception(10), error.Conflict)
    kim.say("안녕하세요")
    assert second.result(10) == ["안녕하세요"]


def test_allowed_updates_lasts_until_it_is_set_again(url, kim):
    call(url, "get_updates", allowed_updates=["message"])
    kim.edit(kim.say("72.4"), "74.2")
    assert heard(url) == ["72.4"]


def test_an_edit_is_an_update_of_its_own(url, kim):
    kim.edit(kim.say("72.4"), "74.2")
    said, edited = call(url, "get_updates")
    assert edited.message is None
    assert edited.edited_message.message_id == said.message.message_id
    assert edited.edited_message.text == "74.2"


def test_a_duplicate_comes_once_more_after_it_was_confirmed(url, sandbox, kim):
    kim.say("72.4")
    [update] = call(url, "get_updates")
    assert heard(url, offset=update.update_id + 1) == []
    sandbox.updates.repeat()
    assert call(url, "get_updates", offset=update.update_id + 1) == (update,)
    assert heard(url, offset=update.update_id + 1) == []


def test_a_late_update_keeps_its_date(url, sandbox, kim):
    last_night = datetime(2026, 3, 1, 14, 59, tzinfo=UTC)
    with sandbox.updates.delayed():
        kim.say("먼저", sent_at=last_night)
    kim.say("나중")
    sandbox.updates.deliver_late()
    assert heard(url) == ["나중", "먼저"]
    assert call(url, "get_updates")[1].message.date == last_night


def test_an_undecodable_update_spoils_the_clients_whole_batch(url, sandbox, kim):
    kim.say("72.4")
    sandbox.updates.add_undecodable()
    with pytest.raises((TypeError, KeyError, AttributeError)):
        call(url, "get_updates")


def test_after_a_renumbering_the_old_offset_confirms_nothing(url, sandbox, kim):
    sandbox.updates.renumber(41)
    kim.say("72.4")
    assert heard(url, offset=500_000_009) == ["72.4"]


@pytest.mark.parametrize(
    ("link", "text"),
    [(f"{LINK}?start=a-B_1", "/start a-B_1"), (f"{LINK}?start=a:b", "/start"), (LINK, "/start")],
)
def test_a_deep_link_starts_the_bot_with_its_payload(url, kim, link, text):
    kim.follow(link)
    [update] = call(url, "get_updates")
    assert (update.message.text, update.message.entities[0].length) == (text, len("/start"))


# Buttons and the menu


def test_a_press_names_its_message_and_is_answered_once(url, kim):
    sent = card(url)
    assert kim.next_message().labels == ["저장"]
    press = kim.press("저장")
    query = call(url, "get_updates")[0].callback_query
    assert (query.data, query.message.message_id) == ("save:1", sent.message_id)
    with pytest.raises(error.BadRequest, match="too_long"):
        call(url, "answer_callback_query", query.id, "가" * 201)
    call(url, "answer_callback_query", query.id, "저장했어요")
    assert press.answer() == "저장했어요"
    with pytest.raises(error.BadRequest, match="too old"):
        call(url, "answer_callback_query", query.id)


def test_an_outage_loses_presses_long_before_messages(url, sandbox, kim):
    card(url)
    press = kim.press("저장")
    kim.say("72.4")
    sandbox.pass_time(20)
    with pytest.raises(error.BadRequest, match="too old"):
        call(url, "answer_callback_query", press.id)
    assert heard(url) == ["카드", "72.4"]
    sandbox.pass_time(131)
    assert heard(url) == ["72.4"]
    sandbox.pass_time(24 * 3600)
    assert heard(url) == []


def test_a_press_on_an_inaccessible_message_has_no_topic(url, sandbox):
    card(url, FORUM, message_thread_id=TOPIC)
    park = Seat(sandbox, PARK, FORUM, TOPIC)
    park.press_data("forged", park.next_message(), inaccessible=True)
    message = call(url, "get_updates")[0].callback_query.message
    assert (message.is_accessible, message.message_thread_id) == (False, None)


def test_the_page_opens_on_an_invite_until_a_customers_chat_has_a_message():
    sandbox, invited, operator = Sandbox(), 1002, 1
    sandbox.add_person(Person(invited, "Oh", role="customer", invite=f"{LINK}?start=abc"))
    sandbox.add_person(Person(KIM, "Kim", role="customer"))
    sandbox.add_person(Person(operator, "Mina", role="operator"))
    opened = []
    for speaker in (operator, KIM, operator):
        Seat(sandbox, speaker).say("hello")
        opened.append(look_at(sandbox, {}).conversation.chat.id)
    assert opened == [invited, KIM, KIM]


def test_the_menu_follows_the_language(url, sandbox):
    call(url, "set_my_commands", [("checkin", "체크인")])
    call(url, "set_my_commands", [("checkin", "Check in")], language_code="en")
    assert [sandbox.menu(KIM, lang)[0].description for lang in ("ko", "en")] == [
        "체크인",
        "Check in",
    ]
    with pytest.raises(error.BadRequest, match="command_invalid"):
        call(url, "set_my_commands", [("체크인", "체크인")])


# Groups


def test_privacy_mode_passes_only_commands_and_replies_to_the_bot(url, sandbox):
    card(url, FORUM, message_thread_id=TOPIC)
    park = Seat(sandbox, PARK, FORUM, TOPIC)
    park.say("답장", reply_to=park.say("잡담"))
    park.say("/queue@another_bot")
    park.say("/queue")
    park.say("2100", reply_to=park.next_message())
    sandbox.add_chat(FORUM, "운영", forum=True, topics=[TOPIC], bot_is_admin=True)
    park.say("관리자는 다 듣는다")
    assert heard(url) == ["/queue", "2100", "관리자는 다 듣는다"]


def test_a_plain_message_in_a_topic_seems_to_be_a_reply(url, sandbox):
    Seat(sandbox, PARK, FORUM, TOPIC).say("/queue")
    message = call(url, "get_updates")[0].message
    assert (message.is_topic_message, message.reply_to_message.message_id) == (True, TOPIC)


def test_a_reply_in_a_former_forum_has_a_thread_and_no_topic(url, sandbox):
    card(url, FORUM, message_thread_id=TOPIC)
    park = Seat(sandbox, PARK, FORUM, TOPIC)
    sandbox.end_forum(FORUM)
    park.say("2100", reply_to=park.next_message())
    message = call(url, "get_updates")[0].message
    assert (message.message_thread_id, bool(message.is_topic_message)) == (1, False)


def test_an_anonymous_admin_speaks_as_the_group(url, sandbox):
    Seat(sandbox, PARK, FORUM, TOPIC, anonymous=True).say("/queue")
    message = call(url, "get_updates")[0].message
    assert (message.from_user.id, message.sender_chat.id) == (1087968824, FORUM)


# Photos


def test_the_bot_sends_a_photo_with_a_caption(url, sandbox):
    receipt = call(url, "send_photo", FORUM, PNG, caption="주간 리포트\n", message_thread_id=TOPIC)
    [message] = sandbox.messages()
    assert (receipt.caption, receipt.message_thread_id) == ("주간 리포트", TOPIC)
    assert (message.text, sandbox.file(message.photo.file_id)) == ("주간 리포트", PNG)


@pytest.mark.parametrize(
    ("size", "start", "caption", "cause"),
    [
        (9, PNG, "가" * 1025, "caption is too long"),
        (9, b"<svg", "", "process_failed"),
        (10 * 2**20, PNG, "", "too big"),
    ],
    ids=["caption", "no image", "size"],
)
def test_a_bad_photo_is_refused(url, sandbox, size, start, caption, cause):
    with pytest.raises(error.BadRequest, match=cause):
        call(url, "send_photo", KIM, start + bytes(size), caption=caption)
    assert sandbox.messages() == []


def test_the_bot_downloads_a_persons_photo(url, kim):
    async def download(bot):
        [update] = await bot.get_updates()
        file = await bot.get_file(update.message.photo[-1].file_id)
        return update.message.caption, await file.download_as_bytearray()

    kim.send_photo(PNG, "점심")
    assert with_bot(url, download) == ("점심", PNG)


# Rates and holds


def test_going_too_fast_is_a_429_once_the_limits_are_on(sandbox, http):
    def statuses(chat_ids):
        path = f"/bot{TOKEN}/sendMessage"
        return [http.post(path, json={"chat_id": id, "text": "가"}).status_code for id in chat_ids]

    assert statuses([KIM] * 4) == [200] * 4
    http.post("/sandbox/rates", json={"enforced": True})
    assert statuses([KIM] * 4 + [PARK]) == [200, 200, 200, 429, 200]
    assert 429 in statuses(range(1, 100))
    assert http.get("/sandbox/rates").json()["refused"] == 108 - len(sandbox.messages())


@pytest.mark.parametrize(("point", "arrived"), [("before", ["하나"]), ("after", ["하나", "둘"])])
def test_a_client_that_dies_in_a_hold(url, sandbox, kim, point, arrived):
    hold = sandbox.holds.add("sendMessage", point, chat_id=KIM, skip=1)
    call(url, "send_message", PARK, "다른 대화")
    call(url, "send_message", KIM, "하나")
    with pytest.raises(error.TimedOut):
        call(url, "send_message", KIM, "둘", read_timeout=0.3)
    hold.wait()
    call(url, "get_me")
    hold.release()
    time.sleep(0.15)  # long enough for a request that was wrongly kept to go on
    assert [message.text for message in kim.unread()] == arrived


def test_a_released_request_goes_on(url, sandbox, kim, pool):
    hold = sandbox.holds.add("sendMessage", "before")
    sending = pool.submit(call, url, "send_message", KIM, "카드")
    hold.wait()
    assert kim.unread() == []
    hold.release()
    assert sending.result(10).text == kim.next_message().text == "카드"


def test_500_people_are_heard_in_order_and_answered(url, sandbox):
    async def echo(bot):
        offset = None
        while updates := await bot.get_updates(offset):
            for update in updates:
                await bot.send_message(update.message.chat.id, update.message.text)
            offset = updates[-1].update_id + 1

    seats = [Seat(sandbox, user_id) for user_id in range(1, 501)]
    for seat in seats:
        seat.say(str(seat.user_id))
    with_bot(url, echo)
    assert [seat.next_message().text for seat in seats] == [str(id) for id in range(1, 501)]
    assert sandbox.count("getUpdates") == 500 // 100 + 1


# Over HTTP


def test_another_process_can_be_a_person(url, http):
    kim = {"user_id": KIM}
    http.post("/sandbox/follow", json=kim | {"link": f"{LINK}?start=abc"})
    card(url)
    shown = http.get("/sandbox/next", params=kim | {"after": 1, "wait": 5}).json()
    data = shown["keyboard"][0][0]["callback_data"]
    http.post("/sandbox/press", json=kim | {"message_id": shown["message_id"], "data": data})
    said = http.post("/sandbox/say", json=kim | {"text": "72.4"}).json()
    http.post("/sandbox/edit", json=kim | {"message_id": said["message_id"], "text": "74.2"})
    sent = http.post("/sandbox/say", data=kim, files={"photo": PNG}).json()
    assert heard(url) == ["/start abc", "카드", "72.4", "74.2", None]
    assert http.get(f"/sandbox/photos/{sent['photo']['file_id']}").content == PNG


def test_what_a_person_cannot_do_is_told_its_cause(sandbox, http):
    for action, body, cause in [
        ("say", {"user_id": KIM, "text": " "}, "empty"),
        ("say", {"user_id": KIM, "chat_id": PARK, "text": "a"}, "private"),
        ("say", {"user_id": KIM, "chat_id": -9, "text": "a"}, "no group"),
        ("say", {"user_id": -1, "text": "a"}, "positive"),
        ("follow", {"user_id": KIM, "link": "https://t.me/another_bot?start=a"}, LINK),
        ("press", {"user_id": KIM, "message_id": 9, "data": "a"}, "no message 9"),
    ]:
        reply = http.post(f"/sandbox/{action}", json=body)
        assert (reply.status_code, cause in reply.json()["description"]) == (400, True), body
    assert sandbox.messages() == []
