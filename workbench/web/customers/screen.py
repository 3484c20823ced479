"""The Customers page: the list, and one customer's overview, days and terms."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Final

from markupsafe import Markup

from pipelines.candidates.baseline import ACTIVITIES, Suggestion
from pipelines.candidates.policy import SHIPPED, overridden
from pipelines.history.customer import Customer, Damaged, read_customers
from pipelines.history.practice import read_practice
from pipelines.ledger.home import Ledgers
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.event import Value
from pipelines.records.units import EARLIEST_DAY
from workbench.case import Case, read_case
from workbench.diary import entries, flags
from workbench.roster import enrolment, standing
from workbench.web.customers import day_commands, sections
from workbench.web.customers.suggestion import suggestion_for
from workbench.web.forms import refusal_on_screen
from workbench.web.progress_charts import progress_charts
from workbench.web.screen import Act, Command, Look, Screen
from workbench.wording import customers as words
from workbench.wording.days import DAY_COLUMNS
from workbench.wording.explaining import Explained

TABS: Final = ("overview", "days", "terms", "program")
CHART_WEEKS: Final = 13


@dataclass(frozen=True)
class Listed:
    ledgers: Ledgers
    name: str
    day: str
    needs_attention: bool


class _PickedDay(Value):
    day: date


class CustomersScreen(Screen):
    app = "customers"

    def open(self, query: Mapping[str, str]) -> None:
        self.tab = query.get("tab", "") if query.get("tab") in TABS else "overview"
        self.is_registering = self.can_act and "new" in query
        self.case: Case | None = None
        self.selected: Ledgers | None = None
        self.damage: str | None = None
        self.suggestion: Suggestion | None = None
        self._charts: Markup | None = None
        self.day = self.last_day = self.home.today()
        self.roster = [self._listed(each) for each in read_customers(self.visit.customers())]
        self.visit.log("view_customers")
        if not self.is_registering and (self.roster or "customer" in query):
            self._show(self.visit.customer(query.get("customer") or self.roster[0].ledgers.id))

    def looks(self) -> dict[str, Look]:
        return {
            "show": self._show_another,
            "tab": self._change_tab,
            "new": self._start_registering,
            "pick_day": self._pick_day,
            "page": self._turn_page,
            "preview": lambda command: self._suggest(command.fields),
        }

    def acts(self) -> dict[str, Act]:
        changes = (
            *sections.SECTIONS,
            "day",
            "mark",
            "unmark",
            "pause",
            "resume",
            "extend",
            "flag",
            "clear_flags",
            "clear_medically",
            "resolve",
        )
        return {"register": self._register, **dict.fromkeys(changes, self._change)}

    @property
    def address(self) -> str:
        if self.is_registering:
            return "/customers/?new=1"
        return (
            f"/customers/?customer={self.selected.id}&tab={self.tab}"
            if self.selected
            else "/customers/"
        )

    def list_html(self) -> str:
        return self.draw("customers/list.html")

    def detail_html(self) -> str:
        today = self.home.today()
        if self.is_registering:
            initial = sections.registration_fields(
                today, {each.ledgers.key for each in self.roster}
            )
            return self.draw(
                "customers/register.html",
                form=self.form("register", initial),
                activities=ACTIVITIES,
            )
        if self.case is None:
            return self.draw("customers/empty.html")
        customer = self.case.customer
        context = {
            "case": self.case,
            "customer": customer,
            "id": customer.ledgers.id,
            "tabs": TABS,
            "words": words,
        }
        return self.draw(f"customers/{self.tab}.html", **context, **self._tab_context(self.case))

    def _tab_context(self, case: Case) -> dict[str, object]:
        authority = case.customer.authority
        if self.tab == "overview":
            revisions = [
                (each, Explained.of_revision(self.say, each.content))
                for each in case.customer.revisions
            ]
            return {
                "charts": self._charts,
                "told": Explained.of_candidate(self.say, case.candidate),
                "revisions": revisions[::-1][:8],
            }
        if self.tab == "days":
            may_look = "health_data" in authority.consents and "analytics" in case.practice.features
            lines = day_commands.day_lines(self.say, case, self.last_day) if may_look else None
            return {
                "lines": lines,
                "columns": DAY_COLUMNS,
                "day_fields": day_commands.day_fields(case, self.day),
                "has_earlier": lines and lines[-1].day > case.days["day"][0],
            }
        present = sections.present_fields(authority, authority.program_for(case.today))
        if self.tab == "program":
            return {
                "versions": sections.versions(present),
                "fields": self._renewal_fields(case),
                "activities": ACTIVITIES,
                "is_estimated": self._estimated_kcal(case) is not None,
            }
        return {
            "versions": sections.versions(present),
            "fields": sections.blank_fields(case.today) | present,
        }

    def _listed(self, customer: Customer | Damaged) -> Listed:
        if isinstance(customer, Damaged):
            return Listed(customer.ledgers, customer.key, self.say("reason.ledger_damaged"), True)
        today = self.home.today()
        day = words.program_day_text(self.say, customer, today)
        return Listed(
            customer.ledgers,
            customer.authority.profile.name,
            day,
            bool(words.alert_lines(self.say, customer, today)),
        )

    def _show(self, ledgers: Ledgers) -> None:
        self.selected, self.is_registering = ledgers, False
        self.case = self.damage = self._charts = self.suggestion = None
        self.visit.log(f"view_{self.tab}", ledgers)
        try:
            self.case = read_case(self.home, ledgers)
        except LedgerDamaged as damage:
            self.damage = refusal_on_screen(self.say, damage)
            return
        others = [each for each in self.roster if each.ledgers != ledgers]
        self.roster = sorted(
            [*others, self._listed(self.case.customer)], key=lambda each: each.ledgers.key
        )
        if self.tab == "overview":
            self._charts = progress_charts(self.say, self.case, CHART_WEEKS)
        elif self.tab == "program":
            self._suggest(self._renewal_fields(self.case))

    def _show_another(self, command: Command) -> None:
        self.day = self.last_day = self.home.today()
        self._show(self.visit.customer(command.id))

    def _change_tab(self, command: Command) -> None:
        if command.id in TABS and self.selected:
            self.tab = command.id
            self._show(self.visit.customer(self.selected.id))

    def _start_registering(self, _: Command) -> None:
        self.visit.operator()
        self.is_registering = True
        self.selected = self.case = self.damage = self.suggestion = None

    def _pick_day(self, command: Command) -> None:
        self.day = command.read(_PickedDay).day
        self.clear_form("day")
        self.clear_form("pick_day")

    def _turn_page(self, command: Command) -> None:
        step = timedelta(days=day_commands.PAGE_DAYS) * (-1 if command.id == "earlier" else 1)
        self.last_day = max(EARLIEST_DAY, min(self.last_day + step, self.home.today()))

    def _suggest(self, fields: Mapping[str, str]) -> None:
        policy, known, estimated_kcal = read_practice(self.home).policy or SHIPPED, {}, None
        if self.case:
            policy = overridden(policy, self.case.customer.authority.overrides)
            known, estimated_kcal = self._renewal_fields(self.case), self._estimated_kcal(self.case)
        body = {
            name: known[name]
            for name in ("sex", "birth_year", "height_cm", "activity")
            if name in known
        }
        self.suggestion = suggestion_for(
            body | dict(fields), policy, self.home.today(), estimated_kcal
        )

    def _renewal_fields(self, case: Case) -> dict[str, str]:
        snapshot = case.candidate.snapshot
        return sections.renewal_fields(
            case.customer.authority, case.today, snapshot.trend_weight_g if snapshot else None
        )

    @staticmethod
    def _estimated_kcal(case: Case) -> int | None:
        """Their own history's expenditure, once it is sure enough to beat a formula."""
        snapshot = case.candidate.snapshot
        return snapshot.expenditure_kcal if snapshot and snapshot.confidence != "low" else None

    def _register(self, command: Command, by: str) -> None:
        form = sections.customer_form(command.fields)
        [enrolled] = enrolment.register(self.home, [form], by)
        self.visit.log("register", enrolled.ledgers)
        self.tab = "overview"
        self._show(enrolled.ledgers)
        self.done("done_to.registered", changed=enrolled.is_new, name=form.name)

    def _change(self, command: Command, by: str) -> None:
        ledgers = self.changing(command)
        if command.do in sections.SECTIONS:
            self._save_section(ledgers, command, by)
        elif command.do == "day":
            day, changed = day_commands.save_day(self.home, ledgers, command, by)
            self.done("done_to.day_recorded", changed=changed, day=day)
        elif command.do in ("mark", "unmark"):
            marked, changed = day_commands.save_mark(self.home, ledgers, command, by)
            count = (marked.last_day - marked.day).days + 1
            self.done(
                f"done_to.{command.do}ed",
                changed=changed,
                mark=marked.mark,
                day=marked.day,
                count=count,
            )
            self.clear_form("day")
        else:
            self._change_standing(ledgers, command, by)
        self._show(ledgers)

    def _save_section(self, ledgers: Ledgers, command: Command, by: str) -> None:
        case = read_case(self.home, ledgers)
        authority = case.customer.authority
        present = sections.present_fields(authority, authority.program_for(case.today))
        form = sections.with_section(present, command.do, command.fields)
        changes = enrolment.update(
            self.home,
            ledgers.id,
            form,
            by,
            replaces_program=bool(command.text("replaces")),
            seen_rows=authority.rows,
        )
        self.done(
            "done_to.saved",
            changed=bool(changes),
            changes=[words.change_line(self.say, each) for each in changes],
        )

    def _change_standing(self, ledgers: Ledgers, command: Command, by: str) -> None:
        home, reason = self.home, command.text("reason")
        match command.do:
            case "pause" | "resume":
                changed = standing.set_paused(home, ledgers, command.do == "pause", by)
                self.done(f"done_to.{command.do}d", changed=changed)
            case "extend":
                self.done("done_to.extended", changed=standing.extend(home, ledgers, None, by))
            case "flag":
                self.done(
                    "done_to.flagged",
                    changed=flags.raise_flag(home, ledgers, command.text("sign"), by),
                )
            case "clear_flags":
                signs = flags.clear_flags(
                    home, ledgers, reason, by, seen=command.text("flags").split()
                )
                self.done("done_to.flags_cleared", changed=bool(signs), signs=signs)
            case "clear_medically":
                self.done(
                    "done_to.medically_cleared",
                    changed=standing.clear_medically(home, ledgers, reason, by),
                )
            case "resolve":
                count = entries.resolve_conflicts(
                    home, ledgers, command.text("keep") or None, reason, by
                )
                self.done("done_to.resolved", changed=bool(count), count=count)
