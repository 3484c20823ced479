"""`--scheduler`, on a real Dask cluster of two workers on loopback."""

import logging
import socket
import sys
import time
from contextlib import nullcontext
from functools import partial
from logging.handlers import BufferingHandler

import pytest
from distributed import LocalCluster

from bridge.sandbox import running
from pipelines.evaluation.coaching_rules import OURS, Rule
from pipelines.evaluation.scores import Trial
from pipelines.ledger import partition
from pipelines.records.findings import Refusal
from tests.support.clinic import Clinic
from tests.support.dying_work import dying_once
from tests.support.terminal import invoke
from workbench import cluster
from workbench.cluster import Cluster

ON_LOOPBACK = {
    "threads_per_worker": 1,
    "processes": True,
    "host": "127.0.0.1",
    "protocol": "tcp://",
    "dashboard_address": None,
    "worker_dashboard_address": "127.0.0.1:0",
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
}


@pytest.fixture(scope="module")
def dask():
    with LocalCluster(n_workers=2, **ON_LOOPBACK) as started:
        yield started


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Four customers, of whom one is damaged."""
    clinic = Clinic(tmp_path_factory.mktemp("cluster") / "home")
    everyone = [clinic.admit(f"c00{number}", g_per_day=-30 * number) for number in range(4)]
    everyone[2].observations.path.write_bytes(b"")
    return clinic.home


@pytest.fixture(scope="module")
def expected(home):
    result = candidates(home)
    assert '"adjust_energy"' in result.stdout
    assert "c002" in result.stderr
    return result.stdout_bytes, result.stderr


@pytest.fixture
def shards_of_one(monkeypatch):
    monkeypatch.setattr(partition, "MOST_CUSTOMERS", 1)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(cluster, "Cluster", partial(Cluster, patience_s=0.3))


def candidates(home, *options):
    return invoke(home.path, "candidates", "--json", *options)


def refusal_of(home, address):
    result = candidates(home, "--scheduler", address)
    assert (result.exit_code, result.stdout) == (1, "")
    return result.stderr


def test_a_cluster_gives_the_same_bytes(home, expected, shards_of_one, dask):
    result = candidates(home, "--scheduler", dask.scheduler_address)
    assert (result.stdout_bytes, result.stderr) == expected


def test_and_so_do_local_processes(home, expected, shards_of_one):
    result = candidates(home)
    assert (result.stdout_bytes, result.stderr) == expected


def test_and_so_does_a_cluster_whose_worker_is_killed_in_a_shard(
    home, expected, shards_of_one, dask, tmp_path, monkeypatch
):
    real_map, fuse = Cluster.map, tmp_path / "fuse"
    fuse.touch()

    def map_with_a_fuse(self, work, shards):
        return real_map(self, partial(dying_once, fuse, work), shards)

    monkeypatch.setattr(Cluster, "map", map_with_a_fuse)
    before = set(dask.scheduler.workers)
    result = candidates(home, "--scheduler", dask.scheduler_address)
    assert len(before - set(dask.scheduler.workers)) == 1
    assert (result.stdout_bytes, result.stderr) == expected


def test_a_trial_gives_the_same_scores_on_a_cluster(dask):
    trial = Trial(customers=3, seed=7, cohorts=("ordinary",), rules=(Rule(OURS),))
    assert trial.run(Cluster(dask.scheduler_address, home=None)) == trial.run()


def test_a_worker_with_other_code_is_refused(home, dask, monkeypatch):
    monkeypatch.setattr(cluster, "code_version", lambda: "newer than the workers'")
    assert "same release" in refusal_of(home, dask.scheduler_address)


def test_a_worker_that_cannot_see_the_home_is_refused(home, dask, monkeypatch):
    """On another machine's disk, the file that proves the home to be this one is not there."""
    monkeypatch.setattr(Cluster, "_witness", lambda _: nullcontext(home.path / "locks" / "unseen"))
    assert f"cannot read {home.path}," in refusal_of(home, dask.scheduler_address)


def test_without_dask_it_says_what_to_install(home, dask, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "coachbench[dask]" in refusal_of(home, dask.scheduler_address)


def test_a_cluster_with_no_worker_is_not_waited_on():
    with LocalCluster(n_workers=0, **ON_LOOPBACK) as empty:
        workers = Cluster(empty.scheduler_address, patience_s=1)
        with pytest.raises(Refusal, match="scheduler_has_no_worker"):
            list(workers.map(abs, [1]))


def test_a_scheduler_that_is_lost_is_told_in_a_sentence_and_no_traceback(dask, monkeypatch):
    """It ends the cluster, so it is the last test that uses it."""
    logged = BufferingHandler(capacity=100)
    monkeypatch.setattr(logging.getLogger("distributed.client"), "handlers", [logged])
    results = Cluster(dask.scheduler_address, patience_s=1).map(time.sleep, [0, 1, 1, 1, 1])
    next(results)
    dask.close()
    with pytest.raises(Refusal, match="scheduler_lost"):
        list(results)
    assert logged.buffer == []


@pytest.mark.parametrize("listens", [False, True], ids=["refused", "silent"])
def test_a_scheduler_that_does_not_answer_is_named(home, listens, impatient):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if listens:
            held.listen()
        address = f"tcp://127.0.0.1:{held.getsockname()[1]}"
        assert f"No Dask scheduler answers at {address}." in refusal_of(home, address)


def test_and_so_is_a_server_of_another_kind(home, impatient):
    with running() as web_server:
        address = web_server.url.removeprefix("http://")
        assert f"No Dask scheduler answers at {address}." in refusal_of(home, address)


@pytest.mark.parametrize("text", ["", "no port", "inproc://1"])
def test_what_is_no_address_is_bad_usage(home, text):
    assert candidates(home, "--scheduler", text).exit_code == 2
