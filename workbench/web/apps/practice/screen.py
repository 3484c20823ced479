"""The Practice page, which only an operator sees."""

from collections.abc import Mapping
from typing import Final

from pipelines.candidates.policy import SHIPPED, policy_findings
from pipelines.history.customer import Customer, read_customers
from pipelines.history.practice import Practice, read_practice
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from pipelines.records.policy import Policy
from pipelines.records.practice import FEATURES, Feature, Role
from workbench.bridge_lock import bridge_is_running
from workbench.practice import features, staff
from workbench.practice.access_log import latest_accesses
from workbench.practice.policy import PolicyForm, approve_policy, policy_form
from workbench.review_topic import topic
from workbench.roster.form import TelegramId
from workbench.roster.standing import set_coach
from workbench.web.apps.practice.care import CarePanel
from workbench.web.apps.practice.catalog import CatalogPanel
from workbench.web.apps.practice.models import ModelsPanel
from workbench.web.apps.practice.principles import PrinciplesPanel
from workbench.web.apps.practice.recovery import RecoveryPanel
from workbench.web.apps.practice.setup import setup_steps
from workbench.web.page.fields import flattened
from workbench.web.page.screen import Act, Command, Look, Screen
from workbench.wording.policy import policy_differences, policy_lines

TABS: Final = (
    "setup",
    "policy",
    "catalog",
    "principles",
    "features",
    "models",
    "staff",
    "care",
    "log",
)
LOG_LINES: Final = 200


class _FeatureForm(Value):
    feature: Feature


class _ChatForm(Value):
    chat_id: TelegramId


class _StaffForm(Value):
    role: Role
    name: str = ""
    telegram_id: TelegramId | None = None
    password: str = ""


class PracticeScreen(Screen):
    app = "practice"

    def open(self, query: Mapping[str, str]) -> None:
        self.practice = Practice()
        self.customers: list[Customer] = []
        self.proposed: Policy | None = None
        self.catalog = CatalogPanel(self)
        self.principles = PrinciplesPanel(self)
        self.care = CarePanel(self)
        self.models = ModelsPanel(self)
        self.recovery = RecoveryPanel(self)
        self.bridge_is_running = False
        self.tab = query.get("tab", "")
        if not self.can_act:
            return
        self._read()
        if self.tab not in TABS:
            is_set_up = all(step.is_done for step in setup_steps(self.practice, self.customers))
            self.tab = "policy" if is_set_up else "setup"

    def looks(self) -> dict[str, Look]:
        return {
            "tab": self._change_tab,
            "preview": self._preview,
            **self.catalog.looks(),
            **self.recovery.looks(),
        }

    def acts(self) -> dict[str, Act]:
        return dict.fromkeys(self._changes(), self._change)

    def refresh(self) -> bool:
        was_running, self.bridge_is_running = self.bridge_is_running, bridge_is_running(self.home)
        return self.models.take_results() or was_running != self.bridge_is_running

    @property
    def address(self) -> str:
        return f"/practice/?tab={self.tab}"

    def page_html(self) -> str:
        if not self.can_act:
            return self.draw("practice/operators_only.html")
        return self.draw(
            f"practice/{self.tab}.html", tabs=TABS, practice=self.practice, **self._tab_context()
        )

    def _tab_context(self) -> dict[str, object]:
        say, practice = self.say, self.practice
        match self.tab:
            case "setup":
                return {
                    "steps": setup_steps(practice, self.customers),
                    "shipped": policy_lines(say, SHIPPED),
                }
            case "policy":
                return self._policy_context()
            case "catalog":
                return self.catalog.context(practice)
            case "care":
                return self.recovery.context()
            case "principles":
                return self.principles.context(practice)
            case "features":
                return {"features": FEATURES}
            case "models":
                return self.models.context()
            case "log":
                names = {each.ledgers.id: each.authority.profile.name for each in self.customers}
                return {"accesses": latest_accesses(self.home, LOG_LINES), "names": names}
            case _:
                return {
                    "staff_names": {each.id: each.name for each in practice.staff.values()},
                    "topic_lines": topic.standing_lines(self.home, say),
                }

    def _policy_context(self) -> dict[str, object]:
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

    def _read(self) -> None:
        self.practice = read_practice(self.home)
        self.customers = [
            each for each in read_customers(self.home.customers()) if isinstance(each, Customer)
        ]
        self.bridge_is_running = bridge_is_running(self.home)
        if self.tab == "care":
            self.care.read()
            self.recovery.read()

    def _change_tab(self, command: Command) -> None:
        self.visit.operator()
        self.tab, self.proposed = command.id if command.id in TABS else self.tab, None
        self.clear_form("policy", self.practice.policy_digest or "")
        self.principles.forget(self.practice)
        self._read()

    def _preview(self, command: Command) -> None:
        preview = self.principles.preview if command.form == "principles" else self._preview_policy
        preview(command)

    def _preview_policy(self, command: Command) -> None:
        self.proposed = command.read(PolicyForm).policy()
        if findings := policy_findings(self.proposed):
            raise Refusal("policy_unusable").because(findings)

    def _change(self, command: Command, by: str) -> None:
        self.visit.log(command.do)
        try:
            self._changes()[command.do](command, by)
        finally:
            self._read()

    def _changes(self) -> dict[str, Act]:
        return {
            "approve_policy": self._approve_policy,
            "approve_catalog": self.catalog.approve,
            "approve_principles": self.principles.approve,
            "start_planning": self._start_planning,
            "enable": self._enable,
            "disable": self._disable,
            "test_message": self._send_test_message,
            "set_review_topic": self._set_review_topic,
            "clear_review_topic": self._clear_review_topic,
            "add_staff": self._add_staff,
            "change_staff": self._change_staff,
            "remove_staff": self._remove_staff,
            "assign_coaches": self._assign_coaches,
            "verify": self.care.check,
            "back_up": self.care.back_up,
            "check_model": self.models.check,
            **self.recovery.acts(),
        }

    def _approve_policy(self, command: Command, by: str) -> None:
        """The command names the version that its author was changing."""
        policy = command.read(PolicyForm).policy()
        changed = approve_policy(self.home, policy, by, replaces=command.id)
        self.proposed = None
        self.done("cli.policy_approved", changed=changed)

    def _start_planning(self, _: Command, by: str) -> None:
        features.enable(self.home, "candidates", by)
        features.enable(self.home, "activation", by)
        self.done("cli.feature_on", feature=("candidates", "activation"))

    def _enable(self, command: Command, by: str) -> None:
        feature = command.read(_FeatureForm).feature
        self.done(
            "cli.feature_on", changed=features.enable(self.home, feature, by), feature=feature
        )

    def _disable(self, command: Command, by: str) -> None:
        gone = features.disable(self.home, command.read(_FeatureForm).feature, by)
        self.done("cli.features_off", changed=bool(gone), features=gone)

    def _send_test_message(self, command: Command, by: str) -> None:
        chat_id = command.read(_ChatForm).chat_id
        self.visit.site.bridge.send_test_message(chat_id, by, self.say.language)
        self.done("practice.tested", chat=chat_id)

    def _set_review_topic(self, command: Command, by: str) -> None:
        changed = topic.set_review_topic(self.home, command.read(topic.TopicForm), by)
        topic.greet(self.home)
        self.done("review_topic.set" if changed else "review_topic.tried_again")

    def _clear_review_topic(self, _: Command, by: str) -> None:
        self.done("review_topic.cleared", changed=topic.clear_review_topic(self.home, by))
        self.clear_form("set_review_topic")

    def _add_staff(self, command: Command, by: str) -> None:
        form = command.read(_StaffForm)
        # The password exactly as it was typed: reading a form trims its fields.
        added = staff.add_staff(
            self.home,
            form.name,
            form.role,
            command.text("password"),
            by,
            telegram_id=form.telegram_id,
        )
        self.done("done_to.staff_added", name=added.name)

    def _change_staff(self, command: Command, by: str) -> None:
        form = command.read(_StaffForm)
        password = command.text("password") or None
        changed = staff.change_staff(
            self.home,
            command.id,
            by,
            role=form.role,
            telegram_id=form.telegram_id,
            password=password,
        )
        self.done("done_to.staff_changed", changed=changed, name=form.name)
        self.staff = read_practice(self.home).staff.get(self.staff.id, self.staff)

    def _remove_staff(self, command: Command, by: str) -> None:
        staff.remove_staff(self.home, command.id, by)
        self.done("done_to.staff_removed", name=command.text("name"))

    def _assign_coaches(self, command: Command, by: str) -> None:
        """Only what differs from what the page showed, so another operator's changes stand."""
        count = 0
        for customer in self.customers:
            ledgers, chosen = customer.ledgers, command.fields.get(customer.ledgers.id)
            coach_id = customer.authority.coach_id
            shown = coach_id if coach_id in self.practice.staff else None
            if chosen is not None and (chosen or None) != shown:
                self.visit.log("assign_coaches", ledgers)
                count += set_coach(self.home, ledgers, chosen or None, by)
        self.done("practice.assigned", changed=bool(count), count=count)
