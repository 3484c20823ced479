"""Keeps all sends under Telegram's limits, while those to different chats overlap."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from time import monotonic
from typing import Final

from aiolimiter import AsyncLimiter

from bridge.log import Log
from bridge.transport import Failure
from pipelines.records.units import Clock

# Under Telegram's 30 a second in all, one a second in a chat, and 20 a minute in a group.
MESSAGES_A_SECOND: Final = 25
PRIVATE_GAP_S: Final = 1.1
GROUP_GAP_S: Final = 3.3
IN_FLIGHT: Final = 16  # also the most that one crash can leave unknown


@dataclass
class _Chat:
    """Ordinary sends wait in `queue` first, so an alert waits behind one of them at most."""

    queue: asyncio.Lock = field(default_factory=asyncio.Lock)
    sending: asyncio.Lock = field(default_factory=asyncio.Lock)
    free_at: float = 0  # by the monotonic clock


class Pace:
    def __init__(self, clock: Clock, log: Log) -> None:
        self._clock, self._log = clock, log
        self._overall = AsyncLimiter(1, 1 / MESSAGES_A_SECOND)
        self._in_flight = asyncio.Semaphore(IN_FLIGHT)
        self._chats: defaultdict[int, _Chat] = defaultdict(_Chat)
        self._paused_until: datetime | None = None
        self._announced: datetime | None = None

    @asynccontextmanager
    async def sending_to(
        self, chat_id: int, stopping: asyncio.Event, *, is_urgent: bool = False
    ) -> AsyncIterator[None]:
        """The chat is the caller's alone for one send. A stop cuts every wait short."""
        chat = self._chats[chat_id]
        async with nullcontext() if is_urgent else chat.queue, chat.sending:
            await rest(stopping, chat.free_at - monotonic())
            async with self._in_flight:
                await self._sit_out_pause(stopping)
                try:
                    yield
                finally:
                    chat.free_at = monotonic() + (GROUP_GAP_S if chat_id < 0 else PRIVATE_GAP_S)

    async def slot(self) -> None:
        """To await at the last moment before the call, so that slow disks cannot bunch calls up."""
        await self._overall.acquire()

    @property
    def is_paused(self) -> bool:
        return self._paused_until is not None and self._paused_until > self._clock()

    def pause_until(self, moment: datetime | None) -> None:
        self._paused_until = max(filter(None, (self._paused_until, moment)), default=None)

    def heed(self, failure: Failure) -> None:
        if failure.retry_after_s:
            self.pause_until(self._clock() + timedelta(seconds=failure.retry_after_s))

    async def _sit_out_pause(self, stopping: asyncio.Event) -> None:
        sat_out = None
        while (end := self._paused_until) and end != sat_out and self.is_paused:
            if end != self._announced:
                self._announced = end
                self._log.tell("bridge.paused", moment=end)
            await rest(stopping, (end - self._clock()).total_seconds())
            sat_out = end
        if not stopping.is_set():
            self._paused_until = None


async def rest(until: asyncio.Event, seconds: float) -> None:
    """Sleeps, but no longer than until the event is set."""
    if seconds > 0:
        with suppress(TimeoutError):
            await asyncio.wait_for(until.wait(), seconds)
