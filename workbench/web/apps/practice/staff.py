"""The Staff tab: the accounts, the review topic, and who coaches whom."""

from pipelines.history.practice import read_practice
from pipelines.records.event import Value
from pipelines.records.practice import Role
from workbench.practice import staff
from workbench.review_topic import topic
from workbench.roster.form import TelegramId
from workbench.roster.standing import set_coach
from workbench.web.apps.practice.tab import Tab
from workbench.web.page.screen import Act, Command


class _StaffForm(Value):
    role: Role
    name: str = ""
    telegram_id: TelegramId | None = None
    password: str = ""


class StaffTab(Tab):
    def acts(self) -> dict[str, Act]:
        return {
            "add_staff": self._add_staff,
            "change_staff": self._change_staff,
            "remove_staff": self._remove_staff,
            "assign_coaches": self._assign_coaches,
            "set_review_topic": self._set_review_topic,
            "clear_review_topic": self._clear_review_topic,
        }

    def context(self) -> dict[str, object]:
        return {
            "staff_names": {each.id: each.name for each in self.practice.staff.values()},
            "topic_lines": topic.standing_lines(self.home, self.say),
        }

    def _add_staff(self, command: Command, by: str) -> None:
        form = command.read(_StaffForm)
        password = command.text("password")  # exactly as it was typed: reading a form trims it
        added = staff.add_staff(
            self.home, form.name, form.role, password, by, telegram_id=form.telegram_id
        )
        self.screen.done("done_to.staff_added", name=added.name)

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
        self.screen.done("done_to.staff_changed", changed=changed, name=form.name)
        own = self.screen.staff  # they may just have changed their own role
        self.screen.staff = read_practice(self.home).staff.get(own.id, own)

    def _remove_staff(self, command: Command, by: str) -> None:
        staff.remove_staff(self.home, command.id, by)
        self.screen.done("done_to.staff_removed", name=command.text("name"))

    def _assign_coaches(self, command: Command, by: str) -> None:
        """Only what differs from what the page showed, so another operator's changes stand."""
        count = 0
        for customer in self.customers:
            ledgers, chosen = customer.ledgers, command.fields.get(customer.ledgers.id)
            coach_id = customer.authority.coach_id
            shown = coach_id if coach_id in self.practice.staff else None
            if chosen is not None and (chosen or None) != shown:
                self.screen.visit.log("assign_coaches", ledgers)
                count += set_coach(self.home, ledgers, chosen or None, by)
        self.screen.done("practice.assigned", changed=bool(count), count=count)

    def _set_review_topic(self, command: Command, by: str) -> None:
        changed = topic.open_review_topic(self.home, command.read(topic.TopicForm), by)
        self.screen.done("review_topic.set" if changed else "review_topic.tried_again")

    def _clear_review_topic(self, _: Command, by: str) -> None:
        self.screen.done("review_topic.cleared", changed=topic.clear_review_topic(self.home, by))
        self.screen.clear_form("set_review_topic")
