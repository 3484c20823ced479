"""People in chats with the bot, with no network: the real routes and outbox, and no transport."""

from dataclasses import dataclass, field
from datetime import timedelta
from itertools import count

from bridge.chores import Chores
from bridge.log import Log
from bridge.routes import Routes
from pipelines.records.authority import Destination
from tests.support.builders import OPERATOR
from workbench.bells import POSTS
from workbench.chat.incoming import Pressed, Said
from workbench.checkin.saving import saved_record, values_of
from workbench.posts import dispatch
from workbench.review_topic.topic import TopicForm, set_review_topic
from workbench.roster.chat import set_daily_flow
from workbench.wording.phrases import Phrases

REVIEW = Destination(chat_id=-900, topic_id=7)
# An ordinary morning, as one answer to each question of the daily check-in. A list is a button.
MORNING = (
    "77.9",
    "1,930",
    "탄231 단122 지57",
    "Meal 1 오트밀\nMeal 2 제육덮밥",
    "2리터",
    "6시간 반",
    ["3"],
    ["4"],
    ["4"],
    "3 2",
    "걷기 40분",
    ["없음"],
)
SHORT = MORNING[:3]
UNKNOWN, BACK = ["잘 모르겠어요"], ["이전 답 수정"]


@dataclass
class Sent:
    place: Destination
    id: int
    text: str
    buttons: dict  # callback data by label


@dataclass
class Chats:
    """Every chat of one practice. What the bridge would send is kept in `sent`."""

    bench: object
    sent: list = field(default_factory=list)
    log: list = field(default_factory=list)
    first_id: int = 1
    loses_next: bool = False  # the next send is made, and never confirmed

    def __post_init__(self):
        self.ids = count(self.first_id)
        self.restart()

    def restart(self):
        log = Log(Phrases("en"), self.log.append)
        self.routes, self.chores = Routes(self.bench.home, log), Chores(self.bench.home, log)

    def person(self, user_id=1001, chat_id=None, topic_id=None):
        return Person(self, user_id, Destination(chat_id=chat_id or user_id, topic_id=topic_id))

    def with_review_topic(self):
        form = TopicForm(
            review_chat_id=REVIEW.chat_id, review_topic_id=REVIEW.topic_id, language="ko"
        )
        set_review_topic(self.bench.home, form, OPERATOR)
        return self.person(7001, REVIEW.chat_id, REVIEW.topic_id)

    def answer(self, update):
        handled = self.routes.answer([update]).get(update)
        if handled and handled.remainder:
            handled.remainder()
        self.deliver()
        return handled

    def deliver(self):
        for name in POSTS.ringing(self.bench.home):
            lane = dispatch.lane_named(self.bench.home, name)
            while lane and (record := dispatch.next_waiting(lane)):
                ready = dispatch.reserve(lane.shelf, record)
                buttons = {label: data for row in ready.keyboard for label, data in row}
                self.sent.append(Sent(record.destination, next(self.ids), ready.text, buttons))
                if self.loses_next:
                    dispatch.settle(lane.shelf, record, "unknown", cause="timeout")
                else:
                    dispatch.settle(lane.shelf, record, "delivered", message_id=self.sent[-1].id)
                self.loses_next = False

    def saved(self, flow="daily", day=None, key="c001"):
        case = self.bench.case(key)
        record = saved_record(case.customer, flow, day or case.today)
        return record and values_of(record.observed)

    def wait(self, **duration):
        self.bench.clock.now += timedelta(**duration)


@dataclass
class Person:
    """Saying or pressing something returns the texts that it brought into this chat."""

    chats: Chats
    user_id: int
    place: Destination

    @property
    def received(self):
        return [each for each in self.chats.sent if each.place == self.place]

    @property
    def card(self):
        return self.received[-1]

    def say(self, text, **changes):
        return self.send(Said(**self.envelope() | {"text": text} | changes))

    def press(self, label, on=None, **changes):
        return self.send(self.pressing(label, on, **changes))

    def pressing(self, label, on=None, **changes):
        on = on or self.card
        pressed = {"message_id": on.id, "query_id": "q", "data": on.buttons[label]}
        return Pressed(**self.envelope() | pressed | changes)

    def follow(self, link):
        return self.say(f"/start {link.partition('=')[2]}")

    def go_through(self, *answers):
        """Types each text and presses each [label], and returns the replies to the last."""
        for answer in answers:
            replies = self.press(*answer) if isinstance(answer, list) else self.say(answer)
        return replies

    def check_in(self, *answers):
        """Gives the answers, by default `MORNING`, saves them, and returns the confirmation."""
        return self.go_through("/checkin", *answers or MORNING, ["저장하기"])[-1]

    def send(self, update):
        before = len(self.received)
        self.last, self.handled = update, self.chats.answer(update)
        return [each.text for each in self.received[before:]]

    def envelope(self):
        identity, now = next(self.chats.ids), self.chats.bench.clock()
        sender = {"user_id": self.user_id, "place": self.place}
        return {"id": identity, "message_id": identity, "at": now} | sender


def progress(done, follow_ups=0):
    """A daily card's line of progress, after so many answers."""
    return f"진행 {done}/{len(MORNING) + follow_ups}"


def asked(person):
    """The progress and the title of the latest card."""
    lines = person.card.text.splitlines()
    return [line for line in lines if line.startswith(("진행 ", "Progress ", "["))]


def events(desk):
    """What c001's ledger of observations holds."""
    return [row.event for row in desk.case().customer.observations()]


def shorten(desk):
    """Gives c001 the check-in of three questions, which SHORT answers."""
    set_daily_flow(desk.home, desk.ledgers, "short", OPERATOR)


def files_holding(desk, text):
    files = (path for path in desk.home.path.rglob("*") if path.is_file())
    return [path for path in files if text.encode() in path.read_bytes()]
