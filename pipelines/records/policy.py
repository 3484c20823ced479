"""The numbers that steer candidates. `pipelines.candidates.policy` holds their bounds."""

from pipelines.records.event import Value


class Policy(Value):
    protein_min_mg_per_kg: int
    protein_max_mg_per_kg: int
    fat_min_mg_per_kg: int
    step_kcal: int
    cooldown_days: int
    deficit_max_bp: int
    carb_spread_pct: int


class Overrides(Value):
    """One customer's departures from the practice's policy."""

    protein_min_mg_per_kg: int | None = None
    protein_max_mg_per_kg: int | None = None
    fat_min_mg_per_kg: int | None = None
    step_kcal: int | None = None
    cooldown_days: int | None = None
