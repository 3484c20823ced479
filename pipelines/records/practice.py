"""The practice's stream: policy, catalog and principles, features, the epoch, bot and staff."""

from datetime import datetime
from typing import Final, Literal, get_args

from pipelines.records.authority import Destination
from pipelines.records.event import Event, Value
from pipelines.records.foods import Food
from pipelines.records.policy import Policy
from pipelines.records.units import Language

Feature = Literal["analytics", "candidates", "activation", "delivery", "hand_over"]
FEATURES: Final[tuple[Feature, ...]] = get_args(Feature)
Role = Literal["operator", "coach"]
ROLES: Final[tuple[Role, ...]] = get_args(Role)


class Staff(Value):
    id: str  # random, so that a later account of the same name inherits no customers
    name: str
    role: Role
    password_hash: str
    telegram_id: int | None = None


class Bot(Value):
    """Which bot, on which server: a test through the sandbox says nothing of a real one."""

    id: int
    username: str
    host: str


class Principle(Value):
    id: str
    text: str
    source: str


class PolicyApproved(Event):
    policy: Policy


class CatalogApproved(Event):
    """Only what differs from the version before, since every action reads this stream."""

    digest: str  # of the whole version
    foods: tuple[Food, ...] = ()  # new or changed
    removed: tuple[str, ...] = ()


class PrinciplesApproved(Event):
    principles: tuple[Principle, ...]


class FeatureEnabled(Event):
    feature: Feature


class FeaturesDisabled(Event):
    features: tuple[Feature, ...]
    epoch: int


class BotTested(Event):
    bot: Bot
    chat_id: int
    message_id: int
    epoch: int


class ReviewTopicSet(Event):
    topic: Destination | None  # None sends no cards
    language: Language  # of the cards


class StaffSet(Event):
    staff: Staff


class StaffRemoved(Event):
    staff_id: str


class CustomerErased(Event):
    """The tombstone. It is all that stays of them."""

    customer: str  # their random id


class BackupRestored(Event):
    made_at: datetime | None  # None for a repair without a backup
    epoch: int
    customer: str | None = None  # the id of the one who was repaired, if it was only one


PracticeEvent = (
    PolicyApproved
    | CatalogApproved
    | PrinciplesApproved
    | FeatureEnabled
    | FeaturesDisabled
    | BotTested
    | ReviewTopicSet
    | StaffSet
    | StaffRemoved
    | CustomerErased
    | BackupRestored
)
