"""The steps from an empty home to the first message, each judged done from the ledgers."""

from dataclasses import dataclass

from pipelines.history.customer import Customer
from pipelines.history.practice import Practice


@dataclass(frozen=True)
class SetupStep:
    name: str
    is_done: bool


def setup_steps(practice: Practice, customers: list[Customer]) -> list[SetupStep]:
    revisions = (tracked for customer in customers for tracked in customer.revisions)
    return [
        SetupStep("policy", practice.policy is not None),
        SetupStep("planning", "activation" in practice.features),
        SetupStep("sending", bool({"delivery", "hand_over"} & practice.features)),
        SetupStep("customer", bool(customers)),
        SetupStep("first_plan", any(tracked.delivery for tracked in revisions)),
    ]
