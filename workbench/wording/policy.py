"""A policy in people's units."""

from typing import Final

from msgspec import structs

from pipelines.records.policy import Policy
from workbench.wording.lines import Difference, Line, differences
from workbench.wording.phrases import Phrases

_SETTINGS: Final = ("protein", "fat", "step", "cooldown", "deficit", "spread")


def policy_lines(say: Phrases, policy: Policy) -> list[Line]:
    values = structs.asdict(policy)
    return [
        Line(say(f"policy.{name}"), say(f"policy.{name}_value", **values)) for name in _SETTINGS
    ]


def policy_differences(say: Phrases, before: Policy | None, after: Policy) -> list[Difference]:
    """Each setting that differs, as it was and as it would be. Without a `before`, all do."""
    earlier = dict(policy_lines(say, before)) if before else {}
    return differences(earlier, dict(policy_lines(say, after)))
