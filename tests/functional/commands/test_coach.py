"""A coach's ways to the data: commands, the API, the notebook and downloads all say the same."""

import html
import json
import re
import runpy
from base64 import b64decode
from datetime import UTC, date, datetime
from functools import partial
from io import BytesIO

import altair as alt
import httpx
import marimo as mo
import polars as pl
import pytest
from fontTools.ttLib import TTFont

from pipelines.cohort.views import VIEW_NAMES
from pipelines.history.practice import read_practice
from tests.support.builders import OPERATOR, PASSWORD
from tests.support.clinic import MARKUP, Clinic, serving
from tests.support.processes import started
from tests.support.terminal import coachbench
from workbench import api
from workbench.bridge_process import BridgeProcess
from workbench.practice.access_log import latest_accesses
from workbench.practice.staff import find_staff
from workbench.review.run import proposals
from workbench.roster.standing import set_coach
from workbench.roster.withdrawal import withdraw_consent
from workbench.shipped import notebooks_folder
from workbench.web.apps.cohort.sql_box import EXAMPLES
from workbench.web.apps.trends.screen import TrendsScreen
from workbench.web.site import Site
from workbench.web.visit import Visit

FORMULA = '=HYPERLINK("x")'


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    """Sora coaches `hers`, whose week is reported, and `odd`. `secret` is somebody else's."""
    clinic = Clinic(tmp_path_factory.mktemp("clinic") / "home")
    clinic.hire("Mina")
    sora = clinic.hire("Sora", "coach")
    hers = clinic.admit("hers", name="Hana", language="en", g_per_day=-37)
    for ledgers in (
        hers,
        clinic.admit("odd", name=FORMULA),
        clinic.register("empty", name=MARKUP, chat_id=9),
    ):
        set_coach(clinic.home, ledgers, sora.id, OPERATOR)
    clinic.handed_over(clinic.cut("secret", name="Secret"))
    proposals.run(clinic.home, OPERATOR, with_reports=True)
    return clinic


@pytest.fixture(scope="module")
def bench(clinic):
    return api.open_home(clinic.home.path, language="en")


@pytest.fixture
def command(clinic):
    return partial(coachbench, clinic.home.path)


def words_of(page):
    return " ".join(html.unescape(re.sub("(?s)<style.*?</style>|<[^>]*>", " ", page)).split())


def test_a_number_is_the_same_in_the_app_the_api_sql_the_reports_and_the_messages(
    clinic, bench, command, tmp_path
):
    [snapshot] = bench.snapshots("hers").to_dicts()
    query = "SELECT * EXCLUDE (customer, as_of) FROM snapshots WHERE customer = 'hers'"
    [by_sql] = json.loads(command("sql", query, "--json").stdout)
    [candidate] = json.loads(command("candidates", "--customer", "hers", "--json").stdout)
    assert by_sql == candidate["snapshot"] == {name: snapshot[name] for name in by_sql}
    days = json.loads(command("days", "hers", "--json").stdout)
    assert days == json.loads(command("sql", "FROM days WHERE customer = 'hers'", "--json").stdout)
    assert days == json.loads(bench.days("hers").write_json())
    path = json.loads(command("project", "hers", "--json").stdout)
    assert path == json.loads(bench.projection("hers").write_json())

    site = Site(clinic.home, BridgeProcess(clinic.home, "en", {}))
    visit = Visit(site, site.log_in(find_staff(read_practice(clinic.home), "Sora")), "en", "")
    screen = TrendsScreen(visit, {"customer": clinic.home.customer("hers").id})
    command("report", "--customer", "hers", "--out", tmp_path / "progress.html")
    command("report", "--out", tmp_path / "week.html")
    app_page, progress, week = (
        words_of(each)
        for each in (
            screen.page_html(),
            (tmp_path / "progress.html").read_text(encoding="utf-8"),
            (tmp_path / "week.html").read_text(encoding="utf-8"),
        )
    )
    trend, rate = f"{snapshot['trend_weight_g'] / 1000:.1f}", f"−{-snapshot['rate_bp'] / 100:g}"
    for page in (app_page, progress):
        assert f"Trend weight {trend} kg" in page
        assert f"Weekly rate {rate}%" in page
        assert f"{snapshot['expenditure_kcal']:,} ± {snapshot['expenditure_sd_kcal']} kcal" in page
        assert f"{path[28]['low_g'] / 1000:.1f}–{path[28]['high_g'] / 1000:.1f} kg" in page
    assert re.search(rf"Hana D\+29 [^\d]*(?:\d+ kcal [^\d]*)?{trend} \S+ {rate} ", week)

    plan, report = (
        clinic.case("hers").customer.revisions.open(k).content for k in ("plan", "report")
    )
    mean = f"{snapshot['current_mean_g'] / 1000:.1f} kg"
    assert f"averaged {mean}" in plan.message
    assert f"Average weight: {mean}" in report.message
    assert report.chart.trend_g[-1] == snapshot["trend_weight_g"]
    assert f"{bench.candidates('hers')['energy_kcal'].item():,} kcal" in plan.message


def test_the_api_gives_frames_and_ordinary_altair_charts(bench):
    assert api.__all__ == ["CoachbenchError", "Workbench", "open_home"]
    for name in VIEW_NAMES:
        assert getattr(bench, name)().equals(bench.sql(f"FROM {name}")) or name in (
            "revisions",
            "deliveries",
        )
    assert bench.sql("FROM revisions")["revision"].equals(bench.revisions()["revision"])
    lower = bench.projection("hers", energy_kcal=2_000)["projected_g"]
    assert (lower < bench.projection("hers")["projected_g"])[1:].all()
    for key in ("hers", "empty"):
        for chart in (
            bench.weight_chart(key),
            bench.intake_chart(key),
            bench.expenditure_chart(key),
        ):
            assert chart.properties(title="Mine").to_dict(validate=True)["title"] == "Mine"
    assert isinstance(bench.cohort_chart(), alt.LayerChart)


def test_the_apis_charts_are_shown_by_marimo_alone_and_stacked(bench):
    stacked = bench.weight_chart("hers", weeks=1) & bench.intake_chart("hers", weeks=1)
    for chart in (stacked, bench.cohort_chart()):
        assert "vega" in mo.as_html(chart).text


def test_the_api_takes_a_day_in_any_usual_form_and_explains_a_slip(clinic):
    for as_of in ("2026-03-30", datetime(2026, 3, 29, 16, tzinfo=UTC)):
        assert api.open_home(clinic.home.path, as_of=as_of).as_of == date(2026, 3, 30)
    for slip in ({"as_of": "yesterday"}, {"known_at": 3}, {"language": "fr"}):
        with pytest.raises(api.CoachbenchError):
            api.open_home(clinic.home.path, **slip)


def test_odd_headers_and_small_numbers_survive(command, tmp_path):
    command("sql", """SELECT 1 AS "=a", 2 AS "'=a" """, "--out", tmp_path / "odd.csv")
    assert (tmp_path / "odd.csv").read_text(encoding="utf-8-sig") == "'=a,'=a\n1,2\n"
    assert "0.00004" in command("sql", "SELECT 0.00004").stdout


@pytest.mark.parametrize(
    ("ask", "code"),
    [
        (lambda bench: bench.days("nobody"), "customer_not_in_views"),
        (lambda bench: bench.projection("empty"), "no_projection"),
        (lambda bench: bench.projection("hers", energy_kcal=10**20), "what_if_out_of_range"),
        (lambda bench: bench.sql("DELETE FROM days"), "query_not_a_select"),
    ],
)
def test_the_api_refuses_in_a_sentence(bench, ask, code):
    with pytest.raises(api.CoachbenchError, match=r"\w+ \w+ \w+.*\.") as raised:
        ask(bench)
    assert raised.value.code == code


def test_every_example_of_the_sql_box_has_an_answer(bench):
    assert all(bench.sql(query).width > 1 for query in EXAMPLES.values())


def test_the_starter_notebook_answers_its_three_questions(clinic, monkeypatch):
    monkeypatch.setenv("COACHBENCH_HOME", str(clinic.home.path))
    _, defined = runpy.run_path(notebooks_folder() / "starter.py")["app"].run()
    assert defined["customer"].value == "hers"
    assert defined["by_weekday"]["days_logged"].sum() == 3 * 29


def test_notebook_copies_the_starter_once_and_serves_it_behind_a_token(clinic, tmp_path):
    mine = tmp_path / "mine.py"
    private = {f"XDG_{each}_HOME": str(tmp_path) for each in ("CONFIG", "STATE", "CACHE")}
    with started(
        "coachbench", clinic.home.path, "notebook", mine, "--no-browser", **private
    ) as run:
        link = next(found[0] for line in run.stdout if (found := re.search(r"http://\S+", line)))
        with httpx.Client(trust_env=False, transport=httpx.HTTPTransport(retries=8)) as client:
            assert client.get(link.partition("?")[0]).is_redirect
            assert "mine.py" in client.get(link, follow_redirects=True).text
    saved = [each for each in tmp_path.glob("marimo/**/*") if each.is_file()]
    assert {each.stat().st_mode & 0o077 for each in saved} == {0}
    assert mine.read_bytes() == (notebooks_folder() / "starter.py").read_bytes()


def test_tables_are_exported_with_text_as_text(command, tmp_path):
    command("report", "--out", tmp_path / "all.xlsx")
    sheets = pl.read_excel(tmp_path / "all.xlsx", sheet_id=0)
    assert list(sheets) == list(VIEW_NAMES)
    assert FORMULA in sheets["cohort"]["name"]
    command("report", "--out", tmp_path / "cohort.CSV")
    assert f"'{FORMULA}" in pl.read_csv(tmp_path / "cohort.CSV")["name"]
    command("report", "--customer", "hers", "--out", tmp_path / "days.parquet")
    assert pl.read_parquet(tmp_path / "days.parquet").shape == (29, 15)


def test_a_report_fetches_nothing_and_shows_only_an_approved_plan(command, tmp_path):
    pages = {}
    for key, kind in [("empty", "progress"), ("odd", "plan"), ("secret", "plan")]:
        command("report", "--customer", key, "--kind", kind, "--out", tmp_path / "page.html")
        pages[key] = (tmp_path / "page.html").read_text(encoding="utf-8")
        assert not re.search(r"<script|<img|<link|src=\"|url\((?!#|data:)", pages[key])
    embedded = TTFont(BytesIO(b64decode(re.search(r"base64,([^)]*)", pages["empty"])[1])))
    assert set(map(chr, embedded.getBestCmap())) == set("굵게")  # the Hangul of its name
    assert MARKUP in words_of(pages["empty"])
    assert "Energy, kcal 2,300" in words_of(pages["odd"])  # its cut is only proposed
    assert "Energy, kcal 2,000" in words_of(pages["secret"])


def test_what_if_lists_the_decisions_that_would_change_and_writes_nothing(
    clinic, command, tmp_path
):
    before = clinic.ledger_bytes()
    (tmp_path / "gentle.toml").write_text("step_kcal = 100")
    changes = json.loads(command("what-if", tmp_path / "gentle.toml", "--json").stdout)
    energies = {
        each["after"]["customer"]: [
            each[when]["targets"]["energy_kcal"] for when in ("before", "after")
        ]
        for each in changes
    }
    assert energies["odd"] == [2_000, 2_200]
    assert "secret" not in energies  # in a cooldown under either policy
    (tmp_path / "flat.toml").write_text("carb_spread_pct = 10")  # nobody here has a schedule
    assert json.loads(command("what-if", tmp_path / "flat.toml", "--json").stdout) == []
    assert "at least 1,500" in command("project", "odd", "--energy", 1_400).stderr
    assert clinic.ledger_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "status", "says"),
    [
        (["sql", "SELECT weight FROM days"], 1, "The views are: cohort, customers, days"),
        (["report", "--out", "week.pdf"], 1, "Use .xlsx, .csv or .parquet"),
        (["report", "--out", "t.csv", "--table", "day"], 1, "no view named day"),
        (["report", "--out", "p.html", "--kind", "plan"], 2, "It needs --customer"),
        (["project", "empty"], 1, "seven weigh-ins"),
        (["notebook", "notes.txt"], 1, "ends in .py"),
    ],
)
def test_a_slip_names_its_remedy_and_leaves_no_file(
    command, arguments, status, says, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    assert says in command(*arguments, status=status).stderr
    assert list(tmp_path.iterdir()) == []


def test_a_coach_downloads_only_their_own_customers(clinic, command, tmp_path):
    secret = clinic.case("secret").customer
    report = clinic.handed_over(secret.revisions.open("report").id)
    with (
        serving(clinic.home.path) as link,
        httpx.Client(base_url=link, trust_env=False, timeout=60) as client,
    ):
        assert client.get("/download/table/days.csv").status_code == 303
        client.post("/login", data={"name": "Sora", "password": PASSWORD})

        workbook = pl.read_excel(
            BytesIO(client.get("/download/table/all.xlsx").content),
            sheet_id=0,
            raise_if_empty=False,
        )
        assert {key for sheet in workbook.values() for key in sheet["customer"]} == {
            "hers",
            "odd",
            "empty",
        }
        answer = client.get("/download/query.csv", params={"sql": "SELECT name FROM customers"})
        week = client.get("/download/report/week.html")
        for response in (answer, week):
            assert ("Hana" in response.text, "Secret" in response.text) == (True, False)
            assert response.headers["content-disposition"].startswith("attachment;")

        for path in (
            "report/progress.html",
            "report/plan.html",
            "table/days.parquet",
            "table/all.xlsx",
        ):
            assert client.get(f"/download/{path}?customer={secret.ledgers.id}").status_code == 404
        assert client.get(f"/download/chart/{report}.png").status_code == 404
        hers = clinic.home.customer("hers").id
        for path in ("backup.age", "tombstones.json", f"export/{hers}.zip"):
            assert client.get(f"/download/{path}").status_code == 403

        own = clinic.case("hers").customer.revisions.open("report").id
        assert client.get(f"/download/chart/{own}.png").status_code == 404  # not handed over yet
        assert client.get(f"/download/chart/{clinic.handed_over(own)}.png").content[1:4] == b"PNG"
        [access] = latest_accesses(clinic.home, 1)
        assert (access.who, access.action) == ("Sora", "download")

        withdraw_consent(clinic.home, clinic.home.customer("hers"), "health_data", OPERATOR)
        assert client.get(f"/download/chart/{own}.png").status_code == 400
    assert "not consented" in command("show", own, "--chart", tmp_path / "c.png", status=1).stderr
