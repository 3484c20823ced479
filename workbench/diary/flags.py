"""Safety flags. One holds all coaching until an operator clears it with a reason."""

from collections.abc import Collection

from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.rows import Entry
from pipelines.records.authority import FlagsCleared
from pipelines.records.observations import Observed
from workbench.case import locked_case
from workbench.inputs import one_line


def raise_flag(home: Home, ledgers: Ledgers, sign: str, by: str) -> bool:
    """Returns whether it is new: the same sign, still open from today, is a repeat."""
    sign = one_line(sign, "sign")
    with locked_case(home, ledgers, by) as case:
        flags = case.customer.open_flags(case.today)
        if any(flag.day == case.today and sign in flag.signs for flag in flags):
            return False
        flagged = Observed(flow="operator", day=case.today, flags=(sign,))
        # Not by its row alone, which after a restore could give it the id of a cleared flag.
        key = f"flag at {case.now.timestamp()} after row {case.customer.diary.rows}"
        case.observe_once([Entry(flagged, key)])
    return True


def clear_flags(
    home: Home, ledgers: Ledgers, reason: str, by: str, seen: Collection[str] | None = None
) -> list[str]:
    """Clears the open flags, or only those of the events `seen`. Returns their signs."""
    reason = one_line(reason, "reason")
    with locked_case(home, ledgers, by) as case:
        flags = [
            each
            for each in case.customer.open_flags(case.today)
            if seen is None or each.event in seen
        ]
        if flags:
            case.authorize(FlagsCleared(events=tuple(flag.event for flag in flags), reason=reason))
    return [sign for flag in flags for sign in flag.signs]
