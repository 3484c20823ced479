"""The explainer words a plan, and can change nothing else in it."""

import pytest
from msgspec import structs

from tests.support.builders import OPERATOR, d
from tests.support.desk import desk_after
from tests.support.model_advice import CONSENT, EXPLANATION, codes, consenting
from tests.support.model_server import Drop, Http, Says, Stall
from workbench.agenda import noon
from workbench.catalog.sheet import starter_catalog
from workbench.models.explainer.food_words import foods_outside
from workbench.review.actions import revising
from workbench.review.card.remarks import pressing_warnings
from workbench.review.compiler import successors
from workbench.roster.withdrawal import withdraw_consent
from workbench.wording.explaining import Explained
from workbench.wording.phrases import Phrases

pytestmark = pytest.mark.usefixtures("shared_candidates")

UNAIDED = "최근에는 목표만큼 체중이 줄지 않고 있어요."  # what is said with no model


@pytest.fixture
def desk(tmp_path, model_server):
    desk = desk_after(consenting, tmp_path)
    model_server.serve(desk.home.path, "explainer")
    return desk


def edit(desk, revision, **changes):
    choices = successors.choices_of(desk.case(), desk.revision(revision))
    return revising.edit(desk.home, revision, structs.replace(choices, **changes), OPERATOR)


def test_its_words_replace_the_explanation_and_it_is_told_no_name_or_number(desk, model_server):
    model_server.will(EXPLANATION)
    [plan] = desk.run()
    assert EXPLANATION in plan.content.message
    assert UNAIDED not in plan.content.message
    assert "2,300kcal에서 2,000kcal로" in plan.content.message
    assert plan.content.candidate == desk.candidate()
    assert desk.run() == []
    [request] = model_server.requests
    assert not any(each.isdigit() for each in request.content)
    assert "김하나" not in request.content


@pytest.mark.parametrize(
    ("reply", "code"),
    [
        ("이번 주는 2,000kcal로 가요.", "prose_number"),
        ("하루에 삼백 칼로리만 덜 드세요.", "prose_number"),
        ("1. 이번 주도 힘내세요.", "prose_number"),
        ("저녁에는 피자를 드세요.", "prose_food"),
        ("자세한 것은 example.com 에서 보세요.", "prose_link"),
        ("이뇨제를 드시면 도움이 돼요.", "prose_prohibited"),
        ("하나 님, 잘하고 계세요.", "prose_identity"),
        ("이번 주는 섭취량을 조금 늘릴게요.", "prose_other_target"),
        ("**잘하고 계세요**", "prose_markup"),
        ("You are doing well.", "prose_language"),
        pytest.param("잘하셨어요. " * 100, "prose_too_long", id="long"),
        (Says(EXPLANATION, ending="cut"), "model_reply_unfinished"),
        (Http(429), "model_http_error"),
        (Drop(), "model_unreachable"),
    ],
)
def test_any_failure_gives_a_warning_and_our_own_words(desk, model_server, reply, code):
    model_server.will(reply)
    [plan] = desk.run()
    assert codes(plan.content.model_words.objections) == [code]
    assert UNAIDED in plan.content.message
    assert plan.content.targets == desk.candidate().targets
    assert "explainer_failed" in pressing_warnings(plan.content)
    assert all(Explained.of_revision(Phrases(each), plan.content).warnings for each in ("ko", "en"))
    assert len(model_server.requests) == 1


@pytest.mark.parametrize(
    ("settings", "code"),
    [({"model": "kimi-k2"}, "model_prohibited"), ({"modle": "x"}, "model_settings_unusable")],
)
def test_a_refused_endpoint_is_a_warning_too(tmp_path, model_server, settings, code):
    desk = desk_after(consenting, tmp_path)
    model_server.serve(desk.home.path, "explainer", **settings)
    [plan] = desk.run()
    assert (codes(plan.content.model_words.objections)[0], model_server.requests) == (code, [])
    assert Explained.of_revision(Phrases("en"), plan.content).warnings


def test_consent_is_checked_at_each_call_and_no_lock_is_held_during_one(desk, model_server):
    other = desk.register("c002", chat_id=1002, consent=CONSENT)
    desk.log(1, 29, key="c002")

    def while_both_withdraw(_):
        for ledgers in (desk.ledgers, other):
            withdraw_consent(desk.home, ledgers, "model", OPERATOR)
        return EXPLANATION

    model_server.will(while_both_withdraw)
    first, second = (each.content for each in desk.run())
    assert codes(first.model_words.objections) == ["explainer_overtaken"]
    assert codes(second.model_words.objections) == ["model_consent_missing"]
    assert pressing_warnings(second) == list(second.candidate.warnings)
    assert len(model_server.requests) == 1


def test_a_batch_waits_once_for_a_stalled_server_and_safety_does_not(tmp_path, model_server):
    desk = desk_after(consenting, tmp_path)
    model_server.serve(desk.home.path, "explainer", timeout_seconds=0.5)
    for number, energy_kcal in ((2, 2300), (3, 900)):
        desk.register(f"c00{number}", chat_id=1000 + number, consent=CONSENT)
        desk.log(1, 29, key=f"c00{number}", energy_kcal=energy_kcal)
    model_server.will(Stall(), EXPLANATION)
    urgent, *others = (each.content for each in desk.run())
    assert (urgent.decision, urgent.model_words) == ("human_review", None)
    assert [codes(each.model_words.objections) for each in others] == [["model_timeout"]] * 2


def test_the_noon_run_goes_on_at_its_next_look_if_the_model_is_slow(
    desk, model_server, monkeypatch
):
    monkeypatch.setattr(noon, "_MODEL_TIME_S", 1e-9)
    desk.register("c002", chat_id=1002, consent=CONSENT)
    desk.log(1, 29, key="c002")
    desk.go_to(d(29), hour=11)
    noon.run_if_due(desk.home)
    desk.go_to(d(29), hour=12)
    model_server.will(EXPLANATION, EXPLANATION)
    looks = [(noon.run_if_due(desk.home), len(model_server.requests)) for _ in range(3)]
    assert looks == [(True, 1), (True, 2), (False, 2)]


def test_an_own_plan_is_explained_unless_the_operator_has_worded_it(desk, model_server):
    model_server.will(EXPLANATION)
    plan = desk.own_plan(energy_kcal=2200)
    assert EXPLANATION in desk.message(plan)
    assert desk.own_plan(energy_kcal=2200) == plan
    assert desk.revision(desk.own_plan(wording="제 말로 씁니다.")).content.model_words is None
    assert len(model_server.requests) == 1


def test_an_edit_of_targets_or_wording_voids_its_words_and_regenerate_asks_anew(desk, model_server):
    model_server.will(EXPLANATION, EXPLANATION)
    [plan] = desk.run()
    assert not edit(desk, plan.id).changed
    kept = edit(desk, plan.id, actions=("일찍 주무세요.",)).tracked
    assert EXPLANATION in kept.content.message
    smaller = edit(desk, kept.id, energy_kcal=2200).tracked
    assert (smaller.content.model_words, len(model_server.requests)) == (None, 1)
    again = revising.regenerate(desk.home, smaller.id, OPERATOR).tracked
    assert EXPLANATION in again.content.message
    assert UNAIDED in edit(desk, again.id, wording="").tracked.content.message


def test_a_food_may_be_named_only_if_the_plan_has_it(desk):
    catalog = starter_catalog()
    labels = {food.id: food.label for food in catalog.foods if food.id == "brown_rice"}
    plan = structs.replace(
        desk.revision(desk.own_plan(wording="네")).content.meal_plan, labels=labels
    )
    text = "현미밥은 그대로, 코다리조림과 빵은 힘든 날이라면 드세요. Rice, not eggs, at any price."
    assert foods_outside(text, plan, catalog) == ["빵", "egg", "코다리조림"]
