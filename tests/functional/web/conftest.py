"""Screens are drawn on a practice with a customer in each kind of situation."""

import pytest

from tests.support.desk import desk_after
from tests.support.screens import busy


@pytest.fixture
def desk(tmp_path):
    return desk_after(busy, tmp_path)


@pytest.fixture
def nothing_logged(caplog):
    """A screen turns an exception into an apology, and logs it."""
    yield
    assert [record.getMessage() for record in caplog.get_records("call")] == []
