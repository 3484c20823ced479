"""The list of customers that stands beside a page about one of them."""

from dataclasses import dataclass

from pipelines.history.customer import Customer, Damaged, read_customers
from pipelines.ledger.home import Ledgers
from workbench.web.visit import Visit
from workbench.wording.customers import alert_lines, program_day_text


@dataclass(frozen=True)
class Listed:
    ledgers: Ledgers
    name: str
    day: str
    needs_attention: bool


def read_list(visit: Visit) -> list[Listed]:
    return [listed(visit, each) for each in read_customers(visit.customers())]


def listed(visit: Visit, customer: Customer | Damaged) -> Listed:
    say, today = visit.say, visit.home.today()
    if isinstance(customer, Damaged):
        return Listed(customer.ledgers, customer.key, say("reason.ledger_damaged"), True)
    day, alerts = program_day_text(say, customer, today), alert_lines(say, customer, today)
    return Listed(customer.ledgers, customer.authority.profile.name, day, bool(alerts))
