"""Carries the outbox's requests to Telegram: preflight, reserve, one call, record."""

import asyncio
from asyncio import to_thread
from datetime import datetime, timedelta
from typing import Final

from bridge.log import Log
from bridge.pace import Pace, rest
from bridge.transport import Failure, Transport
from pipelines.history.practice import read_practice
from pipelines.records.adaptive import WeekChart
from workbench.outbox import Outbox, Request

IDLE_S: Final = 0.5
# Sends overlap only once one is slow, so that a 429 is heard before the next is reserved.
HEAD_START_S: Final = 1
RETRY_PREFLIGHT_AFTER: Final = timedelta(seconds=30)


class Courier:
    def __init__(self, outbox: Outbox, transport: Transport, pace: Pace, log: Log) -> None:
        self._outbox, self._transport, self._pace, self._log = outbox, transport, pace, log
        self._clock = outbox.home.clock
        self._put_off_until: dict[str, datetime] = {}
        self._under_way: set[str] = set()

    async def run(self, stopping: asyncio.Event, *, once: bool = False) -> None:
        """A stop is heeded between sends, so that stopping never leaves a delivery unknown."""
        async with asyncio.TaskGroup() as sends:
            while not stopping.is_set():
                for request in await to_thread(self._due):
                    if not stopping.is_set():
                        self._under_way.add(request.revision)
                        send = sends.create_task(self._try(request, stopping))
                        await asyncio.wait([send], timeout=HEAD_START_S)
                if once:
                    return
                await rest(stopping, IDLE_S)

    def _due(self) -> list[Request]:
        under_way, now = self._under_way.copy(), self._clock()
        due = []
        with self._log.contained():
            for request in self._outbox.waiting():
                not_before = self._put_off_until.get(request.revision, now)
                if request.revision not in under_way and not_before <= now:
                    due.append(request)
        return due

    async def _try(self, request: Request, stopping: asyncio.Event) -> None:
        try:
            async with self._pace.sending_to(request.destination.chat_id, stopping):
                if not stopping.is_set():
                    await self._deliver(request)
                    await to_thread(self._report, request)
        except Exception as error:  # a damaged ledger or a full disk stops this customer alone
            self._put_off(request)
            self._log.error(error)
        self._under_way.remove(request.revision)

    async def _deliver(self, request: Request) -> None:
        outbox = self._outbox
        if obstacle := await self._preflight(request):
            self._pace.heed(obstacle)
            self._put_off(request)
            await to_thread(outbox.defer, request, obstacle.cause)
            return

        image = await to_thread(_drawn, request.chart) if request.chart else None
        reserved = await to_thread(outbox.reserve, request, self._transport.bot)
        if reserved is None:
            return
        await self._pace.slot()
        receipt = await self._transport.send(reserved.reservation.destination, reserved.text, image)
        if isinstance(receipt, Failure):
            self._pace.heed(receipt)
            await to_thread(outbox.record_unknown, reserved, receipt.cause, receipt.retry_after_s)
        else:
            await to_thread(outbox.record_receipt, reserved, receipt)

    async def _preflight(self, request: Request) -> Failure | None:
        if read_practice(self._outbox.home).tested_bot != self._transport.bot:
            return Failure("bot_untested")
        return await self._transport.preflight(request.destination)

    def _put_off(self, request: Request) -> None:
        self._put_off_until[request.revision] = self._clock() + RETRY_PREFLIGHT_AFTER

    def _report(self, request: Request) -> None:
        """Logs what the ledger now says, by the revision's id: no name and no text."""
        if delivery := self._outbox.delivery(request):
            phrase = f"bridge.{delivery.state}"
            self._log.tell(phrase, revision=request.revision, cause=delivery.cause)


def _drawn(chart: WeekChart) -> bytes:
    # Imported late, since a bridge that sends no report should not carry the chart libraries.
    from workbench.charts.images import week_chart_png

    return week_chart_png(chart)
