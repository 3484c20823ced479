"""Approving a version of the catalog, and how it differs from the one before."""

from dataclasses import dataclass

from pipelines.history.practice import Practice
from pipelines.ledger.home import Home
from pipelines.records.findings import Finding, Refusal
from pipelines.records.foods import Catalog, Food
from pipelines.records.practice import CatalogApproved
from workbench.bells import CARDS
from workbench.catalog.columns import cells_of
from workbench.catalog.doubts import doubts_about
from workbench.catalog.sheet import MOST_FINDINGS, in_reading_order
from workbench.practice.ledger import locked_practice, require_latest
from workbench.wording.phrases import Phrases


@dataclass(frozen=True)
class Differences:
    added: list[Food]
    changed: list[tuple[Food, Food]]  # as it was, and as it is
    removed: list[Food]

    @classmethod
    def between(cls, before: Catalog | None, after: Catalog) -> "Differences":
        old = {food.id: food for food in before.foods} if before else {}
        new = {food.id: food for food in in_reading_order(after.foods)}
        return cls(
            added=[food for each, food in new.items() if each not in old],
            changed=[
                (old[each], food) for each, food in new.items() if old.get(each, food) != food
            ],
            removed=[food for each, food in old.items() if each not in new],
        )

    def __bool__(self) -> bool:
        return bool(self.added or self.changed or self.removed)

    @property
    def new_rows(self) -> list[Food]:
        return [*self.added, *(food for _, food in self.changed)]

    @property
    def doubts(self) -> list[Finding]:
        """Only about what is new, so that a question is answered once."""
        before = {old.id: old for old, _ in self.changed}
        return [each for food in self.new_rows for each in doubts_about(food, before.get(food.id))]

    def summary(self, say: Phrases) -> str:
        added, changed, removed = len(self.added), len(self.changed), len(self.removed)
        return say("catalog.summary", added=added, changed=changed, removed=removed)

    def lines(self, say: Phrases) -> list[str]:
        """A line for each food. What changed comes first, since it is easiest to overlook."""
        lines = [
            say("catalog.changed", name=new.name(say.language), cells=_changed_cells(say, old, new))
            for old, new in self.changed
        ]
        for kind, foods in (("removed", self.removed), ("added", self.added)):
            lines += [say(f"catalog.{kind}", name=food.name(say.language)) for food in foods]
        return lines


def approve_catalog(
    home: Home, catalog: Catalog, by: str, *, confirmed: bool = False, replaces: str | None = None
) -> Differences:
    """`confirmed` answers its doubts. `replaces` is the digest its author saw, or "" for none."""
    with locked_practice(home, by) as (practice, record):
        differences = Differences.between(practice.catalog, catalog)
        if not differences:
            return differences
        require_latest(replaces, practice.catalog_digest or "")
        if (doubts := differences.doubts) and not confirmed:
            raise Refusal("catalog_doubted", count=len(doubts)).because(doubts[:MOST_FINDINGS])
        removed = tuple(food.id for food in differences.removed)
        record(
            CatalogApproved(
                digest=catalog.digest, foods=tuple(differences.new_rows), removed=removed
            )
        )
    if practice.review_topic:  # a mended allergen may rule out meals that customers already have
        for ledgers in home.customers():
            CARDS.ring(home, ledgers.id)
    return differences


def differences_by_version(practice: Practice) -> list[Differences]:
    """Oldest first, like `practice.catalogs`."""
    versions = [practice.catalog_at(number + 1) for number in range(len(practice.catalogs))]
    return list(map(Differences.between, [None, *versions], versions))


def _changed_cells(say: Phrases, old: Food, new: Food) -> list[str]:
    before, after, blank = cells_of(say, old), cells_of(say, new), say("common.unknown")
    return [
        f"{say(f'food_column.{name}')} {before[name] or blank} → {after[name] or blank}"
        for name in before
        if before[name] != after[name]
    ]
