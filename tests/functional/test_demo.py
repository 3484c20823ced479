"""The demo's customers are invented, but their decisions are the pipeline's."""

from pipelines.records.candidate import DECISIONS
from tests.processes import run, run_json


def test_the_demo_shows_all_five_decisions_and_they_are_computed(tmp_path):
    home = tmp_path / "demo"
    assert run("coachbench", home, "demo", "--no-serve", "--customers", 5).returncode == 0
    assert {plan["decision"] for plan in run_json(home, "queue")} == set(DECISIONS)

    assert run("coachbench", home, "demo", "--no-serve", "--customers", 15).returncode == 0
    computed = {each["customer"]: each for each in run_json(home, "candidates")}
    plans = run_json(home, "queue")
    assert (len(computed), len(plans)) == (15, 12)
    for plan in plans:
        assert plan.items() >= computed[plan["customer"]].items()


def test_the_demo_replaces_nothing_but_a_demo(bench):
    before = bench.ledger_bytes()
    result = run("coachbench", bench.home.path, "demo", "--no-serve")
    assert (result.returncode, "other than a demo" in result.stderr) == (1, True)
    assert bench.ledger_bytes() == before
