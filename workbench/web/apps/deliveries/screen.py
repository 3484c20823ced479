"""The Deliveries page: every send with its status, the settling of unknown ones, and history."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Final

from pipelines.history.customer import Customer, read_customers
from pipelines.history.deliveries import Delivery
from pipelines.history.practice import read_practice
from pipelines.history.revisions import Tracked
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from pipelines.records.units import KST
from workbench.bridge_lock import bridge_is_running
from workbench.review.actions import settling
from workbench.review.actions.settling import Evidence, may_have_been_handed_over, recalled_evidence
from workbench.review.delivery import Status, status_of
from workbench.web.apps.deliveries.past import Past, read_past
from workbench.web.apps.revision_commands import carry_out, evidence_fields, outcome_notice
from workbench.web.page.fields import read_fields
from workbench.web.page.screen import Act, Command, Look, Notice, Screen
from workbench.wording.explaining import Explained
from workbench.wording.history import delivery_details

TABS: Final = ("deliveries", "history")
SETTLED_SHOWN: Final = 50
_POLLS_BETWEEN_FULL_READS: Final = 5


@dataclass(frozen=True)
class Line:
    name: str
    tracked: Tracked
    delivery: Delivery
    status: Status
    what: str
    how: str
    needs_settling: bool

    @property
    def is_under_way(self) -> bool:
        return self.status in ("waiting", "sending")

    @property
    def recalled(self) -> Evidence | None:
        """The receipt that the ledgers held for it before a restore, if they held one."""
        return recalled_evidence(self.delivery) if self.needs_settling else None


class _HistoryForm(Value):
    customer: str
    known_at: datetime | None = None


class DeliveriesScreen(Screen):
    app = "deliveries"

    def open(self, query: Mapping[str, str]) -> None:
        self.tab = "history" if "customer" in query else "deliveries"
        self.past: Past | None = None
        self.reissued: Tracked | None = None
        self.customer_id = query.get("customer", "")
        self._polls = 0
        self._read()
        self.visit.log("view_deliveries")
        if self.customer_id:
            self._look_back({"customer": self.customer_id})

    def looks(self) -> dict[str, Look]:
        return {"tab": self._change_tab, "history": lambda command: self._look_back(command.fields)}

    def acts(self) -> dict[str, Act]:
        settlements = ("reconcile", "was_handed_over", "reissue", "abandon")
        return dict.fromkeys(settlements, self._settle) | {"recall": self._settle_recalled}

    def refresh(self) -> bool:
        before, self._polls = self._gist(), self._polls + 1
        is_sending = any(line.is_under_way for line in self.lines)
        if is_sending or self._polls % _POLLS_BETWEEN_FULL_READS == 0:
            self._read()
        self.bridge_is_running = bridge_is_running(self.home)
        return self._gist() != before

    @property
    def address(self) -> str:
        is_looking_back = self.tab == "history" and self.past
        return f"/deliveries/?customer={self.customer_id}" if is_looking_back else "/deliveries/"

    def page_html(self) -> str:
        settled = [line for line in self.lines if not (line.needs_settling or line.is_under_way)]
        return self.draw(
            f"deliveries/{self.tab}.html",
            tabs=TABS,
            unknown=[line for line in self.lines if line.needs_settling],
            under_way=[line for line in self.lines if line.is_under_way],
            settled=settled[:SETTLED_SHOWN],
            recalled=[line for line in self.lines if line.recalled],
            evidence_fields=evidence_fields,
            may_have_been_handed_over=may_have_been_handed_over,
        )

    def _read(self) -> None:
        customers = [
            each for each in read_customers(self.visit.customers()) if isinstance(each, Customer)
        ]
        self.names = {
            each.ledgers.id: f"{each.authority.profile.name} ({each.key})" for each in customers
        }
        lines = [line for each in customers for line in self._lines_of(each)]
        self.lines = sorted(lines, key=lambda line: line.delivery.last.at, reverse=True)
        self.bridge_is_running = bridge_is_running(self.home)
        self.delivery_is_on = "delivery" in read_practice(self.home).features

    def _lines_of(self, customer: Customer) -> list[Line]:
        lines = []
        for tracked in customer.revisions:
            if tracked.delivery and (status := status_of(self.home, tracked.delivery)):
                what = Explained.of_revision(self.say, tracked.content).verdict
                how = " · ".join(delivery_details(self.say, tracked.delivery, status))
                is_open = status == "unknown" and not customer.revisions.is_given_up(tracked)
                name = customer.authority.profile.name
                lines.append(Line(name, tracked, tracked.delivery, status, what, how, is_open))
        return lines

    def _gist(self) -> list[object]:
        """All that a poll compares, to tell whether to draw again."""
        return [
            self.bridge_is_running,
            *((line.tracked.id, line.status, line.how, line.needs_settling) for line in self.lines),
        ]

    def _change_tab(self, command: Command) -> None:
        self.tab = command.id if command.id in TABS else self.tab

    def _look_back(self, fields: Mapping[str, str]) -> None:
        self.past = None
        self.consents.forget()
        if minute := fields.get("known_at"):
            fields = {**fields, "known_at": f"{minute[:16]}:59"}  # the browser asks for no seconds
        form = read_fields(fields, _HistoryForm)
        ledgers = self.visit.customer(form.customer)
        self.visit.log("view_history", ledgers)
        self.consents.watch([ledgers])
        known_at = form.known_at.replace(tzinfo=KST) if form.known_at else self.home.clock()
        self.customer_id, self.past = ledgers.id, read_past(self.say, self.home, ledgers, known_at)

    def _settle(self, command: Command, by: str) -> None:
        name = next((line.name for line in self.lines if line.tracked.id == command.id), "")
        try:
            outcome = carry_out(self, command, by)
        except Refusal as refusal:
            self._read()
            if any(line.needs_settling and line.tracked.id == command.id for line in self.lines):
                raise
            # Somebody else has settled it, so its form is gone and cannot show this.
            self.notice = Notice("problem", self.say.refusal_on_screen(refusal))
            return
        self._read()
        self.reissued = outcome.tracked if command.do == "reissue" else None
        self.notice = outcome_notice(self, command.do, outcome, name)

    def _settle_recalled(self, command: Command, by: str) -> None:
        """Those that the browser showed, oldest first, since each plan follows on the last."""
        self._read()
        shown, count = command.text("revisions").split(), 0
        try:
            for line in sorted(self.lines, key=lambda line: line.tracked.made.seq):
                if line.recalled and line.tracked.id in shown:
                    self.visit.log("reconcile", self.visit.customer(line.tracked.id))
                    settling.reconcile(self.home, line.tracked.id, line.recalled, by)
                    count += 1
        finally:
            self._read()
        self.done("settling.did_recall", count=count)
