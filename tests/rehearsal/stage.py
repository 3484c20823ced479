"""A practice on a clock that moves, with the real bridge between its home and the sandbox."""

import asyncio
from collections import defaultdict
from contextlib import AsyncExitStack, nullcontext
from datetime import datetime, time, timedelta

from bridge.log import Log
from bridge.pace import Pace
from bridge.sandbox import Sandbox, running
from bridge.service import Bridge
from bridge.transport import Access, connected
from pipelines.records.units import KST
from tests.support.builders import OPERATOR, START, TOKEN, Bench, d
from tests.support.review_topic import MINA, STAFF_ROOM, TOPIC, open_staff_room
from workbench.agenda import outages
from workbench.bridge_lock import sole_bridge
from workbench.catalog.sheet import starter_catalog
from workbench.catalog.versions import approve_catalog
from workbench.posts.posting import posted
from workbench.practice.settings import TelegramSettings
from workbench.review_topic.topic import TopicForm, set_review_topic
from workbench.shelf import Shelf
from workbench.wording.phrases import Phrases

_BETWEEN_PULSES = outages.SHORTEST * 0.75


class _Unpaced(Pace):
    """Telegram's limits count real seconds, and here a morning passes in one."""

    def sending_to(self, chat_id, stopping, *, is_urgent=False):
        return nullcontext()

    async def slot(self):
        pass


class Stage(Bench):
    """A context manager. The bridge works only in `run_bridge`, so a seed gives one story."""

    def __init__(self, folder, first_day):
        super().__init__(folder / "home", now=datetime.combine(d(first_day), time(5), KST))
        self.folder = folder
        self.sandbox = Sandbox(self.clock)
        self.bridge_log = []
        self.posts = defaultdict(set)  # by chat: the ids of the messages that need no approval
        self._bridge = None
        open_staff_room(self.sandbox)
        approve_catalog(self.home, starter_catalog(), OPERATOR)
        self.hire("Mina", telegram_id=MINA)
        topic = TopicForm(review_chat_id=STAFF_ROOM, review_topic_id=TOPIC, language="ko")
        set_review_topic(self.home, topic, OPERATOR)

    def __enter__(self):
        self._loop = asyncio.Runner()
        self.start_bridge()
        return self

    def __exit__(self, *_):
        self.stop_bridge()
        self._loop.close()

    @property
    def day(self):
        """The N of the practice's D+N."""
        return (self.home.today() - START).days + 1

    @property
    def is_up(self):
        return self._bridge is not None

    def start_bridge(self):
        self._connection = AsyncExitStack()
        self._bridge = self._loop.run(self._connect())

    def stop_bridge(self):
        if self.is_up:
            self._loop.run(self._connection.aclose())
            self._bridge = None

    def run_bridge(self):
        """It answers what people have sent, does what the clock asks, and empties the outbox."""
        if self.is_up:
            self._loop.run(self._bridge.run_once(asyncio.Event()))

    def wait(self, **duration):
        self._pass(timedelta(**duration))

    def wait_until(self, day, hour, minute=0):
        moment = datetime.combine(d(day), time(hour, minute), KST)
        while self.clock.now < moment:
            self._pass(min(_BETWEEN_PULSES, moment - self.clock.now))

    def note_posts(self):
        """Their records last only for days."""
        for ledgers in self.home.customers():
            for record in posted(Shelf(self.home, ledgers)):
                self.posts[record.destination.chat_id].add(record.message_id)

    def _pass(self, duration):
        """Of all that a bridge does in idle time, only its pulse leaves a trace."""
        self.clock.now += duration
        self.sandbox.pass_time(duration.total_seconds())
        if self.is_up:
            outages.note_alive(self.home, has_prompts=True)

    async def _connect(self):
        log = Log(Phrases("en"), self.bridge_log.append)
        served = self._connection.enter_context(running(self.sandbox))
        self._connection.enter_context(sole_bridge(self.home))
        access = Access(TOKEN, served.url, TelegramSettings())
        transport = await self._connection.enter_async_context(connected(access))
        pace = _Unpaced(self.clock, log)
        return Bridge(self.home, transport, pace, log)
