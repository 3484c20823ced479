"""Every way in which a send can end, through the real client, counting requests at the server."""

import asyncio
import logging
import signal
import socket
from datetime import timedelta

import pytest

from bridge.courier import Courier
from bridge.log import Log
from bridge.pace import Pace
from bridge.sandbox import Fault, running
from bridge.transport import Access, connected
from pipelines.records.authority import Destination
from pipelines.records.findings import Refusal
from pipelines.records.units import system_clock
from tests.support.builders import OPERATOR, TOKEN, Bench, d
from tests.support.processes import eventually, run, run_json, started
from workbench.diary.flags import raise_flag
from workbench.outbox import Outbox
from workbench.posts import dispatch
from workbench.posts.posting import Post, post, posted
from workbench.practice import features
from workbench.practice.settings import TelegramSettings
from workbench.review.actions import deciding, delivering, revising
from workbench.roster.withdrawal import withdraw_consent
from workbench.shelf import Shelf
from workbench.wording.phrases import Phrases

GROUP = -1001


@pytest.fixture
def server():
    with running() as server:
        yield server


def deliver(bench, server, *, token=TOKEN, timeout_s=20):
    """One pass of the bridge over the outbox. Returns what it logged."""
    log = []

    async def one_pass():
        access = Access(token, server.url, TelegramSettings(timeout_seconds=timeout_s))
        async with connected(access) as transport:
            logging = Log(Phrases("en"), log.append)
            courier = Courier(Outbox(bench.home), transport, Pace(bench.clock, logging), logging)
            await courier.run(asyncio.Event(), once=True)

    asyncio.run(one_pass())
    return log


def requested_note(bench, key="c001", text="오늘도 수고하셨어요.", **changes):
    note = revising.own_note(bench.home, bench.register(key, **changes), text, OPERATOR).tracked.id
    return requested(bench, note)


def requested(bench, revision):
    deciding.approve(bench.home, revision, OPERATOR)
    return delivering.send(bench.home, revision, OPERATOR).tracked.id


def delivery(bench, revision):
    tracked = bench.revision(revision)
    return tracked.delivery.state, tracked.delivery.cause


def in_a_topic():
    return {"telegram": {"user_id": 1001, "chat_id": GROUP, "topic_id": 7}}


def test_an_approved_plan_arrives_exactly_as_approved_and_once(bench, server):
    plan = requested(bench, bench.stalled())
    deliver(bench, server)
    delivering.send(bench.home, plan, OPERATOR)
    deliver(bench, server)

    [message] = server.sandbox.messages()
    assert (message.chat_id, message.text) == (1001, bench.revision(plan).content.message)
    assert server.sandbox.count("sendMessage") == 1
    assert bench.revision(plan).delivery.message_id == message.message_id


def test_text_that_telegram_would_alter_is_altered_before_approval(bench, server):
    note = requested_note(bench, text=" <b>*하나*</b>\t둘\r\n셋\u2028넷\u202e 🙂 \n")
    deliver(bench, server)
    assert server.sandbox.messages()[0].text == bench.revision(note).content.message


def test_nothing_is_sent_that_was_only_approved(bench, server):
    deciding.approve(bench.home, bench.stalled(), OPERATOR)
    deliver(bench, server)
    assert server.sandbox.counts() == {"getMe": 1}


CAUSES = {
    Fault.DELIVER_THEN_STALL: "timeout",
    Fault.STALL: "timeout",
    Fault.DELIVER_THEN_DROP: "connection_lost",
    Fault.RATE_LIMITED: "rate_limited",
    Fault.SERVER_ERROR: "server_error",
    Fault.BAD_GATEWAY: "server_error",
    Fault.REDIRECT: "server_error",
    Fault.BAD_REQUEST: "refused",
    Fault.FORBIDDEN: "forbidden",
    Fault.CHAT_MIGRATED: "chat_migrated",
    Fault.NOT_JSON: "bad_reply",
    Fault.RESULT_TRUE: "bad_reply",
    Fault.EMPTY_OBJECT: "bad_reply",
    Fault.WRONG_CHAT: "misdelivered",
    Fault.WRONG_TOPIC: "misdelivered",
}


@pytest.mark.parametrize("fault", Fault)
def test_anything_but_a_matching_receipt_is_unknown_and_never_resent(bench, server, fault, caplog):
    caplog.set_level(logging.DEBUG)
    note = requested_note(bench)
    server.sandbox.fail_next(fault)
    log = deliver(bench, server, timeout_s=3 if CAUSES[fault] == "timeout" else 20)

    bench.clock.now += timedelta(minutes=5)
    assert not delivering.send(bench.home, note, OPERATOR).changed
    log += deliver(bench, server)

    assert delivery(bench, note) == ("unknown", CAUSES[fault])
    assert server.sandbox.count("sendMessage") == 1
    assert len(server.sandbox.messages()) == int(fault.delivers)
    by_the_client = [each for each in caplog.records if not each.name.startswith("uvicorn")]
    everything_logged = "\n".join([*log, *map(logging.Formatter().format, by_the_client)])
    assert TOKEN not in everything_logged
    assert "수고" not in everything_logged


def test_a_429_pauses_everyone_and_is_recorded(bench, server):
    notes = [requested_note(bench, "c001"), requested_note(bench, "c002", chat_id=1002)]
    server.sandbox.fail_next(Fault.RATE_LIMITED, seconds=3)  # which outlasts a busy machine's lag
    log = deliver(bench, server)

    assert [line.split(": ")[-1][:14] for line in log] == [
        "unknown. Teleg",
        "Telegram asked",
        "delivered.",
    ]
    assert sorted(delivery(bench, note)[0] for note in notes) == ["delivered", "unknown"]
    assert Outbox(bench.home).recover().paused_until > bench.clock.now


def test_a_topic_is_kept_to(bench, server):
    server.sandbox.add_chat(GROUP, "room", forum=True, topics=[7])
    note = requested_note(bench, **in_a_topic())
    deliver(bench, server)
    [message] = server.sandbox.messages()
    assert (message.chat_id, message.topic_id) == (GROUP, 7)
    assert bench.revision(note).delivery.destination == Destination(chat_id=GROUP, topic_id=7)
    assert delivery(bench, note) == ("delivered", None)


def test_a_deleted_topic_is_not_made_up_for_elsewhere(bench, server):
    server.sandbox.add_chat(GROUP, "room", forum=True, topics=[8])
    note = requested_note(bench, **in_a_topic())
    deliver(bench, server)
    assert delivery(bench, note) == ("unknown", "refused")
    assert (server.sandbox.count("sendMessage"), server.sandbox.messages()) == (1, [])


@pytest.mark.parametrize(
    ("obstacle", "cause"),
    [
        (lambda sandbox: None, "chat_not_found"),
        (lambda sandbox: sandbox.add_chat(GROUP, "room"), "not_a_forum"),
        (lambda sandbox: sandbox.fail_next(Fault.SERVER_ERROR, "getChat"), "unreachable"),
    ],
)
def test_a_failed_preflight_sends_nothing_and_the_request_waits(bench, server, obstacle, cause):
    note = requested_note(bench, **in_a_topic())
    obstacle(server.sandbox)
    deliver(bench, server)
    assert delivery(bench, note) == ("waiting", cause)
    assert server.sandbox.count("sendMessage") == 0

    server.sandbox.add_chat(GROUP, "room", forum=True, topics=[7])
    deliver(bench, server)
    assert delivery(bench, note) == ("delivered", None)
    assert server.sandbox.count("sendMessage") == 1


def test_a_bot_other_than_the_tested_one_sends_nothing(bench, server):
    note = requested_note(bench)
    deliver(bench, server, token="43:another")
    assert delivery(bench, note) == ("waiting", "bot_untested")
    assert server.sandbox.count("sendMessage") == 0


CHANGES_OF_HEART = {
    "rolled_back": lambda bench, plan: deciding.roll_back(bench.home, plan, OPERATOR, "a slip"),
    "delivery_disabled": lambda bench, _: features.disable(bench.home, "delivery", OPERATOR),
    "telegram_consent_missing": lambda bench, _: withdraw_consent(
        bench.home, bench.home.customer("c001"), "telegram", OPERATOR
    ),
    "safety_hold": lambda bench, _: raise_flag(
        bench.home, bench.home.customer("c001"), "chest pain", OPERATOR
    ),
    "stale_age": lambda bench, _: bench.go_to(d(32)),
}


@pytest.mark.parametrize("cause", CHANGES_OF_HEART)
def test_a_request_that_no_longer_stands_is_cancelled_with_its_reason(bench, server, cause):
    plan = requested(bench, bench.stalled())
    CHANGES_OF_HEART[cause](bench, plan)
    deliver(bench, server)
    assert delivery(bench, plan) == ("cancelled", cause)
    assert server.sandbox.count("sendMessage") == 0


def test_a_hand_over_takes_the_place_of_a_waiting_request(bench, server):
    note = requested_note(bench)
    delivering.hand_over(bench.home, note, "KakaoTalk", OPERATOR)
    deliver(bench, server)
    assert delivery(bench, note) == ("delivered", None)
    assert server.sandbox.count("sendMessage") == 0


def test_a_damaged_ledger_stops_that_customer_alone(bench, server):
    requested_note(bench, "c001")
    requested_note(bench, "c002", chat_id=1002)
    path = bench.home.customer("c001").authority.path
    path.write_bytes(path.read_bytes().replace(b"1993", b"1994"))
    deliver(bench, server)
    assert [message.chat_id for message in server.sandbox.messages()] == [1002]


def test_a_server_that_is_not_there_reserves_nothing(bench):
    note = requested_note(bench)
    with socket.socket() as nobody:
        nobody.bind(("127.0.0.1", 0))

        class Absent:
            url = f"http://127.0.0.1:{nobody.getsockname()[1]}"

        with pytest.raises(Refusal, match="telegram_unreachable"):
            deliver(bench, Absent)
    assert delivery(bench, note) == ("waiting", None)


def in_sending_a_note(bench, server, wait_s):
    requested_note(bench)
    server.sandbox.fail_next(Fault.RATE_LIMITED, seconds=wait_s)
    deliver(bench, server)


def in_sending_a_card(bench, server, wait_s):
    shelf, room = Shelf(bench.home, bench.register()), Destination(chat_id=1001)
    post(shelf, Post(key="card", audience="customer", destination=room, text="체중은요?"))
    [record] = posted(shelf)
    dispatch.settle(shelf, record, "unknown", cause="rate_limited", retry_after_s=wait_s)


class TestAsAProcess:
    @pytest.fixture
    def bench(self, tmp_path):
        bench = Bench(tmp_path / "home")
        bench.clock.now = system_clock()
        return bench

    @pytest.fixture
    def variables(self, server):
        return {"COACHBENCH_TELEGRAM_TOKEN": TOKEN, "COACHBENCH_TELEGRAM_API": server.url}

    def test_a_bridge_killed_in_mid_send_leaves_it_unknown(self, bench, server, variables):
        note, home = requested_note(bench), bench.home.path
        server.sandbox.fail_next(Fault.DELIVER_THEN_STALL)
        with started("coachbench-bridge", home, "run", **variables) as bridge:
            eventually(server.sandbox.messages)
            bridge.kill()
        assert run_json(home, "show", note)["delivery"] == "unknown"

        restarted = run("coachbench-bridge", home, "run", "--once", **variables)
        assert restarted.returncode == 0
        assert delivery(bench, note) == ("unknown", "interrupted")
        assert server.sandbox.count("sendMessage") == 1

    @pytest.mark.parametrize("meet_a_429", [in_sending_a_note, in_sending_a_card])
    def test_a_restarted_bridge_sits_out_the_pause(self, bench, server, variables, meet_a_429):
        meet_a_429(bench, server, wait_s=3_600)
        note, sends = (
            requested_note(bench, "c002", chat_id=1002),
            server.sandbox.count("sendMessage"),
        )
        home, log = bench.home.path, bench.home.path.with_name("bridge.log")
        with (
            log.open("w") as stderr,
            started("coachbench-bridge", home, "run", stderr=stderr, **variables),
        ):
            eventually(lambda: "asked for a pause" in log.read_text() or server.sandbox.messages())
        assert delivery(bench, note) == ("waiting", None)
        assert server.sandbox.count("sendMessage") == sends

    def test_one_bridge_runs_and_it_picks_up_later_requests(self, bench, server, variables):
        with started("coachbench-bridge", bench.home.path, "run", **variables) as bridge:
            eventually(lambda: server.sandbox.count("getMe"))
            second = run("coachbench-bridge", bench.home.path, "run", "--once", **variables)
            note = requested_note(bench)
            eventually(lambda: delivery(bench, note) == ("delivered", None))
            bridge.send_signal(signal.SIGTERM)
            assert bridge.wait(60) == 0
        assert (second.returncode, "already running" in second.stderr) == (1, True)
        assert server.sandbox.count("sendMessage") == 1

    def test_check_records_the_test_message_that_delivery_needs(self, tmp_path, server, variables):
        home = Bench(tmp_path / "new", ready=False).home.path
        result = run("coachbench-bridge", home, "check", "--chat", 5, **variables)
        assert (result.returncode, "sandbox" in result.stderr) == (0, True)
        assert [message.chat_id for message in server.sandbox.messages()] == [5]
        assert b'"type":"bot_tested"' in (home / "practice/practice.jsonl").read_bytes()

    @pytest.mark.parametrize(
        ("chat", "changes", "words"),
        [
            (1001, {}, "c001's"),
            (-5, {}, "does not know this chat"),
            (5, {"COACHBENCH_TELEGRAM_TOKEN": ""}, "token is not set"),
            (5, {"COACHBENCH_TELEGRAM_TOKEN": "secret-slip"}, "refused the bot's token"),
            (5, {"COACHBENCH_TELEGRAM_API": "ftp://127.0.0.1"}, "root URL"),
        ],
    )
    def test_check_says_what_is_wrong(self, bench, server, variables, chat, changes, words):
        bench.register()
        before = bench.ledger_bytes()
        result = run(
            "coachbench-bridge", bench.home.path, "check", f"--chat={chat}", **variables | changes
        )
        assert (result.returncode, words in result.stderr) == (1, True)
        assert "secret-slip" not in result.stderr
        assert "Traceback" not in result.stderr
        assert (bench.ledger_bytes(), server.sandbox.messages()) == (before, [])
