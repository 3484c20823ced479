"""Work that is mapped over local processes comes back in order, and leaves none of them behind."""

import os
import signal
import subprocess
import sys
from functools import partial

import psutil
import pytest

from pipelines.ledger.verification import LedgerDamaged, read_head
from pipelines.records.findings import Refusal
from pipelines.shards import LocalProcesses, shards_of
from tests.support.processes import eventually

TWO = LocalProcesses(2)
A_LONG_MAP = """
import time
from pipelines.shards import LocalProcesses
try:
    for _ in LocalProcesses(2).map(time.sleep, [0, 600, 600, 600]):
        print(flush=True)
except KeyboardInterrupt:
    print("interrupted")
"""


def test_shards_hold_everything_once():
    assert shards_of("abcde", 2) == ["ab", "cd", "e"]


def test_results_keep_the_order_of_their_shards_though_the_first_is_slowest():
    commands = ["sleep 0.3; echo first", "echo second", "echo $PPID"]
    *words, worker = TWO.map(subprocess.getoutput, commands)
    assert words == ["first", "second"]
    assert int(worker) != os.getpid()


def test_a_single_shard_starts_no_process():
    assert list(TWO.map(lambda _: os.getpid(), ["only"])) == [os.getpid()]


def test_a_refusal_comes_back_whole():
    with pytest.raises(LedgerDamaged) as raised:
        list(TWO.map(partial(read_head, "a/stream"), [None, None]))
    assert (raised.value.problem, raised.value.finding.params["stream"]) == (
        "head_lost",
        "a/stream",
    )


def test_a_worker_that_dies_is_a_refusal():
    with pytest.raises(Refusal, match="worker_died"):
        list(TWO.map(os._exit, [1, 1]))


@pytest.mark.parametrize(
    ("stop", "last_words"),
    [
        (lambda process: os.killpg(process.pid, signal.SIGINT), "interrupted\n"),
        (subprocess.Popen.kill, ""),
    ],
    ids=["ctrl-c", "killed"],
)
def test_workers_end_at_once_and_quietly_with_their_parent(stop, last_words):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", A_LONG_MAP], process_group=0, **pipes) as process:
        process.stdout.readline()
        workers = psutil.Process(process.pid).children()
        stop(process)
        try:
            said, complaints = process.communicate(timeout=20)
            eventually(lambda: not any(map(is_alive, workers)), seconds=20)
        finally:
            for survivor in filter(is_alive, workers):
                survivor.kill()
    assert len(workers) >= 2
    assert said == last_words
    assert "Traceback" not in complaints


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
