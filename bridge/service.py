"""The bridge's two jobs from start to finish: running, and sending the test message."""

import asyncio
import signal
from typing import Final

from bridge.courier import Courier, rest
from bridge.sandbox import BOT_USERNAME
from bridge.transport import Failure, Transport, access_from_environment, connected
from pipelines.records.authority import Destination
from pipelines.records.findings import Refusal
from workbench.cli.shell import Shell
from workbench.outbox.dispatch import Outbox
from workbench.outbox.status import sole_bridge
from workbench.practice.features import record_test_message
from workbench.practice.settings import read_settings
from workbench.review.checks import recheck
from workbench.roster.enrolment import rooms_in_use

RECONNECT_S: Final = 10


async def run(shell: Shell, *, once: bool, recover_only: bool) -> None:
    outbox = Outbox(shell.home, recheck)
    with sole_bridge(shell.home):
        for revision in outbox.recover():
            shell.warn(shell.say("bridge.unknown", revision=revision, cause="interrupted"))
        if not recover_only:
            await _deliver(shell, outbox, once)


async def check(shell: Shell, chat_id: int, by: str) -> None:
    access = access_from_environment(read_settings(shell.home.path).telegram)
    for room, key in rooms_in_use(shell.home).items():
        if room.chat_id == chat_id:
            raise Refusal("test_chat_is_a_customers", chat=str(chat_id), key=key)
    destination = Destination(chat_id=chat_id)
    async with connected(access) as transport:
        _own_up_to_a_sandbox(shell, transport)
        obstacle = await transport.preflight(destination)
        receipt = obstacle or await transport.send(destination, shell.say("bridge.test_message"))
    if isinstance(receipt, Failure):
        raise Refusal("test_message_failed", cause=receipt.cause)
    record_test_message(shell.home, transport.bot, chat_id, receipt, by)
    shell.tell("bridge.tested", username=transport.bot.username, chat=chat_id)


async def _deliver(shell: Shell, outbox: Outbox, once: bool) -> None:
    access = access_from_environment(read_settings(shell.home.path).telegram)
    stopping = _set_by_a_signal()
    while not stopping.is_set():
        try:
            async with connected(access) as transport:
                shell.warn(shell.say("bridge.started", username=transport.bot.username))
                _own_up_to_a_sandbox(shell, transport)
                await Courier(outbox, transport, shell.say, shell.warn).run(stopping, once=once)
                return
        except Refusal as refusal:
            # A machine that has just booted may not have its network yet.
            if once or refusal.code != "telegram_unreachable":
                raise
            shell.warn(shell.say("bridge.retrying"))
            await rest(stopping, RECONNECT_S)


def _own_up_to_a_sandbox(shell: Shell, transport: Transport) -> None:
    if transport.bot.username == BOT_USERNAME:
        shell.warn(shell.say("bridge.sandbox"))


def _set_by_a_signal() -> asyncio.Event:
    stopping, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopping.set))
    return stopping
