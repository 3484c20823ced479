"""Single changes to a customer's standing. Each returns whether there was anything to change."""

from datetime import date

from pipelines.ledger.home import Home, Ledgers
from pipelines.records.authority import (
    CoachSet,
    ExtensionSet,
    MedicallyCleared,
    PauseSet,
)
from pipelines.records.findings import Refusal
from workbench.case import locked_case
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


def clear_medically(home: Home, ledgers: Ledgers, reason: str, by: str) -> bool:
    """Clears the age, pregnancy and conditions on record now. Nothing clears a low BMI."""
    reason = one_line(reason, "reason")
    with locked_case(home, ledgers, by) as case:
        if concerns := tuple(case.customer.authority.uncleared_concerns(case.today)):
            case.authorize(MedicallyCleared(concerns=concerns, reason=reason))
    return bool(concerns)
