"""Each trial has a home and a sandbox of its own."""

import pytest

from bridge.sandbox import running
from tests.crash.trial import Trial


@pytest.fixture
def trial(tmp_path):
    with running() as server:
        yield Trial(tmp_path / "home", server)
