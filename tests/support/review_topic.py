"""A practice on today's date with a review topic, a sandbox, and the real bridge as a process."""

from contextlib import contextmanager

from bridge.sandbox import Seat
from tests.support.builders import OPERATOR, PASSWORD, TOKEN
from tests.support.processes import started
from workbench.practice.staff import add_staff
from workbench.review_topic.topic import TopicForm, set_review_topic

STAFF_ROOM, TOPIC, OTHER_TOPIC = -1009001, 2, 3
MINA, JUN, COACH, STRANGER = 7001, 7002, 7003, 7004


def with_review_topic(home, language="en"):
    """Mina and Jun are operators, and the coach has a Telegram id too."""
    for name, role, user_id in [
        ("Mina", "operator", MINA),
        ("Jun", "operator", JUN),
        ("Coach", "coach", COACH),
    ]:
        add_staff(home, name, role, PASSWORD, OPERATOR, telegram_id=user_id)
    form = TopicForm(review_chat_id=STAFF_ROOM, review_topic_id=TOPIC, language=language)
    set_review_topic(home, form, OPERATOR)


def open_staff_room(sandbox):
    topics, members = [TOPIC, OTHER_TOPIC], [MINA, JUN, STRANGER]
    sandbox.add_chat(STAFF_ROOM, "Staff room", forum=True, topics=topics, members=members)


def in_topic(sandbox, user_id, topic_id=TOPIC, **options):
    return Seat(sandbox, user_id, STAFF_ROOM, topic_id, **options)


@contextmanager
def bridge_process(home, served, *options):
    variables = {"COACHBENCH_TELEGRAM_TOKEN": TOKEN, "COACHBENCH_TELEGRAM_API": served.url}
    with started("coachbench-bridge", home.path, "run", *options, **variables) as process:
        yield process
