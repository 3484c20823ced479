"""`coachbench evaluate`, its report, and Cohort's Accuracy tab."""

import json
import re

import pytest

from pipelines.evaluation.coaching_rules import RULES
from pipelines.shards import LocalProcesses
from tests.support.builders import OPERATOR, d
from tests.support.desk import Desk
from tests.support.screens import Page
from tests.support.terminal import invoke
from workbench.roster.withdrawal import withdraw_consent
from workbench.web.apps.cohort.screen import CohortScreen

HOSTILE = "<b>Kim</b>"


def evaluate(*arguments, language="en", home="nowhere"):
    return invoke(home, "evaluate", *arguments, language=language)


@pytest.fixture
def log(tmp_path):
    rows = [f"{d(n)},{80 - 0.05 * n + n % 3 / 5:.2f},2000" for n in range(90)]
    path = tmp_path / "log.csv"
    path.write_text("\n".join(["day,weight_kg,kcal", *rows]), encoding="utf-8")
    return path


def test_both_parts_as_json_and_as_a_report_that_fetches_nothing(log, tmp_path, monkeypatch):
    monkeypatch.setattr("workbench.cli.workers.LocalProcesses", lambda: LocalProcesses(1))
    report = tmp_path / "report.html"
    small = ("--customers", 20, "--body", "hall", "--cohort", "typos", "--cohort", "holiday")
    result = evaluate(log, *small, "--json", "--report", report, language="ko")
    rows = json.loads(result.stdout)
    simulated = [(x["cohort"], x["rule"]) for x in rows if x["part"] == "closed_loop"]
    assert simulated == [(cohort, rule.name) for cohort in ("holiday", "typos") for rule in RULES]
    [no_change] = [row for row in rows if row.get("method") == "no_change"]
    assert no_change["error_g"] == pytest.approx(28 * 50, abs=40)

    page = report.read_text(encoding="utf-8")
    assert page.count("<figure") == 4
    assert all(words in page for words in ("Hall 신체 모형", "연휴", "변화 없음"))
    assert not re.search(r"<script|(src|href)=\"https?:", page)


def test_a_short_log_is_scored_without_intervals_and_says_so(log):
    printed = " ".join(evaluate(log).stdout.split())
    assert "too little for a 95% interval" in printed
    assert "Simulated customers" not in printed


@pytest.mark.parametrize(
    ("arguments", "says"),
    [(["--cohort", "holidays"], "Choose from: ordinary, "), (["--body", "x"], "plain, hall")],
)
def test_an_unknown_name_is_refused_with_the_known_ones(arguments, says):
    result = evaluate(*arguments)
    assert (result.exit_code, says in result.stderr) == (1, True)


def test_a_report_never_replaces_the_log(log):
    before = log.read_bytes()
    assert evaluate(log, "--report", log).exit_code == 1
    assert log.read_bytes() == before


def test_a_practice_is_backtested_on_those_who_consent(tmp_path):
    desk = Desk(tmp_path / "home")
    desk.hire("Mina")
    for chat_id, key in enumerate(("kim", "lee", "withdrawn"), 1):
        desk.register(key, chat_id=chat_id, name=HOSTILE if key == "kim" else key)
    assert "Nothing to score yet" in Page(desk, CohortScreen).send("tab", "accuracy").text

    desk.go_to(d(70))
    for key in ("kim", "lee", "withdrawn"):
        desk.log(1, 70, key=key, g_per_day=-50)
    withdraw_consent(desk.home, desk.home.customer("withdrawn"), "health_data", OPERATOR)
    rows = json.loads(evaluate("--practice", "--json", home=desk.home.path).stdout)
    assert [x["customer"] for x in rows if x["part"] == "backtest_customer"] == ["kim", "lee"]
    page = Page(desk, CohortScreen).send("tab", "accuracy")
    assert page.is_well_drawn()
    assert HOSTILE in page.text
