"""The sandbox, as the real python-telegram-bot client and another process meet it."""

import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import httpx
import pytest
import telegram
from telegram import error

from bridge.sandbox import Fault, Sandbox, running
from tests.support.bot_client import TOKEN, call
from tests.support.paths import ROOT

SEND = f"/bot{TOKEN}/sendMessage"
CUSTOMER, GROUP, FORUM = 1001, -2001, -1003001


def send(served, text="안녕하세요", chat_id=CUSTOMER, **kwargs):
    return call(served.url, "send_message", chat_id, text, **kwargs)


def texts(served, chat_id=None):
    return [message.text for message in served.sandbox.messages(chat_id)]


def server_log(caplog):
    return [record for record in caplog.records if record.name.startswith(("uvicorn", "asyncio"))]


@pytest.fixture
def served():
    sandbox = Sandbox()
    sandbox.add_chat(GROUP, "김예준 코칭방", type="group")
    sandbox.add_chat(FORUM, "운영", forum=True, topics=[7], closed_topics=[8])
    with running(sandbox) as served:
        yield served


@pytest.fixture
def http(served):
    with httpx.Client(base_url=served.url, trust_env=False, verify=False) as client:
        yield client


# The Bot API


def test_the_bot_says_that_it_is_the_sandbox(served):
    me = call(served.url, "get_me")
    assert (me.id, me.username, me.is_bot) == (4242, "coachbench_sandbox_bot", True)


def test_a_malformed_token_is_401_and_an_unknown_method_404(served, http):
    with pytest.raises(error.InvalidToken, match="Unauthorized"):
        call(served.url, "get_me", token="no-number")
    assert http.post(f"/bot{TOKEN}/sendDice").status_code == 404
    assert served.sandbox.counts() == {"getMe": 1, "sendDice": 1}


def test_get_chat_tells_a_forum_from_other_chats(served):
    private, group, forum = (call(served.url, "get_chat", id) for id in (CUSTOMER, GROUP, FORUM))
    assert isinstance(private, telegram.ChatFullInfo)
    assert (private.type, private.is_forum) == ("private", None)
    assert (group.type, group.is_forum) == ("group", None)
    assert (forum.type, forum.is_forum, forum.title) == ("supergroup", True, "운영")


def test_messages_are_numbered_within_their_chat(served):
    receipts = [send(served, "하나"), send(served, "둘", GROUP), send(served, "셋")]
    assert [receipt.message_id for receipt in receipts] == [1, 1, 2]
    assert texts(served, CUSTOMER) == ["하나", "셋"]
    assert served.sandbox.count("sendMessage") == 3


def test_json_works_like_a_form(served, http):
    reply = http.post(SEND, json={"chat_id": FORUM, "message_thread_id": 7, "text": "1 + 1 & 2"})
    assert reply.json()["result"]["message_thread_id"] == 7
    assert texts(served) == ["1 + 1 & 2"]


def test_an_unreadable_request_is_400(http):
    for body in (b"{", b"[]", b"{}", b'{"chat_id": "x"}', b'{"chat_id": 1, "text": "\xff"}'):
        reply = http.post(SEND, content=body, headers={"content-type": "application/json"})
        assert reply.status_code == 400, body


def test_text_is_altered_as_telegram_alters_it(served):
    receipt = send(served, " \n탄수화물\t257g\r\n단백질\u2028\u202e 150g\x07\n")
    assert [receipt.text] == texts(served) == ["탄수화물 257g\n단백질 150g"]


def test_text_holds_1_to_4096_code_points(served):
    send(served, "🍚" * 4096)
    for text in ("가" * 4097, "가" + " " * 32_768):
        with pytest.raises(error.BadRequest, match="too long"):
            send(served, text)
    with pytest.raises(error.BadRequest, match="empty"):
        send(served, " \r\n\t")
    assert texts(served) == ["🍚" * 4096]


def test_callback_data_holds_64_bytes(served):
    def keyboard(data):
        button = telegram.InlineKeyboardButton("승인", callback_data=data)
        return telegram.InlineKeyboardMarkup([[button]])

    send(served, reply_markup=keyboard("가" * 21 + "a"))
    with pytest.raises(error.BadRequest, match="Button_data_invalid"):
        send(served, reply_markup=keyboard("가" * 21 + "ab"))


def test_markup_is_refused_rather_than_shown_wrongly(served):
    with pytest.raises(error.BadRequest, match="parse_mode"):
        send(served, "<b>굵게</b>", parse_mode="HTML")


@pytest.mark.parametrize(
    ("chat_id", "asked", "kept"), [(FORUM, 7, 7), (FORUM, 0, None), (GROUP, 7, None)]
)
def test_only_a_forum_keeps_the_topic(served, chat_id, asked, kept):
    receipt = send(served, chat_id=chat_id, message_thread_id=asked)
    assert receipt.message_thread_id == kept
    assert bool(receipt.is_topic_message) == (kept is not None)
    assert [message.topic_id for message in served.sandbox.messages(chat_id)] == [kept]


@pytest.mark.parametrize(
    ("chat_id", "topic_id", "cause"),
    [
        (FORUM, 1, "thread not found"),
        (FORUM, 99, "thread not found"),
        (FORUM, 8, "Topic_closed"),
        (CUSTOMER, 7, "thread not found"),
        (-999, None, "Chat not found"),
    ],
)
def test_a_missing_or_closed_destination_is_refused(served, chat_id, topic_id, cause):
    with pytest.raises(error.BadRequest, match=cause):
        send(served, chat_id=chat_id, message_thread_id=topic_id)
    assert texts(served) == []


def test_a_chat_that_blocked_the_bot_is_forbidden(served):
    served.sandbox.add_chat(CUSTOMER, "김예준", blocked=True)
    with pytest.raises(error.Forbidden):
        send(served)


# Faults


@pytest.mark.parametrize(
    ("fault", "raised", "delivered"),
    [
        (Fault.DELIVER_THEN_STALL, error.TimedOut, 1),
        (Fault.DELIVER_THEN_DROP, error.NetworkError, 1),
        (Fault.NOT_JSON, error.TelegramError, 1),
        (Fault.EMPTY_OBJECT, KeyError, 1),
        (Fault.STALL, error.TimedOut, 0),
        (Fault.SERVER_ERROR, error.NetworkError, 0),
        (Fault.BAD_GATEWAY, error.NetworkError, 0),
        (Fault.BAD_REQUEST, error.BadRequest, 0),
        (Fault.FORBIDDEN, error.Forbidden, 0),
        (Fault.CHAT_MIGRATED, error.ChatMigrated, 0),
        (Fault.REDIRECT, error.NetworkError, 0),
    ],
)
def test_a_fault_fails_one_send(served, caplog, fault, raised, delivered):
    served.sandbox.fail_next(fault)
    with pytest.raises(raised) as caught:
        send(served, "실패", read_timeout=0.3 if raised is error.TimedOut else 5)
    assert caught.type is raised
    send(served, "성공")
    assert texts(served) == ["실패"] * delivered + ["성공"]
    assert served.sandbox.count("sendMessage") == 2
    assert server_log(caplog) == []


def test_a_429_says_how_long_to_wait(served, monkeypatch):
    monkeypatch.setenv("PTB_TIMEDELTA", "1")
    served.sandbox.fail_next(Fault.RATE_LIMITED, seconds=7)
    with pytest.raises(error.RetryAfter) as caught:
        send(served)
    assert caught.value.retry_after == timedelta(seconds=7)
    assert texts(served) == []


def test_false_receipts_come_in_the_order_given(served):
    served.sandbox.fail_next(Fault.RESULT_TRUE)
    served.sandbox.fail_next(Fault.WRONG_CHAT)
    served.sandbox.fail_next(Fault.WRONG_TOPIC)
    assert send(served) is True
    assert send(served).chat.id != CUSTOMER
    assert send(served, chat_id=FORUM, message_thread_id=7).message_thread_id != 7
    assert [message.topic_id for message in served.sandbox.messages()] == [None, None, 7]


def test_a_fault_waits_for_its_method(served):
    served.sandbox.fail_next(Fault.SERVER_ERROR, method="getChat", times=2)
    send(served)
    for _ in range(2):
        with pytest.raises(error.NetworkError):
            call(served.url, "get_chat", CUSTOMER)
    assert call(served.url, "get_chat", CUSTOMER).id == CUSTOMER


def test_a_patient_client_outlasts_a_stall(served):
    served.sandbox.fail_next(Fault.DELIVER_THEN_STALL, seconds=0.05)
    served.sandbox.fail_next(Fault.STALL, seconds=0.05)
    assert send(served).message_id == 1
    with pytest.raises(error.NetworkError) as caught:
        send(served)
    assert isinstance(caught.value.__cause__, httpx.RemoteProtocolError | httpx.ReadError)


def test_following_a_redirect_shows_in_the_counts(served, http):
    served.sandbox.fail_next(Fault.REDIRECT)
    http.post(SEND, json={"chat_id": CUSTOMER, "text": "한 번"}, follow_redirects=True)
    assert (texts(served), served.sandbox.count("sendMessage")) == (["한 번"], 2)


def test_a_stall_does_not_delay_shutdown(caplog):
    with ThreadPoolExecutor() as pool:
        with running() as served:
            served.sandbox.fail_next(Fault.DELIVER_THEN_STALL)
            sending = pool.submit(send, served, read_timeout=30)
            while not texts(served) and not sending.done():
                time.sleep(0.01)
            stopping_since = time.monotonic()
        assert time.monotonic() - stopping_since < 3
        assert isinstance(sending.exception(), error.NetworkError)
    assert server_log(caplog) == []


# The controls and the guard


def test_another_process_has_the_same_controls(served, http):
    http.post("/sandbox/chats", json={"id": -5, "title": "검토", "forum": True, "topics": [3]})
    http.post("/sandbox/faults", json={"fault": "forbidden", "times": 5})
    with pytest.raises(error.Forbidden):
        send(served)
    http.delete("/sandbox/faults")
    send(served, "다른 대화")
    send(served, "카드", chat_id=-5, message_thread_id=3)

    [message] = http.get("/sandbox/messages?chat_id=-5").json()
    assert (message["chat_id"], message["topic_id"], message["text"]) == (-5, 3, "카드")
    assert http.get("/sandbox/counts").json() == {"sendMessage": 3}


def test_bad_control_input_is_told_its_cause(served, http):
    for control, body, cause in [
        ("chats", {"id": 1}, "title"),
        ("chats", {"id": 0, "title": "a"}, "positive"),
        ("chats", {"id": 1, "title": "a", "forum": True}, "supergroup"),
        ("chats", {"id": -1, "title": "a", "topics": [2]}, "forum"),
        ("chats", {"id": -1, "title": "a", "forum": True, "topics": [1]}, "start at 2"),
        ("faults", {"fault": "flood"}, "flood"),
        ("faults", {"fault": "stall", "method": "sendDice"}, "sendDice"),
        ("faults", {"fault": "stall", "times": 0}, "times"),
        ("faults", {"fault": "stall", "seconds": -1}, "seconds"),
        ("faults", {"fault": "stall", "second": 1}, "second"),
        ("faults", {"fault": "wrong_chat", "method": "getMe"}, "receipt"),
    ]:
        reply = http.post(f"/sandbox/{control}", json=body)
        assert reply.status_code == 400, body
        assert cause in reply.json()["description"]
    assert served.sandbox.orders() == []


def test_other_sites_are_refused(served, http):
    for headers in [
        {"host": "example.test"},
        {"origin": "http://example.test"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ]:
        assert http.get("/sandbox/messages", headers=headers).status_code == 403, headers
    assert http.get("/sandbox/messages", headers={"origin": served.url}).status_code == 200
    assert http.get("/", headers={"sec-fetch-site": "cross-site"}).status_code == 200


def test_a_large_body_is_told_the_limit(http):
    reply = http.post(SEND, content=b"x" * 131_073)
    assert reply.status_code == 413
    assert "131072 bytes" in reply.json()["description"]
    assert http.post(SEND, content=iter([b"x"])).status_code == 411


# The page


@pytest.mark.parametrize(
    ("query", "label"),
    [
        ("", "텔레그램이 아닙니다"),
        ("?lang=en", "This is not Telegram"),
        ("?lang=fr&chat=nonsense", "텔레그램이 아닙니다"),
    ],
)
def test_the_page_always_says_that_it_is_not_telegram(http, query, label):
    page = http.get(f"/{query}")
    assert label in page.text
    assert "default-src 'none'" in page.headers["content-security-policy"]


def test_the_page_shows_exact_text_and_the_latest_chat_first(served, http):
    send(served, "먼저", GROUP)
    send(served, "<b>1</b>\n  & 2")
    page = http.get("/").text
    assert '<p class="message-text">&lt;b&gt;1&lt;/b&gt;\n  &amp; 2</p>' in page
    assert page.index(f"chat={CUSTOMER}") < page.index(f"chat={GROUP}")
    assert '<p class="message-text">먼저</p>' in http.get(f"/?chat={GROUP}").text


def test_the_page_is_sent_again_only_after_a_change(served, http):
    seen = {"seen": served.sandbox.version}
    assert http.get("/", params=seen).status_code == 204
    send(served)
    assert http.get("/", params=seen).status_code == 200


# As a process


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_serve_announces_itself_logs_nothing_and_exits_cleanly(stop):
    program = "from bridge.sandbox import serve; serve(0, print)"
    with subprocess.Popen(
        [sys.executable, "-u", "-c", program],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            url = process.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            assert call(url, "get_me").id == 4242
            process.send_signal(stop)
            assert process.wait(timeout=5) == 0
            assert process.stdout.read() == ""
        finally:
            process.kill()
