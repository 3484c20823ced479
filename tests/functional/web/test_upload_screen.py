"""The page that takes files, without a browser, and the route that receives them."""

import asyncio
import io
import json
import threading

import httpx
import pytest
from starlette.routing import Route, Router

from pipelines.records.findings import Refusal
from pipelines.records.units import LANGUAGES
from tests.support.builders import d
from tests.support.desk import desk_after
from tests.support.import_files import as_bytes, sample, workbook, zipped
from tests.support.imports import REGISTRY
from tests.support.processes import eventually
from tests.support.screens import Page
from workbench.web.apps.customers.importing import reading
from workbench.web.apps.customers.screen import CustomersScreen
from workbench.web.server.guard import Guard
from workbench.web.uploads import (
    KEPT_FOR,
    MAX_UPLOAD_BYTES,
    MOST_WAITING,
    UPLOAD_PATH,
    Upload,
    receive_upload,
)

LOG = "day,kg\n2026-03-02,78.0\n"


def staffed(desk):
    desk.hire("Mina")
    desk.hire("Sora", "coach")
    desk.register()
    desk.register("c002", chat_id=1002)


@pytest.fixture
def desk(tmp_path, caplog):
    yield desk_after(staffed, tmp_path)
    assert [
        each.getMessage() for each in caplog.get_records("call") if each.levelname == "ERROR"
    ] == []


def waiting(page, file):
    return page.visit.site.uploads.put(
        Upload("log", file, page.visit.token, page.visit.home.clock())
    )


def uploaded(desk, content, command="logs_uploaded", language="en"):
    page = Page(desk, CustomersScreen, language=language).send("import", desk.ledgers.id)
    return settled(page.send(command, uploads=waiting(page, io.BytesIO(as_bytes(content)))))


def settled(page):
    logs = page.screen.importing.logs
    eventually(lambda: logs is None or (page.send("poll") and logs.preview))
    return page


def records(desk, key="c001"):
    return len(desk.case(key).customer.diary.records)


@pytest.mark.parametrize(
    ("content", "answer"),
    [
        ("day,kg\n02/03/2026,78", {"date_order": "dmy"}),
        ("day,weight\n2026-03-02,172", {"weight_unit": "lb"}),
        ("day,kcal\n2026-03-02,400\n2026-03-02,500", {"intake_rows": "sum"}),
        ("when,what\n2026-03-02,78", {"column.0": "day", "column.1": "weight_g"}),
        (
            workbook(a=[["day", "kg"], ["2026-03-02", 78]], b=[["day", "kg"], ["2026-03-02", 60]]),
            {"sheet": "a"},
        ),
        (sample("zepp*").replace(b"176.0", b"160.0", 6), {"heights:list": "176"}),
    ],
    ids=["order", "unit", "meals", "columns", "sheet", "family"],
)
def test_each_question_is_asked_without_an_option_and_has_its_field(desk, content, answer):
    page = uploaded(desk, content)
    assert "above" in page.text
    assert "--" not in page.text
    assert all(f'name="{name}"' in page.html for name in answer)
    settled(page.send("preview", form="import_logs", customer="c001", **answer))
    page.submit("import_logs")
    assert records(desk) == 1


def test_only_what_was_previewed_is_imported(desk):
    page = settled(uploaded(desk, LOG).submit("import_logs", customer="c002"))
    assert "Check the new preview" in page.text
    assert (records(desk), records(desk, "c002")) == (0, 0)
    page.submit("import_logs")
    assert (records(desk), records(desk, "c002")) == (0, 1)


def test_a_slow_file_shows_its_progress_and_then_its_preview(desk, monkeypatch):
    go_on = threading.Event()

    class Slow(io.BytesIO):
        def read(self, size):
            go_on.wait(30)
            return super().read(size)

    monkeypatch.setattr(reading, "_PATIENCE_S", 0)
    page = Page(desk, CustomersScreen).send("import", desk.ledgers.id)
    page.send("logs_uploaded", uploads=waiting(page, Slow(LOG.encode())))
    assert "Reading" in page.text
    go_on.set()
    assert "Import 1 row" in settled(page).text


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_zip_with_a_registry_becomes_a_roster_to_complete(desk, language):
    content = zipped({"profile/customers/registry.json": json.dumps(REGISTRY)})
    page = uploaded(desk, content, "roster_uploaded", language)
    assert page.is_well_drawn()
    assert 'download="roster.xlsx"' in page.html


def test_a_coach_has_no_such_page(desk):
    page = Page(desk, CustomersScreen, "Sora", **{"import": "1"}).send("import")
    assert (page.screen.importing, page.screen.notice.tone) == (None, "problem")


def test_a_file_is_for_its_senders_login_and_only_so_many_wait(desk):
    page = Page(desk, CustomersScreen)
    uploads = page.visit.site.uploads
    identities = [waiting(page, io.BytesIO()) for _ in range(MOST_WAITING)]
    with pytest.raises(Refusal, match="upload_gone"):
        uploads.take(identities[0], "another login")
    with pytest.raises(Refusal, match="upload_too_many"):
        uploads.require_room(desk.home.clock())
    uploads.require_room(desk.home.clock() + KEPT_FOR)


def test_the_route_takes_a_file_from_an_operator_alone_and_names_none_on_the_disk(desk):
    routes = Router([Route(UPLOAD_PATH, receive_upload, methods=["POST"])])

    def post(name, **headers):
        visit = Page(desk, CustomersScreen, name or "Mina").visit
        cookies = {"coachbench_1": visit.token} if name else {}
        client = httpx.AsyncClient(
            transport=httpx.ASGITransport(Guard(routes, visit.site, None)), cookies=cookies
        )
        sent = client.post("http://localhost:1/uploads?name=a.csv", content=LOG, headers=headers)
        return asyncio.run(sent).status_code

    assert [post(name) for name in ("Mina", "Sora", None)] == [200, 403, 401]
    assert post("Mina", **{"content-length": str(MAX_UPLOAD_BYTES + 1)}) == 413
    assert not any(
        b"78.0" in each.read_bytes() for each in desk.home.path.glob("*") if each.is_file()
    )


def test_a_newcomers_baseline_comes_from_their_log_if_that_is_long_and_recent(desk):
    def offer(first, last):
        rows = "".join(f"{d(number)},78,2900\n" for number in range(first, last + 1))
        file = io.BytesIO(f"day,kg,kcal\n{rows}".encode())
        page.send("past_log_uploaded", uploads=waiting(page, file))
        return page.screen.suggestion.expenditure_kcal

    page, before = Page(desk, CustomersScreen, new="1"), desk.ledger_bytes()
    numbers = {"birth_year:number": "1993", "height_cm:number": "176", "weight_kg:number": "78"}
    page.send("preview", form="register", sex="male", activity="light", **numbers)
    by_formula = page.screen.suggestion.expenditure_kcal

    assert offer(-20, 28) == pytest.approx(2900, abs=100)
    assert (offer(26, 28), "too few days" in page.text) == (by_formula, True)
    assert (offer(-60, -10), "ended over 28 days ago" in page.text) == (by_formula, True)
    assert desk.ledger_bytes() == before
