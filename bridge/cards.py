"""Carries posts to Telegram: each lane in order, and all lanes side by side."""

import asyncio
from asyncio import to_thread
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Final

from bridge.faults import contained
from bridge.pace import Pace, rest
from bridge.transport import Failure, Transport
from pipelines.ledger.home import Home
from workbench.bells import POSTS
from workbench.posts import dispatch
from workbench.posts.posting import Posted
from workbench.shelf import Shelf
from workbench.wording.phrases import Phrases

IDLE_S: Final = 0.5
RETRY_S: Final = 10


class Postman:
    def __init__(
        self, home: Home, transport: Transport, pace: Pace, say: Phrases, log: Callable[[str], None]
    ) -> None:
        self._home, self._transport, self._pace = home, transport, pace
        self._say, self._log = say, log
        self._walking: set[str] = set()
        self._logged: deque[str] = deque(maxlen=1_000)
        self.woken = asyncio.Event()  # set it to have the bells looked at without delay

    async def run(self, stopping: asyncio.Event, *, once: bool = False) -> None:
        """A stop is heeded between sends, so that stopping never leaves a post unknown."""
        async with asyncio.TaskGroup() as walks:
            while not stopping.is_set():
                self.woken.clear()
                for name in self._unattended():
                    self._walking.add(name)
                    walks.create_task(self._walk(name, stopping, once))
                if once:
                    return
                await rest(self.woken, IDLE_S)

    def _unattended(self) -> list[str]:
        names = []
        with contained(self._say, self._log):
            names = POSTS.ringing(self._home)
        return [name for name in names if name not in self._walking]

    async def _walk(self, name: str, stopping: asyncio.Event, once: bool) -> None:
        is_empty = False
        with contained(self._say, self._log):
            is_empty = await self._empty(name, stopping)
        if not (is_empty or once):
            await rest(stopping, RETRY_S)
        self._walking.remove(name)

    async def _empty(self, name: str, stopping: asyncio.Event) -> bool:
        """False if a post has to wait, and with it those behind it."""
        lane = dispatch.lane_named(self._home, name)
        while lane and (record := await to_thread(dispatch.next_waiting, lane)):
            is_urgent = record.audience == "alert"
            async with self._pace.turn(record.destination.chat_id, stopping, is_urgent=is_urgent):
                if stopping.is_set() or not await self._deliver(lane.shelf, record):
                    return False
        return True

    async def _deliver(self, shelf: Shelf, record: Posted) -> bool:
        if record.destination.topic_id and (
            obstacle := await self._transport.preflight(record.destination)
        ):
            self._pace.heed(obstacle)
            self._report("waiting", record, obstacle)
            return False
        ready = await to_thread(dispatch.reserve, shelf, record)
        if ready is None:
            return True
        settle = partial(dispatch.settle, shelf, record)
        await self._pace.slot()
        if self._pace.is_paused:
            await to_thread(settle, "waiting")
            return True
        receipt = await self._transport.send(
            record.destination, ready.text, keyboard=ready.keyboard
        )
        if not isinstance(receipt, Failure):
            await to_thread(settle, "delivered", message_id=receipt)
            return True
        self._pace.heed(receipt)
        never_left = receipt.cause == "unreachable"
        phase: Final = "waiting" if never_left else "unknown"
        await to_thread(settle, phase, cause=receipt.cause, retry_after_s=receipt.retry_after_s)
        self._report(phase, record, receipt)
        return not never_left

    def _report(self, phase: str, record: Posted, failure: Failure) -> None:
        """Once, however often a post that waits is tried again."""
        line = self._say(f"bridge.post_{phase}", post=record.id, cause=failure.cause)
        if line not in self._logged:
            self._logged.append(line)
            self._log(line)
