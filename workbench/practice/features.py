"""Features are switched on in stages, and switching one off voids whatever was under way."""

from typing import Final

from pipelines.history.practice import Practice
from pipelines.ledger.home import Home
from pipelines.records.findings import Refusal
from pipelines.records.practice import (
    FEATURES,
    Bot,
    BotTested,
    Feature,
    FeatureEnabled,
    FeaturesDisabled,
)
from workbench.practice.ledger import locked_practice

# Each feature, with the one that must be on before it.
NEEDS: Final[dict[Feature, Feature]] = {
    "candidates": "analytics",
    "activation": "candidates",
    "delivery": "activation",
    "hand_over": "activation",
}


def require_feature(practice: Practice, feature: Feature) -> None:
    if feature not in practice.features:
        raise Refusal("feature_disabled", feature=feature)


def enable(home: Home, feature: Feature, by: str) -> bool:
    """Returns whether anything changed."""
    with locked_practice(home, by) as (practice, record):
        if feature in practice.features:
            return False
        if feature in NEEDS and NEEDS[feature] not in practice.features:
            raise Refusal("feature_needs_another", feature=feature, needed=NEEDS[feature])
        if feature == "candidates" and practice.policy is None:
            raise Refusal("feature_needs_policy")
        if feature == "delivery" and practice.tested_bot is None:
            raise Refusal("feature_needs_test_message")
        record(FeatureEnabled(feature=feature))
    return True


def disable(home: Home, feature: Feature, by: str) -> tuple[Feature, ...]:
    """Returns the features that went off: this one, and those that need it."""
    with locked_practice(home, by) as (practice, record):
        going = tuple(
            each for each in FEATURES if each in practice.features and _rests_on(each, feature)
        )
        if going:
            record(FeaturesDisabled(features=going, epoch=practice.epoch + 1))
    return going


def record_test_message(home: Home, bot: Bot, chat_id: int, message_id: int, by: str) -> None:
    """A change of bot advances the epoch, so that nothing approved for one goes out by another."""
    with locked_practice(home, by) as (practice, record):
        bot_changed = practice.tested_bot not in (None, bot)
        epoch = practice.epoch + 1 if bot_changed else practice.epoch
        record(BotTested(bot=bot, chat_id=chat_id, message_id=message_id, epoch=epoch))


def _rests_on(feature: Feature, other: Feature) -> bool:
    return feature == other or (feature in NEEDS and _rests_on(NEEDS[feature], other))
