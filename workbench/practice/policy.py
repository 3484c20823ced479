"""Policy as people write it, in g/kg and %, and its approval."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, structs

from pipelines.candidates.policy import SHIPPED, policy_findings
from pipelines.ledger.home import Home
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from pipelines.records.policy import Overrides, Policy
from pipelines.records.practice import PolicyApproved
from pipelines.records.units import scaled
from workbench.inputs import read_toml, typed
from workbench.practice.ledger import locked_practice, require_latest

Amount = Annotated[float, Meta(ge=-1e6, le=1e6)]  # finite; the real bounds have their own words


class OverridesForm(Value):
    protein_g_per_kg: tuple[Amount, Amount] | None = None
    fat_g_per_kg: Amount | None = None
    step_kcal: int | None = None
    cooldown_days: int | None = None

    def overrides(self) -> Overrides:
        lowest, highest = self.protein_g_per_kg or (None, None)
        return Overrides(
            protein_min_mg_per_kg=_milligrams(lowest),
            protein_max_mg_per_kg=_milligrams(highest),
            fat_min_mg_per_kg=_milligrams(self.fat_g_per_kg),
            step_kcal=self.step_kcal,
            cooldown_days=self.cooldown_days,
        )


class PolicyForm(OverridesForm):
    """Whatever is left out is the shipped policy's."""

    deficit_pct: Amount | None = None
    carb_spread_pct: int | None = None

    def policy(self) -> Policy:
        stated = structs.asdict(self.overrides())
        stated["deficit_max_bp"] = (
            None if self.deficit_pct is None else scaled(self.deficit_pct, 100)
        )
        stated["carb_spread_pct"] = self.carb_spread_pct
        return structs.replace(
            SHIPPED, **{name: value for name, value in stated.items() if value is not None}
        )


def overrides_form(values: Policy | Overrides) -> OverridesForm:
    lowest, highest = values.protein_min_mg_per_kg, values.protein_max_mg_per_kg
    return OverridesForm(
        protein_g_per_kg=(lowest / 1_000, highest / 1_000) if lowest and highest else None,
        fat_g_per_kg=values.fat_min_mg_per_kg and values.fat_min_mg_per_kg / 1_000,
        step_kcal=values.step_kcal,
        cooldown_days=values.cooldown_days,
    )


def policy_form(policy: Policy) -> PolicyForm:
    shared = structs.asdict(overrides_form(policy))
    return PolicyForm(
        deficit_pct=policy.deficit_max_bp / 100, carb_spread_pct=policy.carb_spread_pct, **shared
    )


def read_policy(path: Path) -> Policy:
    return typed(read_toml(path), PolicyForm, Refusal("policy_unusable")).policy()


def approve_policy(home: Home, policy: Policy, by: str, *, replaces: str | None = None) -> bool:
    """Returns whether it differs from the policy in force.

    `replaces` is the digest of the version that its author started from, or "" for none.
    """
    if findings := policy_findings(policy):
        raise Refusal("policy_unusable").because(findings)
    with locked_practice(home, by) as (practice, record):
        if policy == practice.policy:
            return False
        require_latest(replaces, practice.policy_digest or "")
        record(PolicyApproved(policy=policy))
    return True


def _milligrams(grams: float | None) -> int | None:
    return None if grams is None else scaled(grams, 1_000)
