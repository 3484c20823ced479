"""Which plan a customer goes by. Only what has reached them counts, whatever is active."""

from datetime import date

from pipelines.history.customer import Customer
from pipelines.history.revisions import Tracked


def last_told(customer: Customer) -> Tracked | None:
    """The latest message that reached the customer with their targets."""
    delivered = {
        each.delivery.last.seq: each
        for each in customer.revisions
        if each.delivery
        and each.is_delivered
        and (each.content.targets or each.content.origin == "rollback")
    }
    return delivered[max(delivered)] if delivered else None


def followed_on(customer: Customer, day: date) -> Tracked | None:
    """That message or, past the end that it named, the plan that it sent them back to."""
    tracked = last_told(customer)
    if tracked is None or day <= (_named_end(tracked) or date.max):
        return tracked
    overlay = customer.timeline.overlay_on(day)
    return overlay.plan if overlay and overlay.plan.is_delivered else None


def _named_end(tracked: Tracked) -> date | None:
    revision, situation = tracked.content, tracked.content.candidate.situation
    if situation and revision.targets and not tracked.changes_targets:
        return revision.choices.until or situation.temporary_until
    return revision.choices.until
