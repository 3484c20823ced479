"""Files dropped on the Customers page: a roster, then a log, its preview, and undoing it."""

import pytest
from playwright.sync_api import expect

from pipelines.history.customer import read_customer
from pipelines.importers.files.grids import read_grids
from tests.support.clinic import MARKUP
from tests.support.paths import SAMPLES

ROSTER = SAMPLES / "roster.csv"


@pytest.fixture(scope="module")
def bot():
    return {}


def choose(tab, label, name, content):
    with tab.answered():
        tab.root.get_by_label(label).set_input_files(
            {"name": name, "mimeType": "text/csv", "buffer": content}
        )


def test_from_a_roster_to_a_log_and_back(window, site, clinic):
    with window.logged_in(f"{site}/customers/?import=1", "Mina") as tab:
        with tab.page.expect_download() as download:
            tab.root.get_by_role("link", name="Download the roster's template").click()
        assert read_grids(download.value.path())[0].top()[0][1][:2] == ["Key", "Name"]

        choose(tab, "Choose a roster", "roster.csv", ROSTER.read_bytes())
        tab.shows("고객 002", "1,800 → 1,700")
        tab.press("Register 2 customers")
        expect(tab.side.root).to_contain_text("고객 003")

        # Past the size of any other request, with a header that must stay text.
        log = (
            f"date,{MARKUP.replace(',', ' ').replace(chr(34), '')}\n2026-10-05,61.4\n"
            + (" " * 999 + "\n") * 1_100
        )
        choose(tab, "Choose files", "민지.csv", log.encode())
        tab.shows("No column seems to hold a weight")
        tab.fill({"column.1": "weight", "customer": "고객 002 (c002)"})
        tab.shows("weights in kg")
        with tab.on_a_phone():
            assert tab.sticking_out() == []
        tab.press("Import 1 row")
        tab.says("Imported 1 row")
        assert len(read_customer(clinic.home.customer("c002")).diary.records) == 1

        tab.root.locator(".past-imports summary").click()
        tab.press("Void 1 row")
        tab.shows("민지.csv", "Undone")
        assert read_customer(clinic.home.customer("c002")).diary.records == []
