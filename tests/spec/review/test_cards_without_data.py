"""What a card says of a customer who has only just begun, or who has stopped weighing in."""

import pytest

from tests.support.builders import d
from workbench.review.card.offers import offers_for
from workbench.web.apps import progress_charts
from workbench.wording.explaining import Explained
from workbench.wording.phrases import Phrases

EN = Phrases("en")


def told(bench):
    return Explained.of_candidate(EN, bench.candidate())


def first_button(bench):
    [plan] = bench.run()
    return offers_for(bench.case(), plan, None, blocks=[]).in_view[0]


def test_the_first_day_asks_for_the_starting_plan_and_not_for_records(bench):
    bench.go_to(d(1))
    bench.register()
    assert told(bench).headline.endswith("The programme starts today.")
    assert len(told(bench).reasons) == 1
    assert first_button(bench) == "own_plan"


def test_a_full_first_week_is_not_asked_to_weigh_in_more(bench):
    bench.go_to(d(8))
    bench.register()
    bench.log(1, 8)
    assert told(bench).brief == "Weigh-ins are building up"
    assert first_button(bench) == "own_plan"  # since they have still not had one


def test_a_week_without_a_weigh_in_shows_no_trend_and_reaches_no_goal(bench):
    bench.register(program={"goal_weight_kg": 76})
    bench.log(1, 18, g_per_day=-90)
    card = told(bench)
    assert bench.candidate().snapshot.trend_weight_g < 76_000  # the estimate has run on
    assert (card.decision, "goal_reached" in card.reason_codes) == ("observe", False)
    assert (card.fact("rate")[1], card.confidence) == ("–", None)
    assert not {EN("fact.trend"), EN("fact.expenditure")} & dict(card.facts).keys()


@pytest.mark.parametrize(("last", "is_rough"), [(24, True), (25, False)])
def test_a_trend_on_under_four_weigh_ins_is_called_rough(bench, last, is_rough):
    bench.register()
    bench.log(1, last)
    assert ("rough" in told(bench).fact("rate")[0]) == is_rough


def test_the_cards_trend_line_stops_at_the_last_weigh_in(bench, monkeypatch):
    monkeypatch.setattr(progress_charts, "chart_html", lambda chart: [chart.to_dict()])
    bench.register()
    bench.log(1, 22)
    weight, _ = progress_charts.progress_charts(EN, bench.case(), 6)
    [line] = [layer for layer in weight["layer"] if layer["mark"]["type"] == "line"]
    assert sum(point["y"] is not None for point in line["data"]["values"]) == 22


def test_an_ended_programme_asks_for_no_more_records(bench):
    bench.register()
    bench.go_to(d(85))
    assert len(told(bench).reasons) == 1
