"""The queue, derived each time from what is stored: nothing is ever put on it by hand."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Final, Literal, get_args

from pipelines.candidates.gates import is_about_safety
from pipelines.history.cache import read_for_looking
from pipelines.history.customer import Customer, Damaged
from pipelines.history.practice import read_practice
from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home, Ledgers
from pipelines.shards import ProgressCounter
from workbench.case import Case
from workbench.queue.notices import Kind, Notice, all_notices
from workbench.review.delivery import Status, status_of
from workbench.review.staleness import has_unseen_correction, moved_pins
from workbench.wording.explaining import Explained
from workbench.wording.phrases import Phrases

# Most urgent first.
Group = Literal[
    "safety",
    "unknown",
    "not_told",
    "erasure",
    "review",
    "corrected",
    "messages",
    "change",
    "note",
    "new",
    "held",
    "maintain",
    "observe",
    "report",
    "renewal",
    "silent",
    "sending",
]
GROUPS: Final[tuple[Group, ...]] = get_args(Group)

_GROUP_OF_NOTICE: Final[dict[Kind, Group]] = {
    "allergen": "safety",
    "allergy": "safety",
    "erasure": "erasure",
    "messages": "messages",
    "silent": "silent",
    "extension": "renewal",
    "renewal": "renewal",
}


@dataclass(frozen=True)
class Item:
    group: Group
    ledgers: Ledgers
    name: str
    program_day: int | None
    tracked: Tracked | None  # None where there is no revision to act on
    status: Status | None = None
    is_stale: bool = False  # as far as shows without folding the days, which only a card does
    awaits_opinion: bool = False
    notice: Notice | None = None

    @property
    def key(self) -> str:
        return self.ledgers.key

    @property
    def id(self) -> str:
        if self.notice:
            return f"{self.ledgers.id}-{self.notice.name}"
        return self.tracked.id if self.tracked else self.ledgers.id


def read_queue(
    home: Home, everyone: list[Ledgers] | None = None, progress: ProgressCounter = iter
) -> list[Item]:
    practice, now = read_practice(home), home.clock()
    items: list[Item] = []
    for customer in read_for_looking(
        home, home.customers() if everyone is None else everyone, progress
    ):
        if isinstance(customer, Damaged):
            items.append(Item("review", customer.ledgers, customer.key, None, None))
        else:
            items.extend(items_of(home, Case(customer, practice, now)))
    return sorted(items, key=urgency)


def urgency(item: Item) -> tuple[int, str]:
    """The queue's order."""
    return GROUPS.index(item.group), item.key


def summary(say: Phrases, item: Item) -> str:
    """What the item is about, in a few words."""
    if item.notice:
        return item.notice.text(say, "brief")
    if item.tracked is None:
        return say(f"bare_item.{item.group}")
    told = Explained.of_revision(say, item.tracked.content)
    if item.tracked.state == "rolled_back" and item.group == "not_told":
        return say("bare_item.rollback_untold")
    if item.tracked.has_advice_to_hold:
        return " · ".join([say("opinion.hold_brief"), told.brief])
    if item.is_stale:
        return " · ".join([say("bare_item.stale"), told.brief])
    if item.group in ("unknown", "not_told", "sending"):
        status = item.status or "none"
        return " · ".join([told.verdict, say(f"delivery.{status}")])
    return told.brief


def items_of(home: Home, case: Case) -> Iterator[Item]:
    """All that waits of one customer, in no order."""
    customer = case.customer
    program_day = customer.authority.program_for(case.today).day_number(case.today)
    statuses = {each.id: status_of(home, each.delivery) for each in customer.revisions}
    groups = _groups(case, statuses)

    def item(group: Group, tracked: Tracked | None) -> Item:
        return Item(
            group,
            customer.ledgers,
            customer.authority.profile.name,
            program_day,
            tracked,
            status=statuses[tracked.id] if tracked else None,
            is_stale=bool(tracked and tracked.is_open and any(moved_pins(case, tracked))),
            awaits_opinion=bool(tracked and customer.revisions.awaits_opinion(tracked)),
        )

    yield from (item(group, case.revision(each)) for each, group in groups.items())
    if customer.open_flags(case.today) and not _has_a_safety_card(case):
        yield item("safety", None)
    elif not customer.revisions.of_kind("plan") and not customer.authority.is_paused_on(case.today):
        yield item("new", None)
    for notice in all_notices(home, case):
        yield replace(item(_GROUP_OF_NOTICE[notice.kind], None), notice=notice)


def _groups(case: Case, statuses: dict[str, Status | None]) -> dict[str, Group]:
    """By id, for the revisions that wait for somebody."""
    groups = {
        each.id: group
        for each in case.customer.revisions
        if (group := _group(case, each, statuses[each.id]))
    }
    untold = case.customer.untold(case.today)
    if untold and not any(_would_tell_the_targets(case.revision(each)) for each in groups):
        groups[untold.plan.id] = "not_told"  # nothing else on the queue would tell them
    return groups


def _group(case: Case, tracked: Tracked, status: Status | None) -> Group | None:
    delivery, revisions = tracked.delivery, case.customer.revisions
    if delivery and status == "unknown":
        return None if revisions.is_given_up(tracked) else "unknown"
    if delivery and status in ("waiting", "sending"):
        return "not_told" if delivery.cause else "sending"
    if tracked.is_open:
        return _open_group(case, tracked)
    if delivery and status == "cancelled":
        overlay = case.customer.timeline.overlay_on(case.plan_day)
        is_in_force = overlay is not None and overlay.plan is tracked
        is_owed = delivery.cause != "stale_told" and not revisions.is_given_up(tracked)
        return "not_told" if is_in_force and is_owed else None
    if tracked is _last_delivered_plan(case.customer) and has_unseen_correction(case, tracked):
        return "corrected"
    return None


def _open_group(case: Case, tracked: Tracked) -> Group:
    customer, revision = case.customer, tracked.content
    # An operator's own plan has the gates that it passes as warnings, and is as urgent as they are.
    if is_about_safety([*revision.reasons, *revision.warnings]) and revision.decision != "observe":
        return "safety"
    if revision.decision == "human_review":
        return "review"
    if tracked.state == "held":
        return "held"
    if tracked.has_advice_to_hold:
        return "review"
    if revision.reissues or (_would_tell_the_targets(tracked) and customer.untold(case.today)):
        return "not_told"
    if revision.kind != "plan":
        return revision.kind
    if _is_at_the_start(tracked) and not _has_a_starting_plan(customer):
        return "new"
    if revision.decision == "observe":
        return "observe"
    return "maintain" if revision.decision == "maintain" else "change"


def _is_at_the_start(plan: Tracked) -> bool:
    return (plan.content.candidate.program_day or 0) <= 1


def _has_a_starting_plan(customer: Customer) -> bool:
    """One who renews has only the last programme's plans."""
    last = _last_delivered_plan(customer)
    return last is not None and _is_at_the_start(last)


def _last_delivered_plan(customer: Customer) -> Tracked | None:
    return next(
        (each for each in customer.revisions.of_kind("plan")[::-1] if each.is_delivered), None
    )


def _would_tell_the_targets(tracked: Tracked) -> bool:
    states_targets = tracked.content.targets is not None or tracked.content.origin == "rollback"
    return states_targets and not tracked.is_delivered


def _has_a_safety_card(case: Case) -> bool:
    """Without one, an open flag is an item by itself until it is cleared."""
    plan = case.customer.revisions.open("plan")
    return plan is not None and _open_group(case, plan) == "safety"
