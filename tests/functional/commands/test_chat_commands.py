"""Setting the chat up from the command line, and reading what came of it."""

import json
import re
from datetime import time

import pytest

from pipelines.records.units import system_clock
from tests.support.builders import Bench
from tests.support.chats import MORNING, Chats
from tests.support.paths import SAMPLES
from tests.support.terminal import coachbench
from workbench.chat.incoming import Photo


@pytest.fixture
def bench(bench):
    bench.clock.now = system_clock()
    return bench


def customer(bench, *arguments, status=0):
    return coachbench(bench.home.path, "customer", *arguments, status=status)


def test_an_invite_carries_the_flow_and_the_prompt_time(bench):
    bench.register(telegram=None)
    assert "--prompt-at" in customer(bench, "check-in", "c001", "--prompt-at=8:00", status=1).stderr
    printed = customer(bench, "invite", "c001", "--flow=short", "--prompt-at=7:30", "--json").stdout
    kim = Chats(bench).person(2002)
    kim.follow(json.loads(printed)["link"])
    assert "진행 0/3" in kim.say("/checkin")[0]
    assert bench.case().customer.authority.address.prompt_at == time(7, 30)

    customer(bench, "check-in", "c001", "--flow=daily", "--no-prompt")
    authority = bench.case().customer.authority
    assert (authority.daily_flow, authority.address.prompt_at) == ("daily", None)


def test_an_invite_needs_a_bot(tmp_path):
    bench = Bench(tmp_path / "new", ready=False)
    bench.register()
    assert "coachbench-bridge check" in customer(bench, "invite", "c001", status=1).stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["invite", "c001", "--prompt-at=25:00"],
        ["invite", "c001", "--prompt-at=8"],
        ["check-in", "c001"],
        ["trainer", "c001"],
        ["trainer", "c001", "Jo", "--remove"],
    ],
)
def test_a_bad_time_or_a_missing_or_contradictory_option_is_status_2(bench, arguments):
    customer(bench, *arguments, status=2)


def test_a_trainer_is_assigned_invited_and_removed(bench):
    bench.register()
    own_id = customer(bench, "trainer", "c001", "Jo", "--telegram-id=1001", status=1)
    assert "own Telegram id" in own_id.stderr
    customer(bench, "trainer", "c001", "Jo", "--telegram-id=5001")
    assert "Jo" in customer(bench, "show", "c001").stdout
    link = customer(bench, "trainer", "c001", "Sam").stdout.strip()
    customer(bench, "trainer", "c001", "--remove")
    assert Chats(bench).person(5002).follow(link) == []
    assert bench.case().customer.authority.trainer is None


def test_answers_messages_and_signs_are_read_in_words(bench, tmp_path):
    bench.register()
    kim = Chats(bench).person()
    kim.check_in(*MORNING[:-1], "[red]어제 기절했어요")
    kim.say("lunch", photo=Photo(file_id="f"))
    kim.handled.photo.keep(b"a photo")

    answers = customer(bench, "answers", "c001").stdout
    assert all(each in answers for each in ("77.9 kg", "제육덮밥", "[red]어제 기절했어요"))
    assert "Fainting" in customer(bench, "show", "c001").stdout
    shown = customer(bench, "messages", "c001", "--photos", tmp_path / "out", "--discard").stdout
    assert "[Photo] lunch" in shown
    assert [path.read_bytes() for path in (tmp_path / "out").iterdir()] == [b"a photo"]
    assert "No messages" in customer(bench, "messages", "c001").stdout


def test_a_file_from_before_the_invite_takes_away_nothing_that_it_brought(bench, tmp_path):
    sample = (SAMPLES / "customer.toml").read_text("utf-8")
    file = tmp_path / "c001.toml"
    file.write_text(re.sub(r"(?s)\[consent\].*(?=\[program\])", "", sample), "utf-8")
    customer(bench, "add", file)
    kim = Chats(bench).person(2002)
    kim.follow(json.loads(customer(bench, "invite", "c001", "--json").stdout)["link"])
    kim.go_through(["동의합니다"], ["동의합니다"])

    file.write_text(file.read_text("utf-8").replace("176", "177"), "utf-8")
    assert "customer withdraw c001" in customer(bench, "update", "c001", file).stderr
    authority = bench.case().customer.authority
    assert (authority.profile.height_mm, authority.address.user_id) == (1_770, 2002)
    assert authority.consents.keys() == {"telegram", "health_data"}
