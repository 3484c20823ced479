"""Carries posts to Telegram: each lane in order, and all lanes side by side."""

import asyncio
from asyncio import to_thread
from collections import deque
from functools import partial
from typing import Final

from bridge.log import Log
from bridge.pace import Pace, rest
from bridge.transport import Failure, Transport
from pipelines.ledger.home import Home
from workbench.bells import POSTS
from workbench.posts import dispatch
from workbench.posts.posting import Posted
from workbench.shelf import Shelf

IDLE_S: Final = 0.5
RETRY_S: Final = 10


class Postman:
    def __init__(self, home: Home, transport: Transport, pace: Pace, log: Log) -> None:
        self._home, self._transport, self._pace = home, transport, pace
        self._log = log
        self._busy_lanes: set[str] = set()
        self._logged: deque[str] = deque(maxlen=1_000)
        self.woken = asyncio.Event()  # set it to have the bells looked at without delay

    async def run(self, stopping: asyncio.Event, *, once: bool = False) -> None:
        """A stop is heeded between sends, so that stopping never leaves a post unknown."""
        async with asyncio.TaskGroup() as lanes:
            while not stopping.is_set():
                self.woken.clear()
                for name in self._unattended():
                    self._busy_lanes.add(name)
                    lanes.create_task(self._serve(name, stopping, once))
                if once:
                    return
                await rest(self.woken, IDLE_S)

    def _unattended(self) -> list[str]:
        names = []
        with self._log.contained():
            names = POSTS.ringing(self._home)
        return [name for name in names if name not in self._busy_lanes]

    async def _serve(self, name: str, stopping: asyncio.Event, once: bool) -> None:
        is_empty = False
        with self._log.contained():
            is_empty = await self._empty(name, stopping)
        if not (is_empty or once):
            await rest(stopping, RETRY_S)
        self._busy_lanes.remove(name)

    async def _empty(self, name: str, stopping: asyncio.Event) -> bool:
        """Sends the lane's posts in order. False if one has to wait, and so holds up the rest."""
        lane = dispatch.lane_named(self._home, name)
        while lane and (record := await to_thread(dispatch.next_waiting, lane)):
            is_urgent = record.audience == "alert"
            async with self._pace.sending_to(
                record.destination.chat_id, stopping, is_urgent=is_urgent
            ):
                if stopping.is_set() or not await self._deliver(lane.shelf, record):
                    return False
        return True

    async def _deliver(self, shelf: Shelf, record: Posted) -> bool:
        """Returns whether the lane may go on to its next post."""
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
        """Logs it once, however often a post that waits is tried again."""
        line = self._log.say(f"bridge.post_{phase}", post=record.id, cause=failure.cause)
        if line not in self._logged:
            self._logged.append(line)
            self._log.write(line)
