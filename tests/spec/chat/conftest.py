"""The chat begins with one registered customer, c001, who has said nothing yet."""

import pytest

from tests.support.chats import Chats
from tests.support.desk import desk_after, registered


@pytest.fixture
def desk(tmp_path):
    return desk_after(registered, tmp_path)


@pytest.fixture
def chats(desk):
    """The bridge must have nothing to complain of."""
    chats = Chats(desk)
    yield chats
    assert chats.log == []


@pytest.fixture
def kim(chats):
    """c001, in their own chat."""
    return chats.person()
