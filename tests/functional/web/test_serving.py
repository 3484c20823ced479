"""`coachbench serve` as a process: its bridge, and its place behind a proxy."""

import socket

import httpx
import psutil

from bridge.sandbox import running
from tests.support.builders import PASSWORD, TOKEN
from tests.support.clinic import Clinic
from tests.support.processes import environment, eventually, run, started
from workbench.bridge_lock import bridge_is_running
from workbench.bridge_process import BridgeProcess


def test_a_bridge_that_dies_is_started_again_and_ends_with_the_server(bench):
    with running() as telegram:
        variables = {"COACHBENCH_TELEGRAM_TOKEN": TOKEN, "COACHBENCH_TELEGRAM_API": telegram.url}
        with started("coachbench", bench.home.path, "serve", "--port=0", **variables) as server:
            eventually(lambda: telegram.sandbox.count("getMe") == 1)
            [bridge] = psutil.Process(server.pid).children()
            bridge.kill()
            eventually(lambda: telegram.sandbox.count("getMe") == 2)
            assert bridge_is_running(bench.home)
    assert not bridge_is_running(bench.home)


def test_the_bridge_rests_for_a_restore_and_then_returns(bench):
    with running() as telegram:
        variables = {"COACHBENCH_TELEGRAM_TOKEN": TOKEN, "COACHBENCH_TELEGRAM_API": telegram.url}
        bridge = BridgeProcess(bench.home, "en", environment(bench.home.path, **variables))
        with bridge.kept_running():
            eventually(lambda: bridge_is_running(bench.home))
            with bridge.stopped():
                assert not bridge_is_running(bench.home)
            eventually(lambda: bridge_is_running(bench.home))


def test_behind_a_proxy_it_answers_to_the_public_name_with_a_secure_cookie(tmp_path):
    clinic = Clinic(tmp_path / "home")
    clinic.hire("Mina")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    options = (f"--port={port}", "--public-url=https://coach.example")
    with started("coachbench", clinic.home.path, "serve", *options) as server:
        assert server.stdout.readline() == "https://coach.example/\n"
        response = httpx.post(
            f"http://127.0.0.1:{port}/login",
            headers={"host": "coach.example", "origin": "https://coach.example"},
            data={"name": "Mina", "password": PASSWORD},
            timeout=60,
            trust_env=False,
        )
    assert response.status_code == 303
    assert "Secure" in response.headers["set-cookie"]


def test_a_password_is_hashed_at_full_cost(bench):
    arguments = ("staff", "add", "Mina", "--role=operator")
    result = run("coachbench", bench.home.path, *arguments, stdin=f"{PASSWORD}\n" * 2)
    assert result.returncode == 0, result.stderr
    assert "$argon2id$v=19$m=65536,t=3,p=4$" in bench.home.practice.path.read_text(encoding="utf-8")


def test_a_port_that_is_taken_is_a_refusal(bench):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("coachbench", bench.home.path, "serve", f"--port={taken.getsockname()[1]}")
    assert (result.returncode, "--port" in result.stderr) == (1, True)
