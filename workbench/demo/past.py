"""Records what the demo's people did, with the clock turned back to when they did it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time
from typing import Final

from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.rows import Entry
from pipelines.records.observations import Observed
from pipelines.records.units import KST, ONE_DAY
from workbench.roster.form import CustomerForm

BY: Final = "demo"


def on_day(home: Home, day: date) -> Home:
    noon = datetime.combine(day, time(12), KST)
    return replace(home, clock=lambda: noon)


def registration_day(forms: Sequence[CustomerForm]) -> date:
    """Before any of them starts, so that `--known-at` finds them in the past."""
    return min(form.program.starts_on for form in forms) - ONE_DAY


def check_in(home: Home, ledgers: Ledgers, entries: list[Entry[Observed]], now: datetime) -> None:
    with home.lock(ledgers.id) as held:
        ledgers.observations.append(held, entries, by=BY, now=now)
