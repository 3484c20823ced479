"""The Customers page: the list, and which customer and tab are open."""

from collections.abc import Mapping
from datetime import date, timedelta

from pipelines.candidates.baseline import ACTIVITIES, Suggestion
from pipelines.candidates.policy import SHIPPED
from pipelines.history.practice import read_practice
from pipelines.ledger.home import Ledgers
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from pipelines.records.units import EARLIEST_DAY, nfc
from workbench.care.erasure import erase
from workbench.case import read_case
from workbench.chat.invites import Invitation
from workbench.roster import enrolment
from workbench.web.apps.customers import past_log, sections
from workbench.web.apps.customers.changes import CHANGES, ChangeRequest
from workbench.web.apps.customers.chat import ChatTab
from workbench.web.apps.customers.days import PAGE_DAYS
from workbench.web.apps.customers.importing.panel import ImportPanel
from workbench.web.apps.customers.suggestion import suggestion_for
from workbench.web.apps.customers.tabs import TABS, Tabs
from workbench.web.apps.listing import listed, read_list
from workbench.web.page.screen import Act, Command, Look, Screen
from workbench.wording import customers as words
from workbench.wording.days import DAY_COLUMNS


class _PickedDay(Value):
    day: date


class CustomersScreen(Screen):
    app = "customers"
    previews_check = False

    def open(self, query: Mapping[str, str]) -> None:
        self.tab = query["tab"] if query.get("tab") in TABS else "overview"
        self.is_registering = self.can_act and "new" in query
        self.selected: Ledgers | None = None
        self.shown: Tabs | None = None
        self.importing: ImportPanel | None = None
        self.damage: str | None = None
        self.suggestion: Suggestion | None = None
        self.logged_kcal: int | None = None  # the expenditure in a newcomer's past log
        self.invitation: Invitation | None = None
        self.day = self.last_day = self.home.today()
        self.roster = read_list(self.visit)
        self.visit.log("view_customers")
        wanted = query.get("customer") or next((each.ledgers.id for each in self.roster), None)
        if self.can_act and "import" in query:
            self._start_importing("")
        elif wanted and not self.is_registering:
            self._show(self.visit.customer(wanted))

    def looks(self) -> dict[str, Look]:
        return {
            "show": self._show_another,
            "tab": self._change_tab,
            "new": self._start_registering,
            "pick_day": self._pick_day,
            "page": self._turn_page,
            "preview": self._suggest,
            "past_log_uploaded": self._read_past_log,
            "import": lambda command: self._start_importing(command.id),
            **(self.importing.looks() if self.importing else {}),
        }

    def acts(self) -> dict[str, Act]:
        return {
            "register": self._register,
            "erase": self._erase,
            **dict.fromkeys(CHANGES, self._change),
            **(self.importing.acts() if self.importing else {}),
        }

    def refresh(self) -> bool:
        return self.importing is not None and self.importing.refresh()

    @property
    def address(self) -> str:
        if self.importing:
            return "/customers/?import=1"
        if self.selected:
            return f"/customers/?customer={self.selected.id}&tab={self.tab}"
        return "/customers/?new=1" if self.is_registering else "/customers/"

    def list_html(self) -> str:
        return self.draw("customers/list.html")

    def detail_html(self) -> str:
        if self.importing:
            return self.importing.html({each.ledgers.key: each.name for each in self.roster})
        if self.is_registering:
            keys = {each.ledgers.key for each in self.roster}
            form = self.form("register", sections.registration_fields(self.home.today(), keys))
            return self.draw(
                "customers/register.html",
                form=form,
                activities=ACTIVITIES,
                most_files=past_log.MOST_FILES,
            )
        if self.shown is None:
            return self.draw("customers/empty.html")
        return self.draw(
            f"customers/{self.tab}.html",
            shown=self.shown,
            case=self.shown.case,
            customer=self.shown.case.customer,
            id=self.shown.case.customer.ledgers.id,
            chat=ChatTab(self.home, self.say, self.shown.case),
            tabs=TABS,
            columns=DAY_COLUMNS,
            activities=ACTIVITIES,
            words=words,
        )

    def _close(self) -> None:
        """Whatever is open beside the list: a customer, a registration or an import."""
        if self.importing:
            self.importing.discard()
        self.importing, self.is_registering = None, False
        self.selected = self.shown = self.damage = self.suggestion = self.invitation = None
        self.consents.forget()

    def _show(self, ledgers: Ledgers) -> None:
        self._close()
        self.selected = ledgers
        self.visit.log(f"view_{self.tab}", ledgers)
        self.consents.watch([ledgers])
        try:
            self.shown = Tabs(self.say, read_case(self.home, ledgers))
        except LedgerDamaged as damage:
            self.damage = self.say.refusal_on_screen(damage)
            return
        others = [each for each in self.roster if each.ledgers != ledgers]
        afresh = listed(self.visit, self.shown.case.customer)
        self.roster = sorted([*others, afresh], key=lambda each: each.ledgers.key)
        if self.tab == "program":
            self.suggestion = self.shown.suggestion(self.shown.renewal_fields)

    def _show_another(self, command: Command) -> None:
        self.day = self.last_day = self.home.today()
        self.clear_form("day", command.id)  # it may hold another day than today
        self._show(self.visit.customer(command.id))

    def _change_tab(self, command: Command) -> None:
        if command.id in TABS and self.selected:
            self.tab = command.id
            self._show(self.selected)

    def _start_registering(self, _: Command) -> None:
        self.visit.operator()
        self._close()
        self.is_registering, self.logged_kcal = True, None

    def _start_importing(self, customer_id: str) -> None:
        self.visit.operator()
        key = self.visit.customer(customer_id).key if customer_id else ""
        self._close()
        self.importing = ImportPanel(self, key, after_change=self._read_list)

    def _read_list(self) -> None:
        self.roster = read_list(self.visit)

    def _pick_day(self, command: Command) -> None:
        self.day = command.read(_PickedDay).day
        for name in ("day", "pick_day"):
            self.clear_form(name, self.selected.id if self.selected else "")

    def _turn_page(self, command: Command) -> None:
        step = timedelta(days=-PAGE_DAYS if command.id == "earlier" else PAGE_DAYS)
        self.last_day = max(EARLIEST_DAY, min(self.last_day + step, self.home.today()))

    def _suggest(self, command: Command) -> None:
        if self.shown:
            self.suggestion = self.shown.suggestion(command.fields)
        else:
            self._suggest_for_a_newcomer(command.fields)

    def _suggest_for_a_newcomer(self, fields: Mapping[str, str]) -> None:
        policy = read_practice(self.home).policy or SHIPPED
        self.suggestion = suggestion_for(fields, policy, self.home.today(), self.logged_kcal)

    def _read_past_log(self, command: Command) -> None:
        uploads, self.logged_kcal = self.uploads(command), None
        try:
            self.logged_kcal = past_log.expenditure_in(self.home, uploads)
        finally:
            self._suggest_for_a_newcomer(self.typed_in("register"))
        self.done("past_log.used")

    def _register(self, command: Command, by: str) -> None:
        form = sections.customer_form(command.fields)
        [enrolled] = enrolment.register(self.home, [form], by)
        self.visit.log("register", enrolled.ledgers)
        self.tab = "overview"
        self._show(enrolled.ledgers)
        phrase = "registered" if form.consent.health_data else "registered_without_consent"
        self.done(f"done_to.{phrase}", changed=enrolled.is_new, name=form.name)

    def _erase(self, command: Command, by: str) -> None:
        ledgers = self.visit.customer(command.id)
        if nfc(command.text("key_again").strip()) != ledgers.key:
            raise Refusal("key_differs", field="key_again", key=ledgers.key)
        erase(self.home, self.changing(command), by)
        self.visit.site.backups = {}  # one that waits for its download still holds them
        self._close()
        self._read_list()
        self.done("data_tab.erased")

    def _change(self, command: Command, by: str) -> None:
        ledgers = self.changing(command)
        result = CHANGES[command.do](ChangeRequest(self.home, ledgers, command, by, self.say))
        self._show(ledgers)
        self.invitation = result.invitation
        self.done(f"done_to.{result.phrase}", changed=result.changed, **result.params)
