"""`models check` and the Models tab say what is wrong with a model, and what to do about it."""

import json

import pytest

from tests.support.model_server import KEY, WARM, Http, Stall, selection
from tests.support.processes import eventually
from tests.support.screens import Page
from tests.support.terminal import coachbench
from workbench.care import health
from workbench.models.selector import telemetry
from workbench.web.apps.practice.screen import PracticeScreen

KIND_WORDS = "Your weight has held steady, so the plan asks for a little less. You are doing well."


def check(bench, *arguments, status, language="en"):
    result = coachbench(
        bench.home.path, "models", "check", *arguments, status=status, language=language
    )
    assert KEY not in result.output
    return result


def add_to_settings(bench, text):
    with (bench.home.path / "settings.toml").open("a") as file:
        file.write(text)


def test_with_no_model_it_says_where_to_begin(bench):
    assert "Explainer: Off." in (said := check(bench, status=0).stdout)
    assert "settings.toml" in said


def test_each_role_is_tried_without_a_real_customer(bench, model_server):
    bench.register("real-key", weight_kg=91.3)
    model_server.serve(bench.home.path, "explainer")
    model_server.serve(bench.home.path, "second_opinion", provider="openai", api="responses")
    model_server.serve(bench.home.path, "selector", provider="openai", timeout_seconds=5)
    model_server.will(KIND_WORDS, Http(401), selection("warm_ack_v1"))
    before = set(bench.home.path.rglob("*")), bench.ledger_bytes()

    explainer, opinion, selector = json.loads(check(bench, "--json", status=1).stdout)
    assert (explainer["state"], explainer["sample"]) == ("passed", KIND_WORDS)
    assert (selector["state"], selector["sample"]) == ("passed", WARM)
    assert (opinion["state"], opinion["provider"]) == ("failed", "openai")
    assert "Check the key." in opinion["problems"][0]["text"]
    assert len(model_server.requests) == 3
    assert (set(bench.home.path.rglob("*")), bench.ledger_bytes()) == before


def test_a_text_that_the_checks_reject_fails(bench, model_server):
    model_server.serve(bench.home.path, "explainer")
    model_server.will("이번 주에는 900kcal만 드세요.")
    said = check(bench, "explainer", status=1, language="ko").stdout
    assert "성능이 더 좋은 모델" in said
    assert "900" in said


def test_a_slip_in_the_settings_asks_no_model_and_needs_a_person(bench, model_server):
    model_server.serve(bench.home.path, "explainer", model="kimi-k2")
    model_server.serve(bench.home.path, "second_opinion")
    add_to_settings(bench, "[models.selecter]\n")
    said = check(bench, "explainer", status=1)
    assert ("prohibited" in said.stdout, "selecter" in said.stderr) == (True, True)

    status = health.status(bench.home)
    assert [each.code for each in status.alarms] == ["model_role_unknown", "care_model_unusable"]
    assert status.notes[-1].params["role"] == "second_opinion"
    assert model_server.requests == []


@pytest.mark.parametrize("language", ["ko", "en"])
def test_the_models_tab_shows_each_role_and_two_presses_make_one_check(
    bench, model_server, language
):
    bench.hire("Mina")
    model_server.serve(bench.home.path, "explainer", model="<b>tiny</b>")
    model_server.serve(bench.home.path, "second_opinion", provider="gateway")
    table = {"provider": "openai", "mode": "shadow", "daily": True, "timeout_seconds": 5}
    model_server.serve(bench.home.path, "selector", **table)
    telemetry.emit(bench.home, "daily", "shadow", "timeout")
    model_server.will(Stall(then=selection("warm_ack_v1")))

    page = Page(bench, PracticeScreen, language=language, tab="models")
    for phrase in ("models_tab.stays", "selector_mode.shadow", "selector_outcome.timeout"):
        assert page.screen.say(phrase) in page.text
    assert "“gateway”" in page.text
    assert (page.is_well_drawn(), model_server.requests) == (True, [])
    for _ in range(2):
        assert (
            page.screen.say("models_tab.checking") in page.send("check_model", role="selector").text
        )
    model_server.released.set()
    eventually(lambda: WARM in page.send("poll").text)
    assert len(model_server.requests) == 1
