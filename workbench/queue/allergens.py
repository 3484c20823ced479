"""Finds the customers who hold meals that their allergies now rule out."""

from pipelines.history.customer import Customer, read_customers
from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home
from pipelines.meals.diets.recheck import recheck
from workbench.case import Case
from workbench.queue.notices import Notice
from workbench.review.followed_plan import last_told


def of_allergens(case: Case) -> Notice | None:
    """It stays until both the plan in force and the last that they were told are safe."""
    customer, authority = case.customer, case.customer.authority
    has_ended = case.today > authority.program_for(case.today).ends_on
    if has_ended or "health_data" not in authority.consents:
        return None
    overlay = customer.timeline.overlay_on(case.plan_day)
    for tracked in filter(None, (last_told(customer), overlay.plan if overlay else None)):
        checked = recheck(tracked.content.meal_plan, customer, case.practice)
        if checked and checked.is_unsafe:
            return Notice(
                "allergen" if checked.allergenic else "allergy",
                tracked.content.candidate.as_of,
                foods=tuple(checked.allergenic),
            )
    return None


def keys_with_allergens(home: Home) -> list[str]:
    """Of everyone whose ledgers can be read. The others are on the queue as damaged."""
    practice, now = read_practice(home), home.clock()
    customers = (each for each in read_customers(home.customers()) if isinstance(each, Customer))
    return sorted(each.key for each in customers if of_allergens(Case(each, practice, now)))
