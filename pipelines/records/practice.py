"""The practice's stream: policy versions, features, the epoch and the bot."""

from typing import Final, Literal, get_args

from pipelines.records.event import Event, Value
from pipelines.records.policy import Policy

Feature = Literal["analytics", "candidates", "activation", "delivery", "hand_over"]
FEATURES: Final[tuple[Feature, ...]] = get_args(Feature)


class Bot(Value, kw_only=True):
    """Which bot, on which server: a test through the sandbox says nothing of a real one."""

    id: int
    username: str
    host: str


class PolicyApproved(Event, kw_only=True):
    policy: Policy


class FeatureEnabled(Event, kw_only=True):
    feature: Feature


class FeaturesDisabled(Event, kw_only=True):
    features: tuple[Feature, ...]
    epoch: int


class BotTested(Event, kw_only=True):
    bot: Bot
    chat_id: int
    message_id: int
    epoch: int


PracticeEvent = PolicyApproved | FeatureEnabled | FeaturesDisabled | BotTested
