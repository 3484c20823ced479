"""The queue as one page holds it: what is in it, and where the operator has got to."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import Final

from pipelines.ledger.home import Ledgers
from workbench.agenda.outages import Outage, undismissed
from workbench.queue.items import Group, Item, by_urgency, read_queue
from workbench.review.meals import pressing_warnings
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
    items: list[Item] = field(default_factory=list)
    expanded: set[str] = field(default_factory=set)
    outage: Outage | None = None

    def read_all(self) -> None:
        self.items = read_queue(self.visit.home, self.visit.customers())
        is_operator = self.visit.staff().role == "operator"
        self.outage = undismissed(self.visit.home) if is_operator else None

    def read_again(self, *customers: Ledgers) -> None:
        """Only these customers, so that an action costs the same in a practice of any size."""
        others = [item for item in self.items if item.ledgers not in customers]
        self.items = by_urgency(
            others + read_queue(self.visit.home, list(dict.fromkeys(customers)))
        )

    @property
    def to_do(self) -> list[Item]:
        return [item for item in self.items if item.group != "sending"]

    @property
    def routine(self) -> list[Item]:
        """On track, with no warning, and with a chat to send to: fit to be approved together."""
        return sorted(filter(_is_routine, self.items), key=lambda item: item.key)

    @property
    def gist(self) -> list[tuple[object, ...]]:
        return [
            (item.id, item.group, item.status, item.tracked and item.tracked.state)
            for item in self.items
        ]

    def offers_together(self, group: Group) -> bool:
        """Once, under the first group that has any of them."""
        groups = [item.group for item in self.items if _is_routine(item)]
        return len(groups) > 1 and group == groups[0]

    def sections(self, selected: str | None) -> list[Section]:
        sections = []
        for group, members in groupby(self.items, key=lambda item: item.group):
            items = list(members)
            limit = len(items) if group in self.expanded else SHOWN_IN_A_GROUP
            shown = [
                item for place, item in enumerate(items) if place < limit or item.id == selected
            ]
            sections.append(Section(group, len(items), shown))
        return sections

    def notice_item(self, identity: str | None) -> Item | None:
        return next((item for item in self.items if item.notice and item.id == identity), None)

    def after(self, identity: str | None) -> list[str]:
        """The ids that follow this one, coming round to those before it."""
        ids = [item.id for item in self.to_do]
        place = ids.index(identity) + 1 if identity in ids else 0
        return [each for each in ids[place:] + ids[:place] if each != identity]

    def first_of(self, ids: list[str]) -> str | None:
        """The first of them that is still to do, or else whatever is."""
        left = dict.fromkeys(item.id for item in self.to_do)
        return next((each for each in ids if each in left), next(iter(left), None))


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
        and revision.pins.destination is not None
    )
