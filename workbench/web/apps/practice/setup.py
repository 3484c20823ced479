"""The Set-up tab: the steps to the first message, each judged done from the ledgers."""

from dataclasses import dataclass

from pipelines.candidates.policy import SHIPPED
from pipelines.history.customer import Customer
from pipelines.history.practice import Practice
from workbench.practice import features
from workbench.web.apps.practice.tab import Tab
from workbench.web.page.screen import Act, Command
from workbench.wording.policy import policy_lines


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


class SetupTab(Tab):
    def acts(self) -> dict[str, Act]:
        return {"start_planning": self._start_planning}

    def context(self) -> dict[str, object]:
        steps = setup_steps(self.practice, self.customers)
        return {"steps": steps, "shipped": policy_lines(self.say, SHIPPED)}

    def _start_planning(self, _: Command, by: str) -> None:
        features.enable(self.home, "candidates", by)
        features.enable(self.home, "activation", by)
        self.screen.done("cli.feature_on", feature=("candidates", "activation"))
