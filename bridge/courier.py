"""Carries the outbox's requests to Telegram: preflight, reserve, one call, record."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Final

from aiolimiter import AsyncLimiter

from bridge.transport import Failure, Transport
from pipelines.history.practice import read_practice
from pipelines.records.adaptive import WeekChart
from pipelines.records.findings import Refusal
from workbench.outbox.dispatch import Outbox, Request
from workbench.wording.phrases import Phrases

IDLE_S: Final = 0.5
RETRY_PREFLIGHT_AFTER: Final = timedelta(seconds=30)
# Under Telegram's 30 a second in all, one a second in a chat, and 20 a minute in a group.
MESSAGES_A_SECOND: Final = 20
PRIVATE_GAP_S: Final = 1.1
GROUP_GAP_S: Final = 3.3


class Courier:
    def __init__(
        self, outbox: Outbox, transport: Transport, say: Phrases, log: Callable[[str], None]
    ) -> None:
        self._outbox, self._transport, self._say, self._log = outbox, transport, say, log
        self._clock = outbox.home.clock
        self._overall = AsyncLimiter(1, 1 / MESSAGES_A_SECOND)
        self._by_chat: dict[int, AsyncLimiter] = {}
        self._paused_until = outbox.paused_until()
        self._put_off_until: dict[str, datetime] = {}

    async def run(self, stopping: asyncio.Event, *, once: bool = False) -> None:
        """A stop is heeded between sends, so that stopping never leaves a delivery unknown."""
        while not stopping.is_set():
            for request in list(self._outbox.waiting()):
                await self._sit_out_pause(stopping)
                if stopping.is_set():
                    return
                if self._is_due(request):
                    await self._try(request)
            if once:
                return
            await rest(stopping, IDLE_S)

    async def _try(self, request: Request) -> None:
        try:
            await self._deliver(request)
        except Refusal as refusal:  # a damaged ledger or a full disk stops this customer alone
            self._put_off(request)
            self._log(self._say.refusal(refusal))

    async def _deliver(self, request: Request) -> None:
        await self._pace(request.destination.chat_id)
        if obstacle := await self._preflight(request):
            self._heed(obstacle)
            self._put_off(request)
            self._outbox.defer(request, obstacle.cause)
            self._report(request)
            return

        image = await asyncio.to_thread(_drawn, request.chart) if request.chart else None
        reserved = self._outbox.reserve(request, self._transport.bot)
        if reserved is None:
            self._report(request)
            return
        receipt = await self._transport.send(reserved.reservation.destination, reserved.text, image)
        if isinstance(receipt, Failure):
            self._heed(receipt)
            self._outbox.record_unknown(reserved, receipt.cause, receipt.retry_after_s)
        else:
            self._outbox.record_receipt(reserved, receipt)
        self._report(request)

    async def _preflight(self, request: Request) -> Failure | None:
        if read_practice(self._outbox.home).tested_bot != self._transport.bot:
            return Failure("bot_untested")
        return await self._transport.preflight(request.destination)

    async def _pace(self, chat_id: int) -> None:
        gap_s = GROUP_GAP_S if chat_id < 0 else PRIVATE_GAP_S
        await self._by_chat.setdefault(chat_id, AsyncLimiter(1, gap_s)).acquire()
        await self._overall.acquire()

    def _heed(self, failure: Failure) -> None:
        if failure.retry_after_s:
            self._paused_until = self._clock() + timedelta(seconds=failure.retry_after_s)

    async def _sit_out_pause(self, stopping: asyncio.Event) -> None:
        if (
            self._paused_until
            and (left_s := (self._paused_until - self._clock()).total_seconds()) > 0
        ):
            self._log(self._say("bridge.paused", moment=self._paused_until))
            await rest(stopping, left_s)
        self._paused_until = None

    def _is_due(self, request: Request) -> bool:
        not_before = self._put_off_until.get(request.revision)
        return not_before is None or not_before <= self._clock()

    def _put_off(self, request: Request) -> None:
        self._put_off_until[request.revision] = self._clock() + RETRY_PREFLIGHT_AFTER

    def _report(self, request: Request) -> None:
        """What the ledger now says, by the revision's id: no name and no text."""
        if delivery := self._outbox.delivery(request):
            self._log(
                self._say(
                    f"bridge.{delivery.state}", revision=request.revision, cause=delivery.cause
                )
            )


def _drawn(chart: WeekChart) -> bytes:
    # Imported late, since a bridge that sends no report should not carry the chart libraries.
    from workbench.reports.images import week_chart_png

    return week_chart_png(chart)


async def rest(stopping: asyncio.Event, seconds: float) -> None:
    """Sleeps, but no longer than until a stop is asked for."""
    with suppress(TimeoutError):
        await asyncio.wait_for(stopping.wait(), seconds)
