"""Registering a customer from a file, and every later change to their terms."""

import pytest

from pipelines.records.authority import Goal, GoalSet
from pipelines.records.findings import Refusal
from tests.support.builders import GRANTED, OPERATOR, customer_form, d
from tests.support.desk import Desk, desk_after, details, registered
from workbench.roster import enrolment, standing
from workbench.roster.form import read_customer_form
from workbench.roster.withdrawal import withdraw_consent

FILE = """\
key = "c001"
name = "김하나"
sex = "male"
birth_year = 1993
height_cm = 176
weight_kg = 78.0

[consent]
health_data = { granted_on = 2026-03-01, notice = "v1" }

[telegram]
user_id = 1001
chat_id = 1001
prompt_at = "8:00"

[program]
starts_on = 2026-03-02
extended_through = 2026-05-24
goal_pct_per_week = [-0.5, -0.75]
weeks = [{ week = 1, energy_kcal = 2300, protein_g = 150, fat_g = 60 }]

[schedule]
mon = "high"
exceptions = { 2026-04-01 = "low" }

[meals]
count = 4
allergies = []
budget = "standard"
cooking = "full"

[policy]
step_kcal = 200
"""
WEEKS = "weeks = [{ week = 1, energy_kcal = 2300, protein_g = 150, fat_g = 60 }]"
LIGHTER = [{"week": 1, "energy_kcal": 2100, "protein_g": 150, "fat_g": 60}]


@pytest.fixture
def desk(tmp_path):
    return desk_after(registered, tmp_path)


@pytest.fixture
def empty(tmp_path):
    return Desk(tmp_path / "home", ready=False)


def add(desk, content):
    path = desk.home.path.parent / "customer.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return enrolment.register(desk.home, [read_customer_form(path)], OPERATOR)


def test_a_file_is_stored_in_whole_units_with_its_carbs_solved(empty):
    add(empty, FILE)
    authority = empty.case().customer.authority
    assert (authority.profile.height_mm, authority.profile.weight_g) == (1760, 78_000)
    assert authority.programs[0].goal == Goal(low_bp=-75, high_bp=-50)
    assert authority.programs[0].weeks[0].carbs_g == (2300 - 4 * 150 - 9 * 60) // 4
    assert authority.schedule.exceptions == {d(31): "low"}
    assert list(authority.consents) == ["health_data"]


@pytest.mark.parametrize(
    ("name", "encoding", "newline"),
    [
        ("김하나", "utf-8-sig", "\n"),
        ("김하나", "utf-8", "\r\n"),
        ("José", "utf-8", "\n"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, name, encoding, newline):
    path = tmp_path / "customer.toml"
    path.write_bytes(FILE.replace("김하나", name).replace("\n", newline).encode(encoding))
    assert read_customer_form(path).name == name


@pytest.mark.parametrize("encoding", ["cp949", "utf-16"])
def test_a_file_that_is_not_utf8_is_refused_rather_than_guessed_at(tmp_path, encoding):
    path = tmp_path / "customer.toml"
    path.write_bytes(FILE.replace("김하나", "똠").encode(encoding))
    with pytest.raises(Refusal, match="file_not_utf8"):
        read_customer_form(path)


@pytest.mark.parametrize(
    ("written", "instead", "code", "field"),
    [
        ('key = "c001"', "", "field_missing", "key"),
        ('"c001"', '" "', "field_invalid", "key"),
        ('"male"', '"m"', "field_invalid", "sex"),
        ("1993", "2013", "customer_too_young", "birth_year"),
        ("176", "1.76", "field_invalid", "height_cm"),
        ("78.0", "nan", "field_invalid", "weight_kg"),
        ("prompt_at", "promt_at", "field_unknown", "telegram.promt_at"),
        ('"8:00"', '"24:00"', "field_invalid", "telegram.prompt_at"),
        ("2026-03-01", "2026-12-01", "consent_in_future", "consent.health_data.granted_on"),
        ("2026-03-02", "1926-03-02", "day_out_of_range", "program.starts_on"),
        ("2026-03-02", "2026-03-02T09:00:00", "field_invalid", "program.starts_on"),
        ("2026-05-24", "2026-01-01", "extension_before_start", "program.extended_through"),
        ("-0.75", "-1.01", "goal_out_of_bounds", "program.goal_pct_per_week"),
        ("-0.5,", "0.51,", "goal_out_of_bounds", "program.goal_pct_per_week"),
        ("-0.75", "inf", "field_invalid", "program.goal_pct_per_week"),
        ("week = 1", "week = 2", "weeks_out_of_order", "program.weeks"),
        (WEEKS, "weeks = []", "weeks_out_of_order", "program.weeks"),
        ("2300", "1499", "week_out_of_bounds", "program.weeks[1]"),
        ("protein_g = 150", "protein_g = 90", "week_out_of_bounds", "program.weeks[1]"),
        ("fat_g = 60", "fat_g = 30", "week_out_of_bounds", "program.weeks[1]"),
        ("fat_g = 60", "fat_g = 60, carbs_g = 302", "carbs_miss_energy", "program.weeks[1]"),
        ("fat_g = 60", "fat_g = 60.5", "field_invalid", "program.weeks[1].fat_g"),
        ("2026-04-01", "easter", "field_invalid", "schedule.exceptions"),
        ("allergies = []", "", "field_missing", "meals.allergies"),
    ],
)
def test_a_refusal_names_its_field(empty, written, instead, code, field):
    with empty.refuses("customer_unusable") as raised:
        add(empty, FILE.replace(written, instead))
    assert [(each.code, each.params["field"]) for each in raised.value.details] == [(code, field)]


def test_every_wrong_field_is_named_at_once(empty):
    with empty.refuses("customer_unusable") as raised:
        add(empty, FILE.replace('"male"', "1").replace("count = 4", "count = 9"))
    assert details(raised, "field") == ["sex", "meals.count"]


def test_stated_carbs_may_miss_the_energy_by_two_percent(empty):
    add(empty, FILE.replace("fat_g = 60", "fat_g = 60, carbs_g = 301"))  # 44 of 46 kcal
    assert empty.case().customer.authority.programs[0].weeks[0].carbs_g == 290


@pytest.mark.parametrize(
    ("content", "code"),
    [
        pytest.param(b"name = Kim", "file_not_toml", id="no quotes"),
        pytest.param(b"", "customer_unusable", id="empty"),
        pytest.param(b"\x89PNG\r\n\x1a\n\x00\x81\xff\x8d\x00", "file_not_utf8", id="image"),
        pytest.param(b"#" * 1_000_001, "file_too_large", id="large"),
    ],
)
def test_a_file_that_describes_no_customer_is_refused(empty, content, code):
    with empty.refuses(code):
        add(empty, content)


def test_registering_the_same_terms_again_changes_nothing(desk):
    before = desk.ledger_bytes()
    assert not enrolment.register(desk.home, [customer_form()], OPERATOR)[0].is_new
    assert desk.update() == []
    assert desk.ledger_bytes() == before


@pytest.mark.parametrize(
    ("key", "chat_id", "code"),
    [
        ("c001", 1003, "customer_exists"),
        ("c002", 1003, "customer_exists"),
        ("c003", 1001, "chat_in_use"),
    ],
)
def test_a_key_or_chat_that_is_taken_refuses_the_whole_batch(desk, key, chat_id, code):
    forms = [customer_form("c002", chat_id=1002), customer_form(key, chat_id=chat_id)]
    with desk.refuses(code):
        enrolment.register(desk.home, forms, OPERATOR)


def test_a_chat_stays_taken_while_its_customers_diary_is_damaged(desk):
    desk.ledgers.observations.path.unlink()
    with desk.refuses("chat_in_use"):
        desk.register("c002", chat_id=1001)


def test_a_key_never_becomes_a_path(desk):
    ledgers = desk.register("../김하나", chat_id=1002)
    assert desk.home.customer("../김하나") == ledgers
    assert not any("김하나" in str(path) for path in desk.home.path.parent.rglob("*"))


def test_an_update_appends_only_the_parts_that_changed(desk):
    before = desk.ledgers.authority.path.read_bytes()
    changes = desk.update(program={"goal_pct_per_week": [0, 0.25]})
    assert changes == [GoalSet(starts_on=d(1), goal=Goal(low_bp=0, high_bp=25))]
    assert desk.ledgers.authority.path.read_bytes().startswith(before)


def test_an_update_from_another_customers_file_is_refused(desk):
    with desk.refuses("customer_key_differs"):
        desk.update(key="c002")


def test_a_baseline_changes_only_when_its_programme_is_replaced_on_purpose(desk):
    form = customer_form(program={"weeks": LIGHTER})
    with desk.refuses("baseline_immutable"):
        enrolment.update(desk.home, "c001", form, OPERATOR)
    enrolment.update(desk.home, "c001", form, OPERATOR, replaces_program=True)
    assert desk.energy_on(1, 84) == [2100, 2100]


def test_a_renewal_follows_the_programme_and_keeps_its_history(desk):
    desk.log(1, 3)
    desk.update(program={"starts_on": d(90), "extended_through": None, "weeks": LIGHTER})
    assert desk.energy_on(84, 85, 90) == [2300, None, 2100]
    assert desk.case().customer.diary.rows == 3


def test_withdrawing_consent_stops_recording_at_once(desk):
    assert withdraw_consent(desk.home, desk.ledgers, "health_data", OPERATOR)
    assert not withdraw_consent(desk.home, desk.ledgers, "health_data", OPERATOR)
    assert desk.candidate().reasons[0] == "consent_missing"
    with desk.refuses("consent_needed"):
        desk.log(1, 1)


def test_an_old_file_does_not_bring_back_a_withdrawn_consent_but_a_new_consent_does(desk):
    withdraw_consent(desk.home, desk.ledgers, "telegram", OPERATOR)
    with desk.refuses("consent_was_withdrawn"):
        desk.update()
    desk.update(consent={"health_data": GRANTED, "telegram": {"granted_on": d(29), "notice": "v2"}})
    assert desk.case().customer.authority.consents["telegram"].notice == "v2"


def test_a_pause_holds_until_the_customer_is_resumed(desk):
    assert standing.set_paused(desk.home, desk.ledgers, True, OPERATOR)
    assert not standing.set_paused(desk.home, desk.ledgers, True, OPERATOR)
    assert "customer_inactive" in desk.candidate().reasons
    assert standing.set_paused(desk.home, desk.ledgers, False, OPERATOR)
    assert "customer_inactive" not in desk.candidate().reasons


def test_an_extension_opens_the_days_from_d29_up_to_the_programmes_end(desk):
    desk.update(program={"extended_through": None})
    assert "extension_required" in desk.candidate().reasons
    with desk.refuses("day_out_of_range"):
        standing.extend(desk.home, desk.ledgers, d(85), OPERATOR)
    assert standing.extend(desk.home, desk.ledgers, None, OPERATOR)
    assert not standing.extend(desk.home, desk.ledgers, d(84), OPERATOR)
    assert "extension_required" not in desk.candidate().reasons


def test_a_clearance_covers_only_what_was_disclosed_by_then(desk):
    desk.update(conditions=["천식"])
    assert standing.clear_medically(desk.home, desk.ledgers, "doctor's letter", OPERATOR)
    assert not standing.clear_medically(desk.home, desk.ledgers, "doctor's letter", OPERATOR)
    assert "medical_review" not in desk.candidate().reasons
    desk.update(conditions=["천식", "당뇨"])
    assert "medical_review" in desk.candidate().reasons
