"""The bridge's two jobs from start to finish: running, and sending the test message."""

import asyncio
import signal
from typing import Final

from bridge.chores import TICK_S, Chores
from bridge.courier import Courier
from bridge.log import Log
from bridge.pace import Pace, rest
from bridge.postman import Postman
from bridge.reception import Reception
from bridge.routes import Routes
from bridge.sandbox import BOT_USERNAME
from bridge.transport import Failure, Transport, access_from_environment, connected
from pipelines.ledger.home import Home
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

    def __init__(self, home: Home, transport: Transport, pace: Pace, log: Log) -> None:
        self._transport = transport
        self._reception = Reception(Routes(home, log), transport, log)
        self._postman = Postman(home, transport, pace, log)
        self._courier = Courier(Outbox(home), transport, pace, log)
        self._chores = Chores(home, log)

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
        await asyncio.to_thread(self._chores.tick)  # which may have word of those deliveries
        await self._postman.run(stopping, once=True)

    async def _keep_time(self, stopping: asyncio.Event) -> None:
        while not stopping.is_set():
            await asyncio.to_thread(self._chores.tick)
            await rest(stopping, TICK_S)

    async def _publish_menu(self) -> None:
        """Telegram shows the menu in the language of the app, and the Korean one by default."""
        for language in LANGUAGES:
            say = Phrases(language)
            commands = [(command, say(f"menu.{command}")) for command in COMMANDS]
            await self._transport.set_menu(commands, None if language == "ko" else language)


async def run(shell: Shell, *, once: bool, recover_only: bool) -> None:
    """Settles what the last bridge left unfinished, and then works until it is stopped."""
    home, log = shell.home, Log(shell.say, shell.warn)
    with sole_bridge(home):
        deliveries = Outbox(home).recover()
        for revision in deliveries.interrupted:
            log.tell("bridge.unknown", revision=revision, cause="interrupted")
        posts = dispatch.recover(home)
        if posts.interrupted:
            log.tell("bridge.posts_interrupted", count=posts.interrupted)
        if not recover_only:
            pace = Pace(home.clock, log)
            pace.pause_until(deliveries.paused_until)
            pace.pause_until(posts.paused_until)
            await _connect(home, pace, log, once)


async def check(shell: Shell, chat_id: int, by: str) -> None:
    """Sends a test message to a chat that is no customer's, and records its receipt."""
    access = access_from_environment(read_settings(shell.home.path).telegram)
    for room, key in rooms_in_use(shell.home).items():
        if room.chat_id == chat_id:
            raise Refusal("test_chat_is_a_customers", chat=str(chat_id), key=key)
    destination = Destination(chat_id=chat_id)
    async with connected(access) as transport:
        _warn_of_a_sandbox(transport, Log(shell.say, shell.warn))
        obstacle = await transport.preflight(destination)
        receipt = obstacle or await transport.send(destination, shell.say("bridge.test_message"))
    if isinstance(receipt, Failure):
        raise Refusal("test_message_failed", cause=receipt.cause)
    record_test_message(shell.home, transport.bot, chat_id, receipt, by)
    shell.tell("bridge.tested", username=transport.bot.username, chat=chat_id)


async def _connect(home: Home, pace: Pace, log: Log, once: bool) -> None:
    access = access_from_environment(read_settings(home.path).telegram)
    stopping = _set_by_a_signal()
    while not stopping.is_set():
        try:
            async with connected(access) as transport:
                log.tell("bridge.started", username=transport.bot.username)
                _warn_of_a_sandbox(transport, log)
                bridge = Bridge(home, transport, pace, log)
                await (bridge.run_once(stopping) if once else bridge.run(stopping))
                return
        except Refusal as refusal:
            # A machine that has just booted may not have its network yet.
            if once or refusal.code != "telegram_unreachable":
                raise
            log.tell("bridge.retrying")
            await rest(stopping, RECONNECT_S)


def _warn_of_a_sandbox(transport: Transport, log: Log) -> None:
    if transport.bot.username == BOT_USERNAME:
        log.tell("bridge.sandbox")


def _set_by_a_signal() -> asyncio.Event:
    stopping, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopping.set))
    return stopping
