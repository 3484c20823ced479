"""Registers customers, and records each changed part of their terms as a row of its own."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from pipelines.history.authority import Authority, Program
from pipelines.history.customer import read_customer
from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.rows import Entry
from pipelines.records import authority as events
from pipelines.records.authority import PURPOSES, AuthorityEvent
from pipelines.records.findings import Refusal
from workbench.bells import CARDS, PROMPT_TIMES
from workbench.case import LockedCase, locked_case
from workbench.roster.form import CustomerForm
from workbench.roster.rooms import ROSTER, claim_room, refuse_the_review_chat, rooms_in_use
from workbench.roster.terms import Terms, terms_of
from workbench.roster.withdrawal import clear_away


@dataclass(frozen=True)
class Enrolled:
    ledgers: Ledgers
    is_new: bool


@dataclass(frozen=True)
class Admission:
    terms: list[Terms]  # of each form in turn
    existing: dict[str, Ledgers]  # the customers that there are, by key


def register(home: Home, forms: Sequence[CustomerForm], by: str) -> list[Enrolled]:
    """All are checked before any is written. Registering the same terms again changes nothing."""
    with admitted(home, forms) as admission:
        return [
            Enrolled(ledgers, is_new=False)
            if (ledgers := admission.existing.get(terms.profile.key))
            else Enrolled(enrol(home, terms, by), is_new=True)
            for terms in admission.terms
        ]


@contextmanager
def admitted(home: Home, forms: Sequence[CustomerForm]) -> Iterator[Admission]:
    """Checks the forms, and keeps others from taking their keys and rooms until the block ends."""
    everyones_terms = terms_of(forms, home.today())
    with home.lock(ROSTER):
        yield Admission(everyones_terms, _require_no_clash(home, everyones_terms))


def enrol(home: Home, terms: Terms, by: str) -> Ledgers:
    """Writes a new customer. It checks nothing, so it is only for terms that stand `admitted`."""
    blank = Authority(terms.profile)
    rows = [events.ProfileSet(profile=terms.profile), *_changes(blank, terms)]
    entries = [Entry(event, key=f"row {seq}") for seq, event in enumerate(rows, 1)]
    ledgers = home.register(terms.profile.key, entries, by)
    _tell_the_agenda(home, ledgers, terms)
    return ledgers


def new_keys(home: Home, forms: Sequence[CustomerForm]) -> set[str]:
    """Whom `register` would add. It refuses as that would, and writes nothing."""
    existing = _require_no_clash(home, terms_of(forms, home.today()))
    return {form.key for form in forms} - existing.keys()


def update(
    home: Home,
    key: str,
    form: CustomerForm,
    by: str,
    *,
    replaces_program: bool = False,
    seen_rows: int | None = None,
) -> list[AuthorityEvent]:
    """Makes the form the customer's terms, and returns what changed.

    `seen_rows` is how far the authority stream went when the form was filled in from it.
    """
    ledgers = home.customer(key)
    [terms] = terms_of([form], home.today())
    with home.lock(ROSTER), locked_case(home, ledgers, by) as case:
        authority = case.customer.authority
        if seen_rows not in (None, authority.rows):
            raise Refusal("changed_meanwhile")
        if form.key != case.customer.key:
            raise Refusal("customer_key_differs", key=case.customer.key, other=form.key)
        if not replaces_program and _would_replace_program(authority, terms):
            raise Refusal("baseline_immutable", starts_on=authority.programs[-1].starts_on)
        _refuse_withdrawn_consents(authority, terms)
        claim_room(rooms_in_use(home), terms.address, form.key)
        refuse_the_review_chat(case.practice, terms.address)
        return _record_changes(home, case, terms)


def _record_changes(home: Home, case: LockedCase, terms: Terms) -> list[AuthorityEvent]:
    """Writes what differs, and then tells whatever has to follow suit."""
    ledgers, changes = case.customer.ledgers, list(_changes(case.customer.authority, terms))
    case.authorize(*changes)
    for change in changes:
        if isinstance(change, events.ConsentWithdrawn):
            clear_away(home, ledgers, change.purpose)
    _tell_the_agenda(home, ledgers, terms)
    if case.practice.review_topic:  # an allergy may rule out meals that they already have
        CARDS.ring(home, ledgers.id)
    return changes


def _require_no_clash(home: Home, everyones_terms: list[Terms]) -> dict[str, Ledgers]:
    """Refuses a key or a room that is another's. Returns the customers that there are, by key."""
    existing = {ledgers.key: ledgers for ledgers in home.customers()}
    rooms, practice = rooms_in_use(home), read_practice(home)
    seen: set[str] = set()
    for terms in everyones_terms:
        key = terms.profile.key
        if key in seen or (key in existing and _differs(existing[key], terms)):
            raise Refusal("customer_exists", key=key)
        seen.add(key)
        claim_room(rooms, terms.address, key)
        refuse_the_review_chat(practice, terms.address)
    return existing


def _tell_the_agenda(home: Home, ledgers: Ledgers, terms: Terms) -> None:
    if terms.address and terms.address.prompt_at is not None:
        PROMPT_TIMES.ring(home, ledgers.id)


def _differs(ledgers: Ledgers, terms: Terms) -> bool:
    return bool(list(_changes(read_customer(ledgers).authority, terms)))


def _refuse_withdrawn_consents(authority: Authority, terms: Terms) -> None:
    """An old file must not quietly bring back what the customer has withdrawn since."""
    for purpose, consent in terms.consents.items():
        withdrawn_on = authority.withdrawn_on.get(purpose)
        if withdrawn_on and consent.granted_on < withdrawn_on:
            raise Refusal("consent_was_withdrawn", purpose=purpose, day=withdrawn_on)


def _same_program(authority: Authority, terms: Terms) -> Program | None:
    wanted = (terms.starts_on, terms.weeks)
    return next(
        (each for each in authority.programs if (each.starts_on, each.weeks) == wanted), None
    )


def _would_replace_program(authority: Authority, terms: Terms) -> bool:
    is_renewal = terms.starts_on > authority.programs[-1].starts_on
    return not is_renewal and _same_program(authority, terms) is None


def _changes(authority: Authority, terms: Terms) -> Iterator[AuthorityEvent]:
    if terms.profile != authority.profile:
        yield events.ProfileSet(profile=terms.profile)
    yield from _program_changes(_same_program(authority, terms), terms)
    for purpose in PURPOSES:
        if (consent := terms.consents.get(purpose)) != authority.consents.get(purpose):
            yield consent or events.ConsentWithdrawn(purpose=purpose)
    if terms.address != authority.address:
        yield events.AddressSet(address=terms.address)
    if terms.schedule != authority.schedule:
        yield events.ScheduleSet(schedule=terms.schedule)
    if terms.meal_constraints != authority.meal_constraints:
        yield events.MealConstraintsSet(constraints=terms.meal_constraints)
    if terms.overrides != authority.overrides:
        yield events.OverridesSet(overrides=terms.overrides)


def _program_changes(program: Program | None, terms: Terms) -> Iterator[AuthorityEvent]:
    if program is None:
        yield events.ProgramSet(starts_on=terms.starts_on, weeks=terms.weeks)
    if terms.goal != (program and program.goal):
        yield events.GoalSet(starts_on=terms.starts_on, goal=terms.goal)
    if terms.extended_through != (program and program.extended_through):
        yield events.ExtensionSet(starts_on=terms.starts_on, through=terms.extended_through)
