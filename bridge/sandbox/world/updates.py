"""The updates that wait for the bot. One is gone once a poll names a higher offset."""

import asyncio
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from msgspec import Struct

from bridge.sandbox.world.rules import ApiError

MAX_BATCH = 100
MAX_POLL_S = 50
MESSAGE_KEPT_S = 24 * 60 * 60
PRESS_KEPT_S = 150
FIRST_ID = 500_000_001
# An offset further than this past the newest update belongs to another numbering, and is ignored.
_OFFSET_SLACK = 10


class _Update(Struct):
    id: int
    kind: str
    content: object
    made_at: float
    owed: bool = False  # a duplicate, to be served once whatever the offset

    def has_expired(self, now: float) -> bool:
        kept_s = PRESS_KEPT_S if self.kind == "callback_query" else MESSAGE_KEPT_S
        return now - self.made_at > kept_s


class _Poll:
    """A getUpdates in progress, which any thread can wake."""

    def __init__(self) -> None:
        self.woken = asyncio.Event()
        self._loop = asyncio.get_running_loop()

    def wake(self) -> None:
        self._loop.call_soon_threadsafe(self.woken.set)


class Updates:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._next_id = FIRST_ID
        self._made: dict[int, _Update] = {}
        self._waiting: list[_Update] = []
        self._late: list[tuple[str, object]] = []
        self._delaying = False
        self._allowed: tuple[str, ...] = ()
        self._poll: _Poll | None = None

    def add(self, kind: str, content: object) -> int | None:
        """Queue any content under any key. It gets no id if it is delayed or is not wanted."""
        with self._changed:
            if self._delaying:
                self._late.append((kind, content))
                return None
            if self._allowed and kind not in self._allowed:
                return None
            update = _Update(self._next_id, kind, content, time.monotonic())
            self._next_id += 1
            self._made[update.id] = update
            self._queue(update)
            return update.id

    def add_undecodable(self) -> int | None:
        """A message without the fields that every client requires."""
        return self.add("message", {"chat": "?", "date": "?"})

    def repeat(self, update_id: int | None = None) -> None:
        """Serve an update again under its own id, by default the last, confirmed or not."""
        with self._changed:
            first = self._made.get(update_id or self._next_id - 1)
            if first is None:
                raise ValueError("there is no such update to repeat")
            self._queue(_Update(first.id, first.kind, first.content, time.monotonic(), owed=True))

    @contextmanager
    def delayed(self) -> Iterator[None]:
        """What people do inside the block reaches the bot only at `deliver_late`."""
        self._delaying = True
        try:
            yield
        finally:
            self._delaying = False

    def deliver_late(self) -> None:
        with self._changed:
            late, self._late = self._late, []
            for kind, content in late:
                self.add(kind, content)

    def renumber(self, next_id: int) -> None:
        """As Telegram does after a quiet week: the next id may be lower than the last."""
        with self._changed:
            self._next_id = next_id

    def age(self, seconds: float) -> None:
        with self._changed:
            for update in self._waiting:
                update.made_at -= seconds

    def unconfirmed(self) -> list[int]:
        with self._changed:
            self._drop_expired()
            return [update.id for update in self._waiting]

    def wait_until_confirmed(self, timeout: float = 20) -> None:
        """Return once the bot has moved its offset past every update."""
        with self._changed:
            if not self._changed.wait_for(lambda: not self.unconfirmed(), timeout):
                raise TimeoutError(f"the bot left updates unconfirmed for {timeout} s")

    async def poll(
        self, offset: int, limit: int, timeout: float, allowed: tuple[str, ...] | None
    ) -> list[dict[str, object]]:
        """Answer a getUpdates. A newer one ends this one with a 409."""
        poll = self._begin(offset, allowed)
        try:
            batch = self._batch(limit)
            if batch or timeout <= 0:
                return batch
            with suppress(TimeoutError):
                await asyncio.wait_for(poll.woken.wait(), min(timeout, MAX_POLL_S))
            if self._poll is not poll:
                raise ApiError(409, "Conflict: terminated by other getUpdates request")
            return self._batch(limit)
        finally:
            with self._changed:
                if self._poll is poll:
                    self._poll = None

    def _begin(self, offset: int, allowed: tuple[str, ...] | None) -> _Poll:
        with self._changed:
            if self._poll:
                self._poll.wake()
            self._poll = _Poll()
            if allowed is not None:
                self._allowed = allowed
            if offset < 0:
                self._waiting = self._waiting[offset:]
            elif offset <= self._next_id + _OFFSET_SLACK:
                self._waiting = [each for each in self._waiting if each.owed or each.id >= offset]
            self._changed.notify_all()
            return self._poll

    def _batch(self, limit: int) -> list[dict[str, object]]:
        with self._changed:
            self._drop_expired()
            batch = self._waiting[: min(max(limit, 1), MAX_BATCH)]
            for update in batch:
                update.owed = False
            return [{"update_id": update.id, update.kind: update.content} for update in batch]

    def _queue(self, update: _Update) -> None:
        self._waiting.append(update)
        if self._poll:
            self._poll.wake()

    def _drop_expired(self) -> None:
        now = time.monotonic()
        self._waiting = [update for update in self._waiting if not update.has_expired(now)]
