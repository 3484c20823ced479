"""The queue as one page holds it: what is in it, and where the operator has got to.

Items are found by bisection or by their customer, so that an action or the next card costs the
same in a practice of any size.
"""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Final

from pipelines.ledger.home import Ledgers
from workbench.agenda.outages import Outage, undismissed
from workbench.queue.changes import Changes
from workbench.queue.items import GROUPS, Group, Item, read_queue, urgency
from workbench.review.card.remarks import pressing_warnings
from workbench.web.visit import Visit

SHOWN_IN_A_GROUP: Final = 20


@dataclass(frozen=True)
class Section:
    group: Group
    count: int
    shown: list[Item]


@dataclass
class Queue:
    visit: Visit
    items: list[Item] = field(default_factory=list)  # by urgency
    expanded: set[str] = field(default_factory=set)
    outage: Outage | None = None
    _routine: list[Item] = field(default_factory=list)  # by urgency too
    _by_customer: defaultdict[str, list[Item]] = field(default_factory=lambda: defaultdict(list))
    _changes: Changes = field(init=False)

    def read_all(self) -> None:
        everyone = self.visit.customers()
        self._changes = Changes(self.visit.home)
        self._changes.since_last_asked(everyone)
        self.items = read_queue(self.visit.home, everyone)
        self._routine = list(filter(_is_routine, self.items))
        self._by_customer.clear()
        for item in self.items:
            self._by_customer[item.ledgers.id].append(item)
        self._read_outage()

    def catch_up(self) -> None:
        """Reads only those who may have changed, unless that is most of them."""
        everyone = self.visit.customers()
        changed = self._changes.since_last_asked(everyone)
        if 2 * len(changed) >= len(everyone):
            self.read_all()
            return
        present = set(everyone)
        self._drop(each for each in changed if each not in present)
        self.read_again(*(each for each in changed if each in present))
        self._read_outage()

    def read_again(self, *customers: Ledgers) -> None:
        """Only these customers."""
        fresh = read_queue(self.visit.home, list(dict.fromkeys(customers)))
        self._drop(customers)
        for item in fresh:
            self._by_customer[item.ledgers.id].append(item)
            for items in self._lists_for(item):
                insort(items, item, key=urgency)

    @property
    def to_do(self) -> list[Item]:
        return self.items[: self._start_of(GROUPS.index("sending"))]

    @property
    def routine(self) -> list[Item]:
        """On track, with no warning, and with a chat to send to: fit to be approved together."""
        return sorted(self._routine, key=lambda item: item.key)

    @property
    def routine_count(self) -> int:
        return len(self._routine)

    @property
    def gist(self) -> Mapping[str, object]:
        """For each item's id, all that a poll compares."""
        return {
            item.id: (item.group, item.status, item.tracked and len(item.tracked.steps))
            for item in self.items
        }

    def changed_since(self, gist: Mapping[str, object]) -> set[str]:
        """The ids of the items that have come, gone or moved on."""
        return {identity for identity, _ in gist.items() ^ self.gist.items()}

    def offers_together(self, group: Group) -> bool:
        """Once, under the first group that has any of them."""
        return len(self._routine) > 1 and group == self._routine[0].group

    def sections(self, selected: str | None) -> list[Section]:
        sections, chosen = [], self._item(selected)
        for number, group in enumerate(GROUPS):
            first, end = self._start_of(number), self._start_of(number + 1)
            cut = end if group in self.expanded else min(end, first + SHOWN_IN_A_GROUP)
            is_past_the_cut = chosen and cut <= _place(self.items, chosen) < end
            shown = self.items[first:cut] + ([chosen] if chosen and is_past_the_cut else [])
            if shown:
                sections.append(Section(group, end - first, shown))
        return sections

    def notice_item(self, identity: str | None) -> Item | None:
        item = self._item(identity)
        return item if item and item.notice else None

    def after(self, identity: str | None) -> list[Item]:
        """What is to do after this one, coming round to what is before it."""
        to_do, item = self.to_do, self._item(identity)
        if item is None or item.group == "sending":
            return to_do
        place = _place(to_do, item)
        return to_do[place + 1 :] + to_do[:place]

    def first_of(self, wanted: Iterable[Item | str]) -> str | None:
        """The id of the first of them that is still to do, or else of whatever is."""
        ids = (each if isinstance(each, str) else each.id for each in wanted)
        left = chain(filter(None, map(self._item, ids)), self.items[:1])
        return next((item.id for item in left if item.group != "sending"), None)

    def _drop(self, customers: Iterable[Ledgers]) -> None:
        for ledgers in customers:
            for item in self._by_customer.pop(ledgers.id, []):
                for items in self._lists_for(item):
                    del items[_place(items, item)]

    def _read_outage(self) -> None:
        is_operator = self.visit.staff().role == "operator"
        self.outage = undismissed(self.visit.home) if is_operator else None

    def _item(self, identity: str | None) -> Item | None:
        """An item's id begins with its customer's."""
        theirs = self._by_customer.get((identity or "").partition("-")[0], [])
        return next((item for item in theirs if item.id == identity), None)

    def _start_of(self, group_number: int) -> int:
        return bisect_left(self.items, (group_number, ""), key=urgency)

    def _lists_for(self, item: Item) -> list[list[Item]]:
        return [self.items, self._routine] if _is_routine(item) else [self.items]


def _place(items: list[Item], item: Item) -> int:
    first = bisect_left(items, urgency(item), key=urgency)
    return next(place for place in range(first, len(items)) if items[place] is item)


def _is_routine(item: Item) -> bool:
    if item.group not in ("maintain", "report") or item.tracked is None:
        return False
    revision = item.tracked.content
    # A report has no reasons of its own, and is as routine as the week that it tells of.
    basis = revision.candidate if revision.report else revision
    return (
        basis.reasons == ("on_track",)
        and not (revision.candidate.warnings and revision.report)
        and not pressing_warnings(revision)
        and not item.awaits_opinion
        and revision.pins.destination is not None
    )
