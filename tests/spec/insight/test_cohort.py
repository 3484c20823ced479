"""The views across customers: who stands where, and what past changes achieved."""

import pytest

from pipelines.cohort.views import COLUMNS_OF, Views
from pipelines.contracts import ContractBroken
from pipelines.records.adaptive import Choices
from pipelines.records.findings import Refusal
from pipelines.records.observations import Observed
from tests.support.builders import OPERATOR, d
from tests.support.desk import Desk, desk_after
from workbench.insight.reading import read_views
from workbench.insight.selection import Selection
from workbench.practice import features
from workbench.reports.cohort_text import lines_of
from workbench.review.actions import deciding, delivering, revising
from workbench.roster.withdrawal import withdraw_consent
from workbench.wording.phrases import Phrases


def views_of(desk, **times):
    return read_views(desk.home, desk.home.customers(), **times).views


def by_customer(view, column):
    return dict(view.select("customer", column).iter_rows())


def varied(desk):
    """Each key says what its customer did in their first four weeks."""
    logs = {
        "losing": {"g_per_day": -68},
        "stalled": {},
        "overeating": {"energy_kcal": 2_900},
        "only weighs": {"energy_kcal": None},
        "flagged": {"g_per_day": -68},
    }
    for chat_id, key in enumerate([*logs, "gone quiet", "on holiday", "new", "early"], 1):
        starts_on = {"new": d(24), "early": d(31)}.get(key, d(1))
        desk.register(key, chat_id=chat_id, program={"starts_on": starts_on})
    for key, log in logs.items():
        desk.log(1, 29, key=key, **log)
    desk.observe(Observed(flow="daily", day=d(29), flags=("chest_pain",)), key="flagged")
    desk.log(1, 25, key="gone quiet", g_per_day=-68)
    desk.log(1, 23, key="on holiday", g_per_day=-68)
    desk.mark("away", 24, 30, key="on holiday")
    desk.log(24, 29, key="new")


@pytest.fixture
def desk(tmp_path):
    return desk_after(varied, tmp_path)


def test_each_customer_stands_where_a_coach_would_put_them(desk):
    assert by_customer(views_of(desk).cohort, "standing") == {
        "losing": "on_track",
        "stalled": "drifting",
        "overeating": "drifting",
        "only weighs": "drifting",
        "flagged": "needs_review",
        "gone quiet": "dropping_out",
        "on holiday": "on_track",
        "new": "watching",
        "early": "inactive",
    }


def test_the_measures_are_those_of_the_days(desk):
    views = views_of(desk)
    row = views.cohort.filter(customer="gone quiet").row(0, named=True)
    assert (row["coverage_days"], row["earlier_coverage_days"]) == (4, 7)
    assert row["last_recorded_on"] == d(25)

    row = views.cohort.filter(customer="losing").row(0, named=True)
    trend = views.days.filter(customer="losing")["trend_weight_g"]
    assert row["change_g"] == trend[-1] - trend[0]
    assert row["pace_bp"] == round(10_000 * (trend[-1] - trend[-22]) / 3 / trend[-22])
    assert row["off_goal_bp"] == round(row["rate_bp"] + (75 + 50) / 2)


def test_the_table_gives_the_cause_of_the_standing_and_not_of_the_decision(desk):
    views = views_of(desk)
    why = {
        each.name: each.why
        for each in lines_of(views, views.cohort.with_columns(name="customer"), Phrases("en"))
    }
    assert why["gone quiet"] == "Nothing since Mar 26"
    assert why["losing"] == "The rate meets the goal"
    assert why["on holiday"].endswith("a week over three weeks · last weighed Mar 24")


def test_a_mark_excuses_only_its_own_days(desk):
    desk.go_to(d(34))
    desk.mark("away", 33, key="gone quiet")
    assert by_customer(views_of(desk).cohort, "standing")["gone quiet"] == "dropping_out"
    assert by_customer(views_of(desk, as_of=d(31)).cohort, "standing")["on holiday"] == "on_track"


def test_a_selection_filters_by_brush_and_standing_and_sorts(desk):
    cohort = views_of(desk).cohort
    assert Selection(intake_pct=(130, 115)).of(cohort)["customer"].to_list() == ["overeating"]
    slow = Selection(standing="drifting", intake_pct=(85, 115), off_goal_pct=(0.2, 2))
    assert slow.of(cohort)["customer"].to_list() == ["stalled"]
    assert Selection().of(cohort)["customer"][0] == "flagged"
    assert (
        Selection(sort="intake_ratio_bp", descending=True).of(cohort)["customer"][0] == "overeating"
    )


def test_every_view_has_its_documented_columns_even_with_nobody_in_it(desk):
    views = views_of(desk)
    empty = Views([], views.practice, views.as_of)
    for name, records in COLUMNS_OF.items():
        assert views.named(name).columns == [f for each in records for f in each.__struct_fields__]
        assert empty.named(name).schema == views.named(name).schema


def test_what_duckdb_returns_is_checked(desk):
    views = views_of(desk)
    twice = Views([views.batch[0]] * 2, views.practice, views.as_of)
    vars(twice).update(customers=views.customers.head(1).vstack(views.customers.head(1)))
    vars(twice).update(candidates=views.candidates, snapshots=views.snapshots)
    with pytest.raises(ContractBroken, match="MeasureRow"):
        twice.named("cohort")


def test_the_damaged_and_those_without_consent_are_in_no_view_at_any_time(desk):
    before = desk.clock()
    withdraw_consent(desk.home, desk.home.customer("losing"), "health_data", OPERATOR)
    desk.damage("stalled")

    reading = read_views(desk.home, desk.home.customers(), known_at=before)
    assert [(each.code, each.params["keys"]) for each in reading.left_out] == [
        ("left_out_damaged", ("stalled",)),
        ("left_out_no_consent", ("losing",)),
    ]
    seen = {key for view in reading.views.all().values() for key in view["customer"]}
    assert len(seen) == 7
    assert not seen & {"losing", "stalled"}


def test_there_are_no_views_with_analytics_off(desk):
    features.disable(desk.home, "analytics", OPERATOR)
    with pytest.raises(Refusal, match="feature_disabled"):
        views_of(desk)


def cut_and_lived(desk):
    """Each stalled, was cut from 2,300 to 2,000 kcal on D+29, and lived the fortnight their way."""
    afterwards = {
        "worked": {"g_per_day": -55, "energy_kcal": 2_000},
        "no_effect": {"g_per_day": 10, "energy_kcal": 2_000},
        "not_followed": {"energy_kcal": 2_200},
        "too_little_data": {"g_per_day": -55, "energy_kcal": None},
        "ended early": {"g_per_day": -55, "energy_kcal": 2_000},
        "undone at once": {},
    }
    for chat_id, key in enumerate(afterwards, 1):
        desk.register(key, chat_id=chat_id)
        desk.log(1, 28, key=key)
    plans = {each.content.candidate.customer: each.id for each in desk.run()}
    for plan in plans.values():
        desk.activated(plan)
    desk.roll_back(plans["undone at once"])
    desk.go_to(d(36))
    own = Choices(energy_kcal=2_200)
    eased = revising.own_plan(desk.home, desk.home.customer("ended early"), own, "hunger", OPERATOR)
    deciding.approve(desk.home, eased.tracked.id, OPERATOR)
    delivering.hand_over(desk.home, eased.tracked.id, "kakao", OPERATOR)
    desk.go_to(d(43))
    for key, log in afterwards.items():
        desk.log(29, 43, key=key, **log)


def test_a_change_is_judged_after_fourteen_days(tmp_path):
    desk = desk_after(cut_and_lived, tmp_path)
    changes = views_of(desk).changes
    assert changes.select("customer", "after_kcal", "outcome").rows() == [
        ("ended early", 2_000, "too_little_data"),
        ("ended early", 2_200, None),
        ("no_effect", 2_000, "no_effect"),
        ("not_followed", 2_000, "not_followed"),
        ("too_little_data", 2_000, "too_little_data"),
        ("worked", 2_000, "worked"),
    ]
    worked = changes.row(-1, named=True)
    trend = views_of(desk).days.filter(customer="worked")["trend_weight_g"]
    assert worked["observed_rate_bp"] == round(10_000 * (trend[-1] - trend[-15]) / 2 / trend[-15])
    # 300 kcal a day is 0.27 kg a week, and glycogen adds 0.24 kg over the two: 0.5% of 78 kg.
    assert worked["predicted_rate_bp"] - worked["unchanged_rate_bp"] == pytest.approx(-50, abs=2)
    # A day sooner, only the one that has ended is past waiting for.
    assert (
        views_of(desk, as_of=d(42)).changes["outcome"].to_list() == ["too_little_data"] + [None] * 5
    )
    assert views_of(desk, as_of=d(28)).revisions.is_empty()


def test_revisions_and_deliveries_say_what_was_approved_and_sent(tmp_path):
    desk = Desk(tmp_path / "home")
    plan = desk.lost(desk.stalled())
    views = views_of(desk)
    columns = ("revision", "state", "approved_by", "activated_on", "energy_kcal", "message")
    assert views.revisions.select(columns).rows() == [
        (plan, "activated", OPERATOR, d(29), 2_000, desk.message(plan))
    ]
    assert views.deliveries.select("revision", "delivery", "channel", "cause").rows() == [
        (plan, "unknown", "telegram", "timeout")
    ]
