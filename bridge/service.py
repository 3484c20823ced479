"""The bridge's two jobs from start to finish: running, and sending the test message."""

import asyncio
import signal
from collections.abc import Callable
from typing import Final

from bridge.cards import Postman
from bridge.courier import Courier
from bridge.inbox import Reception
from bridge.pace import Pace, rest
from bridge.routes import TICK_S, Routes
from bridge.sandbox import BOT_USERNAME
from bridge.transport import Failure, Transport, access_from_environment, connected
from pipelines.records.authority import Destination
from pipelines.records.findings import Refusal
from pipelines.records.units import LANGUAGES
from workbench.bridge_lock import sole_bridge
from workbench.chat.menus import COMMANDS
from workbench.cli.shell import Shell
from workbench.outbox import Outbox
from workbench.posts import dispatch
from workbench.practice.features import record_test_message
from workbench.practice.settings import read_settings
from workbench.roster.rooms import rooms_in_use
from workbench.wording.phrases import Phrases

RECONNECT_S: Final = 10


class Bridge:
    """The parts of a bridge that is connected."""

    def __init__(
        self,
        outbox: Outbox,
        transport: Transport,
        pace: Pace,
        say: Phrases,
        log: Callable[[str], None],
    ) -> None:
        self._transport = transport
        self._routes = Routes(outbox.home, say, log)
        self._reception = Reception(self._routes, transport, say, log)
        self._postman = Postman(outbox.home, transport, pace, say, log)
        self._courier = Courier(outbox, transport, say, log, pace)

    async def run(self, stopping: asyncio.Event) -> None:
        async with asyncio.TaskGroup() as parts:
            parts.create_task(self._publish_menu())
            polling = parts.create_task(self._reception.poll(stopping))
            parts.create_task(self._reception.answer(stopping, self._postman.woken))
            parts.create_task(self._keep_time(stopping))
            parts.create_task(self._postman.run(stopping))
            parts.create_task(self._courier.run(stopping))
            await stopping.wait()
            polling.cancel()

    async def run_once(self, stopping: asyncio.Event) -> None:
        await self._publish_menu()
        await self._reception.poll(stopping, once=True)
        await self._reception.answer(stopping, self._postman.woken, once=True)
        await self._courier.run(stopping, once=True)
        await asyncio.to_thread(self._routes.tick)  # which may have word of those deliveries
        await self._postman.run(stopping, once=True)

    async def _keep_time(self, stopping: asyncio.Event) -> None:
        while not stopping.is_set():
            await asyncio.to_thread(self._routes.tick)
            await rest(stopping, TICK_S)

    async def _publish_menu(self) -> None:
        """Telegram picks by the language of the app. Korean is for those that we do not speak."""
        for language in LANGUAGES:
            say = Phrases(language)
            commands = [(command, say(f"menu.{command}")) for command in COMMANDS]
            await self._transport.set_menu(commands, None if language == "ko" else language)


async def run(shell: Shell, *, once: bool, recover_only: bool) -> None:
    outbox = Outbox(shell.home)
    with sole_bridge(shell.home):
        for revision in outbox.recover():
            shell.warn(shell.say("bridge.unknown", revision=revision, cause="interrupted"))
        recovered = dispatch.recover(shell.home)
        if recovered.interrupted:
            shell.warn(shell.say("bridge.posts_interrupted", count=recovered.interrupted))
        if not recover_only:
            pace = Pace(shell.home.clock, shell.say, shell.warn)
            pace.pause_until(recovered.paused_until)
            await _connect(shell, outbox, pace, once)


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


async def _connect(shell: Shell, outbox: Outbox, pace: Pace, once: bool) -> None:
    access = access_from_environment(read_settings(shell.home.path).telegram)
    stopping = _set_by_a_signal()
    while not stopping.is_set():
        try:
            async with connected(access) as transport:
                shell.warn(shell.say("bridge.started", username=transport.bot.username))
                _own_up_to_a_sandbox(shell, transport)
                bridge = Bridge(outbox, transport, pace, shell.say, shell.warn)
                await (bridge.run_once(stopping) if once else bridge.run(stopping))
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
