"""What every test shares: Hypothesis's profiles, the savings of time, and a few fixtures."""

import os

import pytest
from hypothesis import HealthCheck, Phase, settings

from tests.support import savings
from tests.support.builders import Bench
from tests.support.model_server import ModelServer
from workbench.practice import staff

_UNHURRIED = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=25, derandomize=True, **_UNHURRIED)
settings.register_profile("long", max_examples=1_000, **_UNHURRIED)
settings.register_profile("unshrunk", settings.get_profile("quick"), phases=[Phase.generate])
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
savings.keep_files_in_memory()


def pytest_collection_finish():
    savings.collect_less_garbage()


@pytest.fixture(scope="session", autouse=True)
def _cheap_passwords():
    with pytest.MonkeyPatch.context() as patches:
        patches.setattr(staff, "_HASHER", savings.cheapest_hasher())
        yield


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path / "home")


@pytest.fixture
def shared_candidates(monkeypatch):
    """For tests that are not about the pipeline: equal customers are computed only once."""
    savings.compute_each_candidate_once(monkeypatch)


@pytest.fixture
def model_server(monkeypatch):
    with ModelServer() as server:
        server.stand_in_for_vendors(monkeypatch)
        yield server
