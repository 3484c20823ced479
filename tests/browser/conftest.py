"""Each file has one browser, and its tests share a server and pages: a page is slow to load."""

import pytest
from playwright.sync_api import expect

from bridge.sandbox import running
from tests.browser.pages import PATIENCE_MS, Window
from tests.support import chromium
from tests.support.builders import TOKEN
from tests.support.clinic import Clinic, serving

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def window():
    with chromium.launched() as browser:
        yield Window(browser)


@pytest.fixture(autouse=True)
def _nothing_went_wrong(window):
    """In every test: no script error, no policy violation and no request to another origin."""
    yield
    assert window.take_mishaps() == []


@pytest.fixture(scope="module")
def telegram():
    with running() as served:
        yield served


@pytest.fixture(scope="module")
def bot(telegram):
    """The environment in which a server's bridge talks to the sandbox."""
    return {"COACHBENCH_TELEGRAM_TOKEN": TOKEN, "COACHBENCH_TELEGRAM_API": telegram.url}


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    return Clinic(tmp_path_factory.mktemp("clinic") / "home")


@pytest.fixture(scope="module")
def site(clinic, bot):
    """The address of the clinic's server, where Mina is an operator."""
    clinic.hire("Mina")
    with serving(clinic.home.path, **bot) as link:
        yield link.rstrip("/")
