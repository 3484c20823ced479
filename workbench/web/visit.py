"""One person's presence on the site. Who they are and what they may do is asked anew each time."""

from dataclasses import dataclass, field

from pipelines.history.authority import authority_unless_damaged
from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home, Ledgers
from pipelines.records.findings import Refusal
from pipelines.records.practice import Staff
from pipelines.records.units import Language
from workbench.practice.access_log import record_access
from workbench.web.site import Site
from workbench.wording.phrases import Phrases


@dataclass(frozen=True)
class Sight:
    """Whom a person may see. An open page starts again when it changes."""

    limited_to: list[Ledgers] | None  # None for an operator
    erased: set[str]


@dataclass(frozen=True)
class Visit:
    site: Site
    token: str = field(repr=False)
    language: Language
    address: str

    @property
    def home(self) -> Home:
        return self.site.home

    @property
    def say(self) -> Phrases:
        return Phrases(self.language)

    def staff(self) -> Staff:
        if (staff := self.site.staff_for(self.token)) is None:
            raise Refusal("logged_out")
        return staff

    def operator(self) -> str:
        """The name to record for a change. A coach is refused."""
        if (staff := self.staff()).role != "operator":
            raise Refusal("operators_only")
        return staff.name

    def customers(self) -> list[Ledgers]:
        staff, erased = self.staff(), read_practice(self.home).erased
        present = (each for each in self.home.customers() if each.id not in erased)
        return [ledgers for ledgers in present if _may_see(staff, ledgers)]

    def sight(self) -> Sight:
        limited_to = None if self.staff().role == "operator" else self.customers()
        return Sight(limited_to, read_practice(self.home).erased)

    def customer(self, identity: str) -> Ledgers:
        """By their own id or a revision's. To a coach, another's customer does not exist."""
        try:
            ledgers = self.home.owner_of(identity)
        except Refusal:
            raise Refusal("not_found") from None
        if not _may_see(self.staff(), ledgers):
            raise Refusal("not_found")
        return ledgers

    def log(self, action: str, ledgers: Ledgers | None = None) -> None:
        record_access(
            self.home, self.staff().name, self.address, action, ledgers.id if ledgers else None
        )


def _may_see(staff: Staff, ledgers: Ledgers) -> bool:
    if staff.role == "operator":
        return True
    authority = authority_unless_damaged(ledgers)
    return authority is not None and authority.coach_id == staff.id
