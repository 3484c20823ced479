"""A policy in people's units."""

from msgspec import structs

from pipelines.records.policy import Policy
from workbench.wording.phrases import Phrases

SETTINGS = ("protein", "fat", "step", "cooldown", "deficit", "spread")


def policy_lines(say: Phrases, policy: Policy) -> list[tuple[str, str]]:
    values = structs.asdict(policy)
    return [(say(f"policy.{name}"), say(f"policy.{name}_value", **values)) for name in SETTINGS]


def policy_differences(
    say: Phrases, before: Policy | None, after: Policy
) -> list[tuple[str, str, str]]:
    """Each setting that differs, as it was and as it would be. Without a `before`, all do."""
    earlier = dict(policy_lines(say, before)) if before else {}
    return [
        (label, earlier.get(label, ""), value)
        for label, value in policy_lines(say, after)
        if value != earlier.get(label)
    ]
