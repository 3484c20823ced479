"""The demo's customers are invented, but their decisions are the pipeline's."""

import json

from pipelines.history.authority import read_authority
from pipelines.ledger.home import Home
from pipelines.records.candidate import DECISIONS
from pipelines.shards import IN_PROCESS, LocalProcesses
from tests.support.terminal import coachbench
from workbench.demo import crowding
from workbench.demo.cast import crowd
from workbench.practice.settings import create_home


def listed(home, command):
    return json.loads(coachbench(home, command, "--json").stdout)


def test_the_demo_shows_all_five_decisions_and_a_routine_batch_as_computed(tmp_path):
    home = tmp_path / "demo"
    coachbench(home, "demo", "--no-serve", "--customers=5")
    assert {plan["decision"] for plan in listed(home, "queue")} == set(DECISIONS)
    assert all("model" in read_authority(each).consents for each in Home(home).customers())

    coachbench(home, "demo", "--no-serve", "--customers=15")
    computed = {each["customer"]: each for each in listed(home, "candidates")}
    plans = listed(home, "queue")
    assert (len(computed), len(plans)) == (15, 12)
    for plan in plans:
        assert plan.items() >= computed[plan["customer"]].items()
    routine = [plan for plan in plans if (plan["reasons"], plan["warnings"]) == (["on_track"], [])]
    assert len(routine) >= 2, "Review offers a batch from two"


def test_the_crowd_is_the_same_whichever_processes_build_it(tmp_path, monkeypatch):
    monkeypatch.setattr(crowding, "SHARD_SIZE", 2)

    def built(name, workers):
        home = create_home(tmp_path / name)
        crowding.add_crowd(home, crowd(5), workers)
        return {
            each.key: [row.event for stream in each.streams for row in stream.rows()]
            for each in home.customers()
        }

    here = built("here", IN_PROCESS)
    assert list(here) == ["demo013", "demo014", "demo015", "demo016", "demo017"]
    assert all(len(events) > 70 for events in here.values())
    assert built("apart", LocalProcesses(2)) == here


def test_the_demo_replaces_nothing_but_a_demo(bench):
    before = bench.ledger_bytes()
    result = coachbench(bench.home.path, "demo", "--no-serve", status=1)
    assert "other than a demo" in result.stderr
    assert bench.ledger_bytes() == before
