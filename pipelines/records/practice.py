"""The practice's stream: policy versions, features, the epoch and the bot."""

from typing import Final, Literal, get_args

from pipelines.records.event import Event, Value
from pipelines.records.policy import Policy

Feature = Literal["analytics", "candidates", "activation", "delivery", "hand_over"]
FEATURES: Final[tuple[Feature, ...]] = get_args(Feature)


class Bot(Value):
    """Which bot, on which server: a test through the sandbox says nothing of a real one."""

    id: int
    username: str
    host: str


class PolicyApproved(Event):
    policy: Policy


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


PracticeEvent = PolicyApproved | FeatureEnabled | FeaturesDisabled | BotTested
