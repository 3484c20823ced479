"""`coachbench analyze` on invented logs, and the charts that its report shares with the screens."""

import json
import os
import re
import stat
from datetime import date, timedelta
from html.parser import HTMLParser

import polars as pl
import pytest
from rich.cells import cell_len

from pipelines.importers.options import ReadOptions
from pipelines.importers.reader import read_logs
from tests.support.terminal import invoke
from workbench.charts.daily import GoalCorridor, expenditure_chart, intake_chart, weight_chart
from workbench.insight.analysis import analyses_of, trend_days_of_logs
from workbench.wording.phrases import Phrases

START = date(2024, 1, 1)
ENGLISH = Phrases("en")


def day(number):
    return START + timedelta(days=number)


def steady_loss(days=70, kcal=2_000):
    """From 80 kg, 50 g a day: a deficit of 0.05 * 7,700 = 385 kcal."""
    return {number: [f"{80 - 0.05 * number:.2f}", kcal] for number in range(days)}


@pytest.fixture
def write_log(tmp_path):
    def write(rows, name="log.csv", header="day,weight_kg,kcal"):
        lines = [",".join(map(str, [day(number), *cells])) for number, cells in rows.items()]
        path = tmp_path / name
        path.write_text("\n".join([header, *lines]), encoding="utf-8")
        return path

    return write


@pytest.fixture
def analyze(tmp_path):
    def run(*arguments, lang="en"):
        home = tmp_path / "home"
        result = invoke(home, "analyze", *arguments, language=lang)
        assert not home.exists()
        return result

    return run


def trend_days(path):
    return trend_days_of_logs(read_logs(path, ReadOptions(), today=date(2030, 1, 1)))


def layers(chart, kind):
    return [layer for layer in chart.to_dict()["layer"] if layer["mark"]["type"] == kind]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.source = path.read_text(encoding="utf-8")
        self.feed(self.source)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses += [value for name, value in attrs if name.endswith(("href", "src"))]

    def handle_data(self, data):
        self.text += data


def test_json_has_a_row_for_each_day_and_finds_the_expenditure(analyze, write_log):
    log = steady_loss()
    del log[5]

    rows = json.loads(analyze(write_log(log), "--json").stdout)

    assert [row["day"] for row in rows] == [str(day(number)) for number in range(70)]
    assert rows[5]["weight_g"] is None
    assert rows[-1]["expenditure_kcal"] == pytest.approx(2_000 + 385, abs=80)


def test_a_later_file_wins_a_tie(analyze, write_log):
    earlier = write_log({0: [80.0, 2_000], 1: [80.1, 2_100]}, "earlier.csv")
    later = write_log({1: [79.9, 1_900]}, "later.csv")

    rows = json.loads(analyze(earlier, later, "--json").stdout)

    values = [(row["weight_g"], row["energy_kcal"]) for row in rows]
    assert values == [(80_000, 2_000), (79_900, 1_900)]


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_the_summary_names_an_outlier_and_fits_80_columns(analyze, write_log, lang):
    log = steady_loss(days=200) | {30: [27.2, 2_000], 40: [78.0, 300]}

    output = analyze(write_log(log), lang=lang).stdout

    assert "27.2" in output
    assert max(map(cell_len, output.splitlines())) <= 80


def test_an_implausibly_low_expenditure_carries_a_caution(analyze, write_log):
    assert "missing" in analyze(write_log(steady_loss(kcal=900))).stdout
    assert "missing" not in analyze(write_log(steady_loss(kcal=2_000))).stdout


@pytest.mark.parametrize(("days", "unit"), [(30, "week"), (200, "month"), (800, "quarter")])
def test_the_periods_add_up_to_the_whole(write_log, days, unit):
    [analysis] = analyses_of(trend_days(write_log(steady_loss(days))))

    assert analysis.period_unit == unit
    assert sum(period.weigh_ins for period in analysis.periods) == days
    assert sum(period.change_g for period in analysis.periods) == analysis.summary.change_g


def test_the_report_is_private_and_refers_to_nothing_outside(analyze, write_log, tmp_path):
    report = tmp_path / "report.html"
    report.touch(mode=0o644)
    log = steady_loss(days=200) | {30: [71.5, 2_000], 31: ["heavy", 2_000]}

    result = analyze(write_log(log), "--report", report, "--json")

    page = Page(report)
    assert len(json.loads(result.stdout)) == 200
    assert "Jan 31, 2024: 71.5 kg" in page.text
    assert "The last 12 weeks" in page.text
    assert "Problems in the file" in page.text
    assert "svg" in page.tags
    assert not page.addresses
    assert not re.search(r"<script|@import|url\((?!#)", page.source)
    assert os.name != "posix" or stat.S_IMODE(report.stat().st_mode) == 0o600


def test_several_customers_without_intake_and_html_in_a_key(analyze, write_log, tmp_path):
    report = tmp_path / "report.html"
    key = "<img src=x onerror=alert(1)>"
    log = write_log({0: [key, 80], 1: [key, 80], 2: ["민준", 60]}, header="day,customer,weight_kg")

    result = analyze(log, "--report", report, lang="ko")

    page = Page(report)
    assert key in result.stdout
    assert key in page.text
    assert "img" not in page.tags
    assert page.addresses == ["#person-1", "#person-2"]
    assert "섭취 기록이 없어" in page.text
    assert "소비량 kcal" not in page.text


def test_intake_alone_says_why_there_is_no_trend(analyze, write_log, tmp_path):
    log = write_log({0: [2_000], 1: [2_100]}, header="day,kcal")

    result = analyze(log, "--report", tmp_path / "report.html")

    assert "both need weigh-ins" in result.stdout


@pytest.mark.parametrize(
    ("name", "refusal"),
    [
        ("log.csv", "one of the logs"),
        ("folder/../log.csv", "one of the logs"),
        ("absent/report.html", "cannot be written"),
        ("folder", "cannot be written"),
    ],
)
def test_a_bad_place_for_the_report_is_refused(analyze, write_log, tmp_path, name, refusal):
    log = write_log(steady_loss(days=3))
    before = log.read_bytes()
    (tmp_path / "folder").mkdir()

    result = analyze(log, "--report", tmp_path / name)

    assert (result.exit_code, result.stdout) == (1, "")
    assert refusal in result.stderr
    assert log.read_bytes() == before


def test_a_typo_shows_at_the_edge_without_flattening_the_chart(write_log):
    days = trend_days(write_log(steady_loss(days=28) | {10: [27.2, 2_000]}))

    [label] = layers(weight_chart(days, ENGLISH), "text")

    low, high = label["encoding"]["y"]["scale"]["domain"]
    [point] = label["data"]["values"]
    assert 77 < low < point["y"] < high < 82
    assert point["text"] == "27.2 ↓"


def test_neighbouring_outliers_share_a_label(write_log):
    days = trend_days(write_log(steady_loss(days=28) | {10: [27.2, 2_000], 11: [71.5, 2_000]}))

    [label] = layers(weight_chart(days, ENGLISH), "text")

    assert [point["text"] for point in label["data"]["values"]] == ["27.2 ↓, 71.5 ↓"]


def test_the_trend_breaks_across_a_long_gap(write_log):
    days = trend_days(write_log({0: [80, 2_000], 1: [80, 2_000], 40: [77, 2_000]}))

    [line] = layers(weight_chart(days, ENGLISH), "line")

    broken = [number for number, row in enumerate(line["data"]["values"]) if row["y"] is None]
    assert broken == list(range(1 + 15, 40))


def test_the_goal_fans_out_from_the_trend(write_log):
    days = trend_days(write_log(steady_loss(days=15)))
    goal = GoalCorridor(starts_on=day(7), low_bp=-100, high_bp=-50)

    corridor = layers(weight_chart(days, ENGLISH, goal=goal), "area")[0]["data"]["values"]

    start_kg = days["trend_weight_g"][7] / 1_000
    assert (corridor[0]["y"], corridor[0]["y2"]) == pytest.approx((start_kg, start_kg))
    assert (corridor[7]["y"], corridor[7]["y2"]) == pytest.approx(
        (start_kg * 0.99, start_kg * 0.995)
    )


@pytest.mark.parametrize(("rows", "lang"), [(0, "en"), (1, "ko"), (20, "en"), (130, "ko")])
def test_charts_are_valid_vega_lite(write_log, rows, lang):
    log = steady_loss(days=130) | {10: [27.2, 300], 12: [79.4, 9_000]}
    marks = {name: pl.col("day") == day(3) for name in ("period", "away", "ill")}
    days = trend_days(write_log(log)).with_columns(target_kcal=2_000, **marks).head(rows)
    say = Phrases(lang)

    weight = weight_chart(days, say, goal=GoalCorridor(START, -75, -50))

    for chart in (weight, intake_chart(days, say), expenditure_chart(days, say)):
        spec = chart.properties(width="container").to_dict(validate=True)
        assert spec["usermeta"]["embedOptions"]["ast"]
