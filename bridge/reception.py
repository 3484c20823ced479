"""Receives updates by long polling, and has them answered.

An update is on the disk before the offset moves past it, and is answered apart from the polling.
"""

import asyncio
from asyncio import to_thread
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import monotonic
from typing import Final

from bridge.log import Log
from bridge.pace import rest
from bridge.routes import Routes
from bridge.transport import Failure, Transport
from bridge.updates import decoded, update_id
from workbench.chat.inbox import Inbox
from workbench.chat.incoming import Handled, Incoming, Pressed

LONG_POLL_S: Final = 25
SHORTEST_POLL_S: Final = 0.2  # for a server that does not hold an empty poll
RETRY_POLL_S: Final = 3
RETRY_ANSWER_S: Final = 10
IDLE_S: Final = 0.5
ROUND: Final = 50  # updates answered together, which share the cost of running the pipelines


class Reception:
    def __init__(self, routes: Routes, transport: Transport, log: Log) -> None:
        self._routes, self._transport, self._log = routes, transport, log
        self._inbox = Inbox(routes.home)
        self._waiting = self._inbox.unanswered()
        self._put_off_until: dict[int, float] = {}  # by chat, whose updates must stay in order
        self._unconcluded: set[int] = set()  # chats whose last answer has a remainder
        self._arrived = asyncio.Event()
        self._offset: int | None = None
        self._trouble: str | None = None

    async def poll(self, stopping: asyncio.Event, *, once: bool = False) -> None:
        """It can be cancelled at any moment: what is not stored yet is not confirmed either."""
        # A thread of its own, so that storing never queues behind work on the ledgers.
        with ThreadPoolExecutor(1) as storing:
            while not stopping.is_set():
                began, pause_s = monotonic(), float(RETRY_POLL_S)
                with self._log.contained():
                    pause_s = await self._read(storing, 0 if once else LONG_POLL_S)
                if once and pause_s:
                    return
                await rest(stopping, began + pause_s - monotonic())

    async def answer(
        self, stopping: asyncio.Event, posted: asyncio.Event, *, once: bool = False
    ) -> None:
        """Answers stored updates in rounds, and sets `posted` when there may be posts to send."""
        async with asyncio.TaskGroup() as errands:
            while not stopping.is_set():
                self._arrived.clear()
                if updates := self._next_round():
                    for update, handled in await self._answered(updates):
                        errands.create_task(self._finish(update, handled))
                        if handled.remainder:
                            self._unconcluded.add(update.place.chat_id)
                            errands.create_task(self._conclude(update, handled.remainder, posted))
                    posted.set()
                elif once and not self._unconcluded:
                    return
                else:
                    await rest(self._arrived, IDLE_S)

    async def _read(self, storing: ThreadPoolExecutor, wait_s: int) -> float:
        """Returns how long after this poll began the next may."""
        batch = await self._transport.updates(self._offset, wait_s)
        if isinstance(batch, Failure):
            if batch.cause != self._trouble:
                self._log.tell("bridge.poll_failed", cause=batch.cause)
            self._trouble = batch.cause
            return max(RETRY_POLL_S, batch.retry_after_s or 0)
        self._trouble, now = None, self._routes.home.clock()
        updates = [update for raw in batch if (update := decoded(raw, now))]
        if updates:
            loop = asyncio.get_running_loop()
            await loop.run_in_executor(storing, self._store, updates, loop)
        # No offset after an empty poll: following a quiet week, ids can start lower.
        ids = [identity for raw in batch if (identity := update_id(raw)) is not None]
        before, self._offset = self._offset, max(ids) + 1 if ids else None
        return SHORTEST_POLL_S if self._offset in (None, before) else 0

    def _store(self, updates: list[Incoming], loop: asyncio.AbstractEventLoop) -> None:
        for update in updates:
            if self._inbox.store(update):
                loop.call_soon_threadsafe(self._enqueue, update)

    def _enqueue(self, update: Incoming) -> None:
        self._waiting.append(update)
        self._arrived.set()

    def _next_round(self) -> list[Incoming]:
        """The oldest update of each chat, so that one who floods the bot delays nobody else."""
        oldest: dict[int, Incoming] = {}
        for update in self._waiting:
            chat = update.place.chat_id
            if chat not in self._unconcluded and self._put_off_until.get(chat, 0) <= monotonic():
                oldest.setdefault(chat, update)
        return list(oldest.values())[:ROUND]

    async def _answered(self, updates: list[Incoming]) -> list[tuple[Incoming, Handled]]:
        outcomes = await to_thread(self._routes.answer, updates)
        for update in updates:
            if update not in outcomes:
                self._put_off_until[update.place.chat_id] = monotonic() + RETRY_ANSWER_S
        self._waiting = [update for update in self._waiting if update not in outcomes]
        return list(outcomes.items())

    async def _conclude(
        self, update: Incoming, remainder: Callable[[], None], posted: asyncio.Event
    ) -> None:
        # A thread of its own: a few waits for a model would fill the pool that all else shares.
        waiting = ThreadPoolExecutor(1)
        concluded = asyncio.get_running_loop().run_in_executor(waiting, remainder)
        waiting.shutdown(wait=False)
        await concluded
        self._unconcluded.remove(update.place.chat_id)
        posted.set()
        self._arrived.set()

    async def _finish(self, update: Incoming, handled: Handled) -> None:
        """Answers a press, and fetches a photo.

        Telegram may refuse a late answer to a press, which undoes nothing.
        """
        if isinstance(update, Pressed):
            await self._transport.answer_press(update.query_id, handled.toast)
        if handled.photo:
            with self._log.contained():
                data = await self._transport.download(handled.photo.file_id, handled.photo.limit)
                if not isinstance(data, Failure):
                    await to_thread(handled.photo.keep, data)
                await to_thread(self._inbox.finish, update)
