"""Single changes to a customer's standing. Each returns whether there was anything to change."""

from contextlib import suppress
from datetime import date

from pipelines.history.authority import read_authority
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.locks import Busy
from pipelines.ledger.rows import Entry
from pipelines.records.authority import (
    CoachSet,
    ConsentWithdrawn,
    ExtensionSet,
    MedicallyCleared,
    PauseSet,
    Purpose,
)
from pipelines.records.findings import Refusal
from workbench.case import Erased, locked_case
from workbench.inputs import one_line


def set_paused(home: Home, ledgers: Ledgers, paused: bool, by: str) -> bool:
    with locked_case(home, ledgers, by) as case:
        if paused == (case.customer.authority.paused_since is not None):
            return False
        case.authorize(PauseSet(since=case.today if paused else None))
    return True


def extend(home: Home, ledgers: Ledgers, through: date | None, by: str) -> bool:
    """Records the customer's approval to go on past D+28, by default to the programme's end."""
    with locked_case(home, ledgers, by) as case:
        program = case.customer.authority.program_for(case.today)
        through = through or program.ends_on
        if not program.covers(through):
            raise Refusal(
                "day_out_of_range", field="through", first=program.starts_on, last=program.ends_on
            )
        if through == program.extended_through:
            return False
        case.authorize(ExtensionSet(starts_on=program.starts_on, through=through))
    return True


def set_coach(home: Home, ledgers: Ledgers, staff_id: str | None, by: str) -> bool:
    with locked_case(home, ledgers, by) as case:
        if staff_id is not None and staff_id not in case.practice.staff:
            raise Refusal("staff_unknown", name=staff_id)
        if staff_id == case.customer.authority.coach_id:
            return False
        case.authorize(CoachSet(staff_id=staff_id))
    return True


def withdraw_consent(home: Home, ledgers: Ledgers, purpose: Purpose, by: str) -> bool:
    """It reads their authority alone, so that damage to another stream cannot hold it up."""
    with home.lock(ledgers.id) as held:
        if not ledgers.folder.is_dir():
            raise Erased("customer_erased")
        authority = read_authority(ledgers)
        is_held = purpose in authority.consents
        entry = Entry(ConsentWithdrawn(purpose=purpose), f"row {authority.rows + 1}")
        # Even with nothing to add, since an earlier attempt's row may not be durable yet.
        ledgers.authority.append(held, [entry] if is_held else [], by=by, now=home.clock())
    after_withdrawal(home, purpose)
    return is_held


def after_withdrawal(home: Home, purpose: Purpose) -> None:
    """The withdrawal stands even if the cache cannot be emptied: the next look drops them."""
    if purpose == "health_data":
        with suppress(OSError, Busy):
            home.empty_cache()


def clear_medically(home: Home, ledgers: Ledgers, reason: str, by: str) -> bool:
    """Clears the age, pregnancy and conditions on record now. Nothing clears a low BMI."""
    reason = one_line(reason, "reason")
    with locked_case(home, ledgers, by) as case:
        if concerns := tuple(case.customer.authority.uncleared_concerns(case.today)):
            case.authorize(MedicallyCleared(concerns=concerns, reason=reason))
    return bool(concerns)
