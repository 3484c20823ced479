"""The selector's ledger and telemetry, as they were first written. Never change those files."""

from tests.frozen.homes import desk_at
from tests.support.builders import d
from tests.support.model_server import CANONICAL, WARM
from workbench.models.selector.choosing import Selector, Slotted
from workbench.models.selector.telemetry import daily_outcomes


def test_old_choices_replay_and_old_readings_count(tmp_path):
    desk = desk_at("selector-1", tmp_path)
    desk.go_to(d(29), hour=13)
    home = desk.home
    assert daily_outcomes(home) == {"selected": 1, "shadow_selected": 1, "provider_error": 1}

    (ledgers,) = home.customers()
    message, events = Slotted(CANONICAL, slice(0, 99)), ("warm", "shadowed", "failed", "unfinished")
    lines = [Selector.of(home).worded(message, ledgers, each) for each in events]
    assert lines == [WARM, CANONICAL, CANONICAL, CANONICAL]
    assert daily_outcomes(home)["claim_incomplete_canonical"] == 1
