import os

import pytest
from hypothesis import HealthCheck, settings

from tests.builders import Bench
from tests.model_server import ModelServer

_UNHURRIED = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=25, derandomize=True, **_UNHURRIED)
settings.register_profile("long", max_examples=1_000, **_UNHURRIED)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path / "home")


@pytest.fixture
def model_server(monkeypatch):
    with ModelServer() as server:
        server.stand_in_for_vendors(monkeypatch)
        yield server
