"""The shipped policy, and how far a practice or a customer's overrides may depart from it."""

import pytest
from msgspec import structs

from pipelines.candidates.policy import GOAL_BP, SHIPPED, overridden, policy_findings
from pipelines.records.policy import Overrides


def test_the_shipped_policy_and_the_bounds_of_a_goal():
    assert structs.asdict(SHIPPED) == {
        "protein_min_mg_per_kg": 1_600,
        "protein_max_mg_per_kg": 2_700,
        "fat_min_mg_per_kg": 600,
        "step_kcal": 300,
        "cooldown_days": 14,
        "deficit_max_bp": 3_000,
        "carb_spread_pct": 20,
    }
    assert GOAL_BP == (-100, 50)


def test_a_range_of_protein_may_be_a_single_value():
    assert (
        policy_findings(Overrides(protein_min_mg_per_kg=2_000, protein_max_mg_per_kg=2_000)) == []
    )


def test_a_protein_edge_that_crosses_the_practices_other_takes_it_along():
    high = overridden(SHIPPED, Overrides(protein_min_mg_per_kg=3_000))
    low = overridden(SHIPPED, Overrides(protein_max_mg_per_kg=1_400))
    assert (high.protein_max_mg_per_kg, low.protein_min_mg_per_kg) == (3_000, 1_400)


@pytest.mark.parametrize(
    ("setting", "edge", "past"),
    [
        ("protein_min_mg_per_kg", 1_200, 1_199),
        ("protein_max_mg_per_kg", 3_300, 3_301),
        ("fat_min_mg_per_kg", 500, 499),
        ("step_kcal", 500, 550),
        ("cooldown_days", 7, 6),
        ("deficit_max_bp", 4_000, 4_001),
        ("carb_spread_pct", 40, 41),
        ("carb_spread_pct", 0, -1),
        ("deficit_max_bp", 0, -1),
        ("fat_min_mg_per_kg", 2_000, 2_001),
        ("step_kcal", 50, 0),
        ("cooldown_days", 84, 85),
    ],
)
def test_no_policy_loosens_an_absolute_bound(setting, edge, past):
    assert policy_findings(structs.replace(SHIPPED, **{setting: edge})) == []
    [finding] = policy_findings(structs.replace(SHIPPED, **{setting: past}))
    assert (finding.code, finding.params["setting"]) == ("policy_out_of_bounds", setting)
