"""The forms: what they save, what they leave alone, and how they answer a mistake."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from pipelines.history.practice import read_practice
from pipelines.records.observations import Corrected, Observed
from tests.support.builders import OPERATOR, PASSWORD
from tests.support.clinic import MARKUP
from workbench.diary.corrections import correct_day


@pytest.fixture(scope="module")
def ids(clinic):
    """The list of customers is read as the page opens, so they are all registered first."""
    keys = ("terms", "renewal", "days", "standing", "forked")
    admitted = {key: clinic.admit(key).id for key in keys}
    clinic.handed_over(clinic.cut("marked", name=MARKUP))
    return admitted | {"marked": clinic.home.customer("marked").id}


@pytest.fixture(scope="module")
def customers(window, site, ids):
    with window.logged_in(f"{site}/customers/", "Mina") as tab:
        yield tab


@pytest.fixture(scope="module")
def practice(window, site, ids):
    with window.logged_in(f"{site}/practice/", "Mina") as tab:
        yield tab


def open_tab(tab, label, customer=None):
    if customer:
        with tab.answered():
            tab.side.root.locator(f'[data-id="{customer}"]').click()
    tab.press(label)
    expect(tab.root.locator(".tabs [aria-current=true]")).to_have_text(label)


def test_a_mistake_is_named_by_its_field_and_what_was_typed_is_kept(clinic, customers):
    typed = {"name": "박둘", "birth_year": "1990", "height_cm": "17", "weight_kg": "heavy"}
    customers.side.press("+ Register")
    customers.fill(typed | {"sex": "Male", "consent.health_data.on": True}).press("Register")

    expect(customers.error("height_cm")).to_contain_text("Give 100 to 250 cm.")
    expect(customers.error("weight_kg")).to_contain_text("Give 25 to 350 kg.")
    expect(customers.error("program.weeks.0.energy_kcal")).to_have_text("Fill this in.")
    expect(customers.error("name")).to_be_empty()
    expect(customers.root.locator(".field.invalid").first).to_be_in_viewport()
    for name, text in (typed | {"sex": "male"}).items():
        expect(customers.field(name)).to_have_value(text)
    expect(customers.field("consent.health_data.on")).to_be_checked()
    with customers.on_a_phone():
        assert customers.sticking_out() == []

    key = customers.field("key").input_value()
    customers.fill({"height_cm": 170, "weight_kg": 70})
    customers.button("Use this").click()
    customers.press("Register")
    customers.says("박둘 is registered.")
    assert clinic.authority(key).profile.weight_g == 70_000


def test_every_section_of_the_terms_saves_and_leaves_the_others_alone(clinic, ids, customers):
    changes = {
        "goal": {"program.goal_weight_kg": "72"},
        "consent": {"consent.model.on": True},
        "telegram": {"telegram.chat_id": "3001", "telegram.user_id": "3001"},
        "schedule": {"schedule.on": True, "schedule.mon": "High"},
        "meals": {"meals.on": True, "meals.allergies": "땅콩, 새우"},
        "policy": {"policy.step_kcal": "200"},
        "profile": {"height_cm": "177"},
    }
    open_tab(customers, "Terms", ids["terms"])
    for section, values in changes.items():
        customers.form(section).fill(values)  # all at once: a save must not clear the others
    for section in changes:
        customers.form(section).press("Save")
        customers.says("Saved:")

    saved = clinic.authority("terms")
    assert saved.programs[0].goal.weight_g == 72_000
    assert set(saved.consents) == {"health_data", "telegram", "model"}
    assert saved.destination.chat_id == 3001
    assert saved.schedule.week[0] == "high"
    assert saved.meal_constraints.allergies == ("땅콩", "새우")
    assert saved.overrides.step_kcal == 200
    assert saved.profile.height_mm == 1_770


def test_what_was_typed_for_one_customer_is_not_offered_for_the_next(ids, customers):
    open_tab(customers, "Terms", ids["days"])
    customers.form("profile").fill({"name": "never saved"})
    open_tab(customers, "Terms", ids["renewal"])
    expect(customers.form("profile").field("name")).to_have_value("renewal")


def test_a_renewal_starts_when_the_programme_ends(clinic, ids, customers):
    open_tab(customers, "Programme and renewal", ids["renewal"])
    customers.button("Use this").click()
    energy_kcal = int(customers.field("program.weeks.0.energy_kcal").input_value())
    customers.press("Record the programme")
    customers.says("Saved:")

    first, second = clinic.authority("renewal").programs
    assert second.starts_on == first.starts_on + timedelta(weeks=12)
    assert second.weeks[0].energy_kcal == energy_kcal


def test_days_are_corrected_marked_and_confirmed(clinic, ids, customers):
    doubtful, mistyped = clinic.days_ago(9), clinic.days_ago(3)
    correct_day(clinic.home, clinic.home.customer("days"), doubtful, {"weight_g": 85_000}, OPERATOR)
    open_tab(customers, "Days", ids["days"])

    row = customers.part(f'[data-day="{mistyped}"]')
    row.press("Edit")
    expect(customers.form("pick_day").field("day")).to_have_value(str(mistyped))
    day = customers.form("day")
    with customers.answered():
        day.fill({"weight_kg": "77.6"}).root.get_by_role("button").click()
    expect(row.root).to_contain_text("77.6")
    expect(row.root).to_contain_text("2,300")

    customers.form("mark").fill({"day": mistyped}).press("Mark")
    customers.says("Marked")
    customers.part(f'[data-day="{doubtful}"]').press("Weight is right")
    expect(customers.button("Weight is right")).to_have_count(0)

    days = clinic.case("days").days
    assert days.filter(day=mistyped).select("weight_g", "away").row(0) == (77_600, True)
    assert not days["weight_outlier"].any()


def test_a_customer_is_paused_flagged_and_cleared(clinic, ids, customers):
    open_tab(customers, "Overview", ids["standing"])
    customers.press("Pause")
    assert clinic.authority("standing").paused_since == clinic.today
    customers.press("Resume")
    assert clinic.authority("standing").paused_since is None

    customers.fill({"sign": "가슴 통증"}).press("Flag and hold coaching")
    expect(customers.side.root.locator("[aria-current=true]")).to_contain_text("needs you")
    customers.form("clear_flags").fill({"reason": "Seen by a doctor"}).press("Clear the flag")
    customers.says("Cleared: 가슴 통증.")

    open_tab(customers, "Terms")
    customers.form("profile").fill({"conditions": "당뇨"}).press("Save")
    open_tab(customers, "Overview")
    customers.form("clear_medically").fill({"reason": "Dr Lee"}).press("Record the clearance")
    expect(customers.root.locator(".alarming")).to_have_count(0)
    assert clinic.authority("standing").cleared_concerns


def test_a_conflict_is_resolved_for_the_chosen_correction(clinic, ids, customers):
    day = clinic.days_ago(40)
    [record] = clinic.observe(Observed(flow="import", day=day, weight_g=78_000), key="forked")
    _, right = clinic.observe(
        *(
            Corrected(flow="import", day=day, supersedes=record, weight_g=weight_g)
            for weight_g in (77_000, 79_000)
        ),
        key="forked",
    )
    open_tab(customers, "Overview", ids["forked"])
    form = customers.form("resolve")
    form.field("keep").select_option(right)
    form.fill({"reason": "Asked him"}).press("Resolve")
    customers.says("Set 1 correction aside.")
    assert clinic.case("forked").days.filter(day=day)["weight_g"].item() == 79_000


def test_each_tab_of_a_customer_shows_markup_as_text_and_fits_a_phone(ids, customers):
    with customers.on_a_phone():
        for label in ("Overview", "Days", "Terms", "Programme and renewal"):
            open_tab(customers, label, ids["marked"])
            expect(customers.root.locator("h1")).to_have_text(MARKUP)
            expect(customers.page.locator(":is(main, .side) :is(img, b)")).to_have_count(0)
            expect(customers.root.get_by_role("link", name="History")).to_be_in_viewport(ratio=1)
            assert customers.sticking_out() == [], label


def test_each_tab_of_the_practice_shows_markup_as_text_and_fits_a_phone(practice):
    with practice.on_a_phone():
        for label in ("Set-up", "Policy", "Features and bot", "Access log", "Staff"):
            open_tab(practice, label)
            assert practice.sticking_out() == [], label
        practice.page.reload()  # so that no click has scrolled the tabs
        expect(practice.page.locator(".tabs [aria-current=true]")).to_be_in_viewport(ratio=0.95)
    practice.shows(MARKUP)
    expect(practice.root.locator("img, b")).to_have_count(0)


def test_a_policy_shows_its_differences_before_it_is_approved(clinic, practice):
    open_tab(practice, "Policy")
    practice.fill({"step_kcal": 5000})
    expect(practice.error("step_kcal")).to_contain_text("Stay between")
    practice.fill({"step_kcal": 200})
    expect(practice.root.locator("[data-differences]")).to_contain_text("300 kcal → at most 200")
    assert read_practice(clinic.home).policy.step_kcal == 300

    practice.press("Approve this version")
    practice.shows("Version 2", "This is the policy in force.")
    assert read_practice(clinic.home).policy.step_kcal == 200


def test_a_feature_goes_off_after_a_warning_and_on_again(clinic, practice):
    open_tab(practice, "Features and bot")
    feature = practice.part("[data-feature=hand_over]")
    feature.root.locator("summary").click()
    feature.press("Yes, switch it off")
    assert "hand_over" not in read_practice(clinic.home).features
    feature.press("Switch on")
    assert "hand_over" in read_practice(clinic.home).features


def test_a_new_coach_sees_only_their_own_customers_until_removed(window, site, ids, practice):
    open_tab(practice, "Staff")
    practice.form("add_staff").fill({"name": "Sora", "password": PASSWORD}).press("Add an account")
    practice.form("assign_coaches").fill({ids["marked"]: "Sora"}).press("Save")
    practice.says("Coaches changed: 1.")

    with window.logged_in(f"{site}/customers/?customer={ids['days']}", "Sora") as coach:
        coach.says("There is no such customer")
        expect(coach.side.root.locator(".item .name")).to_have_text([MARKUP])
        expect(coach.page.locator(".bar nav a")).to_have_text(
            ["Review", "Customers", "Deliveries", "Trends", "Cohort", "What-if"]
        )

        coach.go_to("Deliveries")
        expect(coach.root.locator("tbody tr")).to_contain_text([MARKUP])
        expect(coach.root.locator("img, b")).to_have_count(0)

        account = practice.form("change_staff", "Sora")
        account.root.locator("summary").click()
        account.press("Yes, remove the account")
        expect(coach.button("Log in")).to_be_visible()
