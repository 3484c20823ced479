"""Routine plans that are read on one page, and approved or sent together."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final

from pipelines.ledger.home import Home
from pipelines.records.findings import Refusal
from workbench.case import read_case
from workbench.queue.items import Item
from workbench.review.actions.by_name import ACTIONS_BY_NAME
from workbench.web.page.screen import Command, Notice
from workbench.web.visit import Visit

BATCH_SIZE: Final = 25  # as many messages as anyone reads with care at one go


class Ticks:
    """Which plans the operator has unticked. It outlives a batch, so that they stay unticked."""

    def __init__(self) -> None:
        self._unticked: set[str] = set()

    def note(self, fields: Mapping[str, str]) -> None:
        self._unticked.difference_update(fields)
        self._unticked.update(identity for identity, tick in fields.items() if not tick)

    def fields_for(self, items: list[Item]) -> dict[str, str]:
        return {item.id: "" if item.id in self._unticked else "true" for item in items}


@dataclass
class Batch:
    items: list[Item]

    def act(self, visit: Visit, action: str, command: Command, by: str) -> Notice:
        """Each by its own digest, so one that has changed is refused while the rest go ahead."""
        ticked = [item for item in self.items if command.text(item.id)]
        if not ticked:
            raise Refusal("nothing_ticked")
        count, problems = 0, []
        for item in ticked:
            visit.log(action, item.ledgers)
            try:
                _require_no_unread_opinion(visit.home, item)
                count += ACTIONS_BY_NAME[action](visit.home, item.id, by, "").changed
            except Refusal as refusal:
                problems.append(f"{item.name} · {visit.say.refusal_on_screen(refusal)}")
        text = "\n".join([visit.say(f"batch.did_{action}", count=count), *problems])
        return Notice("problem" if problems else "done", text)

    def keep_only(self, routine: list[Item]) -> None:
        """Those of its plans that still wait, as they stand now. It never gains one unread."""
        ids = {item.id for item in self.items}
        self.items = [item for item in routine if item.id in ids]


def _require_no_unread_opinion(home: Home, item: Item) -> None:
    """An opinion changes no digest, and one may have been asked for since the page was drawn."""
    case = read_case(home, item.ledgers)
    tracked = case.revision(item.id)
    if tracked.has_advice_to_hold or case.customer.revisions.awaits_opinion(tracked):
        raise Refusal("opinion_unread")
