"""A fault of ours leaves the page open, and puts no health value on it or in the log."""

import pytest

from tests.support.screens import Page
from workbench.web import cells
from workbench.web.apps.review.screen import ReviewScreen

WEIGHT = "72.4"


def fails(*_):
    raise ValueError(WEIGHT)


@pytest.fixture
def page(desk):
    return Page(desk, ReviewScreen)


def test_a_fault_in_a_command_is_apologised_for_and_logged_by_its_type(page, caplog, monkeypatch):
    monkeypatch.setattr(page.screen, "refresh", fails)
    assert "Something went wrong on our side" in page.send("poll").text
    assert "ValueError on review" in caplog.text
    assert WEIGHT not in caplog.text


def test_a_fault_in_drawing_is_apologised_for_and_logged_by_its_type(page, caplog):
    drawn = cells.shown(page.screen, fails).text
    assert "Something went wrong on our side" in drawn
    assert "ValueError on review" in caplog.text
    assert WEIGHT not in caplog.text + drawn
