"""The one forum topic that gets cards and alerts, and who may act in it. There is no default."""

from typing import Annotated, Final

from msgspec import Meta

from pipelines.history.practice import Practice, read_practice
from pipelines.ledger.home import Home
from pipelines.records.authority import Destination
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from pipelines.records.practice import ReviewTopicSet, Staff
from pipelines.records.units import LARGEST_ID, Language
from workbench.bells import CARDS
from workbench.posts.posting import Post, post, posted
from workbench.practice.ledger import locked_practice
from workbench.roster.rooms import rooms_in_use
from workbench.shelf import Shelf
from workbench.wording.phrases import Phrases

_GREETING: Final = "greeting"


class TopicForm(Value):
    review_chat_id: Annotated[int, Meta(ge=-LARGEST_ID, lt=0)]  # a group's is negative
    review_topic_id: Annotated[int, Meta(ge=2, le=2**31)]  # 1 is General, which takes no sends
    language: Language


def open_review_topic(home: Home, form: TopicForm, by: str) -> bool:
    """Sets the topic and greets it. Returns whether it changed; a repeat is greeted again."""
    changed = set_review_topic(home, form, by)
    greet(home)
    return changed


def set_review_topic(home: Home, form: TopicForm, by: str) -> bool:
    """Returns whether anything changed. Whatever is open then gets a card there."""
    topic = Destination(chat_id=form.review_chat_id, topic_id=form.review_topic_id)
    for room, key in rooms_in_use(home).items():
        # Every member of a group can read all of its topics.
        if room.chat_id == topic.chat_id:
            raise Refusal("review_chat_is_a_customers", field="review_chat_id", key=key)
    with locked_practice(home, by) as (practice, record):
        changed = (practice.review_topic, practice.review_language) != (topic, form.language)
        if changed:
            record(ReviewTopicSet(topic=topic, language=form.language))
    for ledgers in home.customers():  # on a repeat too, in case the first was cut short
        CARDS.ring(home, ledgers.id)
    return changed


def greet(home: Home) -> None:
    """Posts how to use the topic. Whether that arrives shows whether the bot can write there."""
    practice = read_practice(home)
    if practice.review_topic:
        say = Phrases(practice.review_language)
        greeting = Post(
            key=f"{_GREETING} {home.clock().isoformat()}",
            audience="alert",
            destination=practice.review_topic,
            text=f"{say('review_topic.greeting')}\n\n{say('topic_card.help')}",
        )
        post(Shelf(home), greeting)


def clear_review_topic(home: Home, by: str) -> bool:
    with locked_practice(home, by) as (practice, record):
        if practice.review_topic is None:
            return False
        record(ReviewTopicSet(topic=None, language=practice.review_language))
    return True


def acting_operators(practice: Practice) -> dict[int, Staff]:
    """By Telegram id. A coach only reads, wherever they are."""
    operators = (each for each in practice.staff.values() if each.role == "operator")
    return {each.telegram_id: each for each in operators if each.telegram_id}


def standing_lines(home: Home, say: Phrases) -> list[str]:
    """Whether the bot has reached the topic, and who may act there."""
    practice = read_practice(home)
    if practice.review_topic is None:
        return [say("review_topic.none")]
    greetings = [each for each in posted(Shelf(home)) if each.key.startswith(_GREETING)]
    lines = [say("review_topic.greeted", phase=each.phase) for each in greetings[-1:]]
    names = [each.name for each in acting_operators(practice).values()]
    return [*lines, say("review_topic.who", names=names) if names else say("review_topic.nobody")]
