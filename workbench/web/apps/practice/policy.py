"""The Policy tab: the numbers as a form, what would change, and the earlier versions."""

from pipelines.candidates.policy import SHIPPED, policy_findings
from pipelines.records.findings import Refusal
from pipelines.records.policy import Policy
from workbench.practice.policy import PolicyForm, approve_policy, policy_form
from workbench.web.apps.practice.tab import Tab
from workbench.web.page.fields import flattened
from workbench.web.page.screen import Act, Command
from workbench.wording.policy import policy_differences


class PolicyTab(Tab):
    proposed: Policy | None = None  # as it is being typed

    def acts(self) -> dict[str, Act]:
        return {"approve_policy": self._approve}

    def context(self) -> dict[str, object]:
        in_force, versions, before = self.practice.policy, [], None
        for row in self.practice.policies:
            versions.append((row.envelope, policy_differences(self.say, before, row.event.policy)))
            before = row.event.policy
        starting = in_force or SHIPPED
        return {
            "fields": flattened(policy_form(starting)),
            "differences": policy_differences(self.say, in_force, self.proposed or starting),
            "versions": versions[::-1],
        }

    def preview(self, command: Command) -> None:
        self.proposed = command.read(PolicyForm).policy()
        if findings := policy_findings(self.proposed):
            raise Refusal("policy_unusable").because(findings)

    def forget(self) -> None:
        self.proposed = None
        self.screen.clear_form("policy", self.practice.policy_digest or "")

    def _approve(self, command: Command, by: str) -> None:
        """The command names the version that its author was changing."""
        policy = command.read(PolicyForm).policy()
        changed = approve_policy(self.home, policy, by, replaces=command.id)
        self.proposed = None
        self.screen.done("cli.policy_approved", changed=changed)
