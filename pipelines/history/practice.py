"""The practice as its stream leaves it: the approved policy, the features, the epoch and staff."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from pipelines.ledger.home import Home
from pipelines.ledger.rows import Row
from pipelines.records.authority import Destination
from pipelines.records.event import digest_of
from pipelines.records.foods import Catalog, Food
from pipelines.records.policy import Policy
from pipelines.records.practice import (
    FEATURES,
    BackupRestored,
    Bot,
    BotTested,
    CatalogApproved,
    CustomerErased,
    Feature,
    FeatureEnabled,
    FeaturesDisabled,
    PolicyApproved,
    PracticeEvent,
    Principle,
    PrinciplesApproved,
    ReviewTopicSet,
    Staff,
    StaffRemoved,
    StaffSet,
)
from pipelines.records.units import Language


@dataclass
class Practice:
    rows: int = 0
    policies: list[Row[PolicyApproved]] = field(default_factory=list)
    catalogs: list[Row[CatalogApproved]] = field(default_factory=list)
    principle_versions: list[Row[PrinciplesApproved]] = field(default_factory=list)
    features: frozenset[Feature] = frozenset({"analytics"})
    epoch: int = 0
    tested_bot: Bot | None = None
    review_topic: Destination | None = None
    review_language: Language = "ko"
    staff: dict[str, Staff] = field(default_factory=dict)  # by id
    erased: set[str] = field(default_factory=set)  # customers, by id

    @property
    def policy(self) -> Policy | None:
        return self.policies[-1].event.policy if self.policies else None

    @property
    def policy_digest(self) -> str | None:
        return digest_of(self.policy) if self.policy else None

    @property
    def catalog(self) -> Catalog | None:
        return self.catalog_at(len(self.catalogs)) if self.catalogs else None

    @property
    def catalog_digest(self) -> str | None:
        return self.catalogs[-1].event.digest if self.catalogs else None

    @property
    def principles(self) -> tuple[Principle, ...]:
        return self.principles_at(len(self.principle_versions))

    def principles_at(self, version: int) -> tuple[Principle, ...]:
        """Versions count from one, and before the first there are no principles."""
        versions = self.principle_versions[:version]
        return versions[-1].event.principles if versions else ()

    def catalog_at(self, version: int) -> Catalog:
        """Versions count from one."""
        foods: dict[str, Food] = {}
        for row in self.catalogs[:version]:
            foods |= {food.id: food for food in row.event.foods}
            for removed in row.event.removed:
                del foods[removed]
        ordered = tuple(foods[each] for each in sorted(foods))
        return Catalog(foods=ordered, digest=self.catalogs[version - 1].event.digest)


@dataclass(kw_only=True)
class SupposedPractice(Practice):
    """A practice with every feature on and a policy that nobody has approved, to try it out."""

    supposed: Policy
    features: frozenset[Feature] = frozenset(FEATURES)

    @property
    def policy(self) -> Policy:
        return self.supposed


def read_practice(home: Home, known_at: datetime | None = None) -> Practice:
    return fold_practice(home.practice.rows(known_at))


def fold_practice(rows: Iterable[Row[PracticeEvent]]) -> Practice:
    practice = Practice()
    for row in rows:
        practice.rows = row.envelope.seq
        match row.event:
            case PolicyApproved() as approved:
                practice.policies.append(Row(row.envelope, approved))
            case CatalogApproved() as version:
                practice.catalogs.append(Row(row.envelope, version))
            case PrinciplesApproved() as principles:
                practice.principle_versions.append(Row(row.envelope, principles))
            case FeatureEnabled(feature=feature):
                practice.features |= {feature}
            case FeaturesDisabled(features=features, epoch=epoch):
                practice.features -= set(features)
                practice.epoch = epoch
            case BotTested(bot=bot, epoch=epoch):
                practice.tested_bot = bot
                practice.epoch = epoch
            case ReviewTopicSet(topic=topic, language=language):
                practice.review_topic, practice.review_language = topic, language
            case StaffSet(staff=staff):
                practice.staff[staff.id] = staff
            case StaffRemoved(staff_id=staff_id):
                practice.staff.pop(staff_id, None)  # a restore repeats every removal
            case CustomerErased(customer=customer):
                practice.erased.add(customer)
            case BackupRestored(epoch=epoch):
                practice.epoch = epoch
    return practice
