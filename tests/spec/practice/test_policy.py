"""The practice's policy, the stages of its features, and the epoch."""

import pytest
from msgspec import structs

from pipelines.candidates.policy import SHIPPED
from pipelines.history.practice import read_practice
from pipelines.records.practice import FEATURES
from tests.support.builders import BOT, OPERATOR
from tests.support.desk import Desk, desk_after, details, registered
from workbench.practice import features
from workbench.practice.policy import approve_policy, read_policy
from workbench.practice.settings import Settings, create_home, read_settings
from workbench.wording.phrases import Phrases


@pytest.fixture
def new(tmp_path):
    return Desk(tmp_path / "home", ready=False)


@pytest.fixture
def desk(tmp_path):
    return desk_after(registered, tmp_path)


def approve_file(desk, text):
    path = desk.home.path.parent / "policy.toml"
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    return approve_policy(desk.home, read_policy(path), OPERATOR)


def test_a_new_home_has_analytics_alone_and_no_policy(new):
    practice = read_practice(new.home)
    assert (practice.features, practice.policy, practice.epoch) == ({"analytics"}, None, 0)
    assert read_settings(new.home.path) == Settings()


def test_a_home_is_never_made_over_other_files(new):
    with new.refuses("home_not_empty"):
        create_home(new.home.path)


def test_a_wrong_setting_is_named(new):
    (new.home.path / "settings.toml").write_text("[telegram]\ntimeout_seconds = 600")
    with new.refuses("settings_unusable") as raised:
        read_settings(new.home.path)
    assert details(raised, "field") == ["telegram.timeout_seconds"]


def test_what_a_policy_leaves_out_is_the_shipped_policys(new):
    approve_file(new, "# 정책\nprotein_g_per_kg = [1.2, 3.3]\ndeficit_pct = 40")
    assert read_practice(new.home).policy == structs.replace(
        SHIPPED, protein_min_mg_per_kg=1200, protein_max_mg_per_kg=3300, deficit_max_bp=4000
    )


def test_each_different_policy_is_a_new_version(new):
    texts = ["step_kcal = 200", "step_kcal = 200", "step_kcal = 250"]
    assert [approve_file(new, text) for text in texts] == [True, False, True]
    assert [row.event.policy.step_kcal for row in read_practice(new.home).policies] == [200, 250]


@pytest.mark.parametrize(
    "line",
    [
        "protein_g_per_kg = [1.19, 2.7]",
        "protein_g_per_kg = [1.6, 3.31]",
        "protein_g_per_kg = [2.7, 1.6]",
        "protein_g_per_kg = 2",
        "fat_g_per_kg = 0.49",
        "fat_g_per_kg = nan",
        "step_kcal = 550",
        "step_kcal = 0",
        "step_kcal = 125",
        "cooldown_days = 6",
        "deficit_pct = 40.01",
        "carb_spread_pct = 41",
        "energy_min_kcal = 1000",
    ],
)
def test_no_policy_loosens_an_absolute_bound(new, line):
    with new.refuses("policy_unusable") as raised:
        approve_file(new, line)
    assert line.split()[0] in Phrases("en").refusal(raised.value)


def test_a_customers_override_applies_within_the_same_bounds(desk):
    with desk.refuses("customer_unusable"):
        desk.update(policy={"cooldown_days": 6})
    desk.update(policy={"step_kcal": 100})
    assert desk.candidate().limits.step_kcal == 100


@pytest.mark.parametrize("feature", ["activation", "delivery", "hand_over"])
def test_a_feature_needs_the_stage_before_it(new, feature):
    with new.refuses("feature_needs_another"):
        features.enable(new.home, feature, OPERATOR)


def test_candidates_need_a_policy_and_only_delivery_needs_a_bot(new):
    with new.refuses("feature_needs_policy"):
        features.enable(new.home, "candidates", OPERATOR)
    approve_policy(new.home, SHIPPED, OPERATOR)
    for feature in ("candidates", "activation", "hand_over"):
        assert features.enable(new.home, feature, OPERATOR)
    with new.refuses("feature_needs_test_message"):
        features.enable(new.home, "delivery", OPERATOR)


@pytest.mark.parametrize(
    ("feature", "going"),
    [
        ("delivery", ("delivery",)),
        ("activation", ("activation", "delivery", "hand_over")),
        ("analytics", FEATURES),
    ],
)
def test_disabling_takes_the_later_stages_too_and_advances_the_epoch_once(desk, feature, going):
    assert features.disable(desk.home, feature, OPERATOR) == going
    assert features.disable(desk.home, feature, OPERATOR) == ()
    features.enable(desk.home, feature, OPERATOR)
    assert read_practice(desk.home).epoch == 1


def test_the_epoch_advances_with_each_change_of_bot_and_never_returns(desk):
    epochs = []
    for bot in (BOT, structs.replace(BOT, id=43), BOT):
        features.record_test_message(desk.home, bot, chat_id=1, message_id=2, by=OPERATOR)
        epochs.append(read_practice(desk.home).epoch)
    assert epochs == [0, 1, 2]
