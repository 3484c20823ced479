"""The absolute bounds, the shipped policy, and what a policy or an override may be.

`docs/method.md` gives the sources. None of this is medical advice.
"""

from typing import Final

from msgspec import structs

from pipelines.records.authority import Sex
from pipelines.records.findings import Finding, finding
from pipelines.records.policy import Overrides, Policy

# No policy, override or operator can pass these.
ENERGY_MIN_KCAL: Final[dict[Sex, int]] = {"female": 1_200, "male": 1_500}
ENERGY_MAX_KCAL: Final = 6_000
DEFICIT_MAX_BP: Final = 4_000
PROTEIN_MG_PER_KG: Final = (1_200, 3_300)
FAT_MIN_MG_PER_KG: Final = 500
FAT_MIN_PCT_OF_ENERGY: Final = 15
CARBS_MIN_G: Final = 50
CHANGE_MAX_KCAL: Final = 500
CHANGE_UNIT_KCAL: Final = 50  # a computed change is a multiple of it
DAYS_BETWEEN_CUTS: Final = 7
GOAL_BP: Final = (-100, 50)  # of body weight, in a week
PER_KG_BMI_CAP: Final = 30  # weight beyond it adds nothing to an amount per kg

SHIPPED: Final = Policy(
    protein_min_mg_per_kg=1_600,
    protein_max_mg_per_kg=2_700,
    fat_min_mg_per_kg=600,
    step_kcal=300,
    cooldown_days=14,
    deficit_max_bp=3_000,
    carb_spread_pct=20,
)

# The lowest and highest value of each setting.
ALLOWED: Final = {
    "protein_min_mg_per_kg": PROTEIN_MG_PER_KG,
    "protein_max_mg_per_kg": PROTEIN_MG_PER_KG,
    "fat_min_mg_per_kg": (FAT_MIN_MG_PER_KG, 2_000),
    "step_kcal": (CHANGE_UNIT_KCAL, CHANGE_MAX_KCAL),
    "cooldown_days": (DAYS_BETWEEN_CUTS, 84),
    "deficit_max_bp": (0, DEFICIT_MAX_BP),
    "carb_spread_pct": (0, 40),
}


def overridden(policy: Policy, overrides: Overrides) -> Policy:
    """One customer's policy. Where their protein edge crosses the practice's other, theirs wins."""
    chosen = {name: value for name, value in structs.asdict(overrides).items() if value is not None}
    if overrides.protein_min_mg_per_kg:
        highest = max(policy.protein_max_mg_per_kg, overrides.protein_min_mg_per_kg)
        chosen.setdefault("protein_max_mg_per_kg", highest)
    if overrides.protein_max_mg_per_kg:
        lowest = min(policy.protein_min_mg_per_kg, overrides.protein_max_mg_per_kg)
        chosen.setdefault("protein_min_mg_per_kg", lowest)
    return structs.replace(policy, **chosen) if chosen else policy


def policy_findings(values: Policy | Overrides) -> list[Finding]:
    """All that is wrong with these settings. One that an override leaves out is not judged."""
    findings = []
    for name, value in structs.asdict(values).items():
        low, high = ALLOWED[name]
        if value is not None and not low <= value <= high:
            findings.append(finding("policy_out_of_bounds", setting=name, low=low, high=high))
    lowest, highest = values.protein_min_mg_per_kg, values.protein_max_mg_per_kg
    if lowest and highest and lowest > highest:
        findings.append(finding("policy_protein_reversed"))
    if values.step_kcal and values.step_kcal % CHANGE_UNIT_KCAL:
        findings.append(finding("policy_step_uneven", unit=CHANGE_UNIT_KCAL))
    return findings
