"""Review begins with one customer, c001, with or without a proposed plan."""

import pytest

from tests.support.desk import desk_after, registered, stalled


@pytest.fixture
def desk(tmp_path):
    """c001 has stalled, and a cut is proposed."""
    return desk_after(stalled, tmp_path)


@pytest.fixture
def plan(desk):
    """The id of that cut."""
    return desk.latest()


@pytest.fixture
def blank(tmp_path):
    """c001 has logged nothing, and nothing is proposed."""
    return desk_after(registered, tmp_path)
