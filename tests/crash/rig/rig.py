"""The production code on a machine that fails, with a clock, a Telegram and a witness."""

import asyncio
import io
import pickle
import random
import secrets
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from typer.main import get_command

from bridge import cli, pace, reception, service, transport
from bridge.log import described
from pipelines.ledger.home import Home
from pipelines.ledger.streams import Stream
from pipelines.records.findings import Refusal
from tests.crash.rig import locks, loop, memo
from tests.crash.rig.machine import Machine, Process
from tests.crash.rig.telegram import Telegram
from tests.crash.rig.witness import Witness
from tests.support.builders import TOKEN
from tests.support.desk import Desk
from workbench.chat import inbox as stored_updates
from workbench.cli.main import app
from workbench.outbox import Outbox
from workbench.roster.withdrawal import withdraw_consent

PROGRAMS = {"coachbench": get_command(app), "coachbench-bridge": get_command(cli.app)}
_MEMORY = "/dev/shm" if Path("/dev/shm").is_dir() else None
_ENVIRONMENT = {"TELEGRAM_TOKEN": TOKEN, "TELEGRAM_API": "http://127.0.0.1:9", "LANG": "en"}


@dataclass
class Exit:
    process: Process
    status: int | None  # None if it died
    output: str
    complaints: str


class Rig:
    def __init__(self, root, prepare, patches):
        self.patches, self._tokens = patches, random.Random(0)
        patches.setattr(secrets, "token_hex", lambda size: self._tokens.randbytes(size).hex())
        memo.install(patches)
        self.desk = Desk(root / "home")
        prepare(self.desk)
        self.home, self.clock = self.desk.home, self.desk.clock
        self.machine = Machine(root, self.clock)
        self.witness = Witness(self.home.path)
        for ledgers in self.home.customers():
            for stream in ledgers.streams:
                self.witness.acknowledge(stream)
        self.witness.acknowledge(self.home.practice)
        self.connect()
        self.meanwhile = lambda: None
        self.bridge_life_s = None
        self.breaches = []
        self.machine.install(patches)
        self._stand_in(patches)
        self._spy(patches)

    def connect(self, hears=lambda message, revision: None, ends=lambda: "answered"):
        """A new Telegram. `hears` is told of each send, once the witness has been."""

        def hear(message):
            with self.looking():
                hears(message, self.witness.hears(message))

        self.telegram = Telegram(self.machine, hear, ends)

    def saved(self):
        return pickle.dumps((self.machine.disk, self.witness))

    def load(self, saved):
        disk, self.witness = pickle.loads(saved)
        self.machine.load(disk)
        self.breaches.clear()

    def reseed(self, seed):
        self._tokens.seed(seed)

    def command(self, process, program, *arguments):
        """Any exception that would have ended it in a traceback is raised."""
        status, output, complaints = None, io.StringIO(), io.StringIO()
        with redirect_stdout(output), redirect_stderr(complaints), self.machine.running(process):
            try:
                PROGRAMS[program].main(list(map(str, arguments)), program)
            except SystemExit as end:
                status = end.code
        self.require_no_breach()
        return Exit(process, status, output.getvalue(), complaints.getvalue())

    def require_no_breach(self):
        if self.breaches:
            raise self.breaches[0]

    @contextmanager
    def looking(self):
        """The test's own turn, within a process. The bridge would only log what is raised here."""
        try:
            with self.machine.running(None):
                yield
        except Exception as breach:
            self.breaches.append(breach)
            raise

    def _stand_in(self, patches):
        for name, value in (_ENVIRONMENT | {"HOME": str(self.home.path)}).items():
            patches.setenv(f"COACHBENCH_{name}", value)
        patches.setattr(Home, "open", partial(Home.open, clock=self.clock))
        patches.setattr(stored_updates, "time", lambda: self.clock.now.timestamp())
        patches.setattr(transport, "HTTPXRequest", lambda **settings: self.telegram)
        patches.setattr(asyncio, "run", self._run)
        patches.setattr(service, "_set_by_a_signal", self._stopped_in_time)
        for module in (reception, pace):
            patches.setattr(module, "monotonic", loop.monotonic)
        locks.never_wait(patches)

    def _spy(self, patches):
        append, reserve = Stream.append, Outbox.reserve

        def acknowledged_append(stream, *arguments, **options):
            count = append(stream, *arguments, **options)
            with self.looking():
                self.witness.acknowledge(stream)
            return count

        def witnessed_reserve(outbox, *arguments):
            if reserved := reserve(outbox, *arguments):
                with self.looking():
                    self.witness.sees_leave_to_send(reserved)
            return reserved

        def acknowledged_withdrawal(home, ledgers, *arguments):
            has_changed = withdraw_consent(home, ledgers, *arguments)
            with self.looking():
                self.witness.acknowledge(ledgers.authority)
            return has_changed

        def strictly_described(say, error):
            if not is_clear(error):
                self.breaches.append(error)
            return described(say, error)

        memo.replace_everywhere(patches, described, strictly_described)
        memo.replace_everywhere(patches, withdraw_consent, acknowledged_withdrawal)
        patches.setattr(Stream, "append", acknowledged_append)
        patches.setattr(Outbox, "reserve", witnessed_reserve)

    def _run(self, work):
        with asyncio.Runner(loop_factory=partial(loop.Loop, self.clock, self.meanwhile)) as runner:
            runner.run(work)

    def _stopped_in_time(self):
        stopping = asyncio.Event()
        if self.bridge_life_s:
            asyncio.get_running_loop().call_later(self.bridge_life_s, stopping.set)
        return stopping


def is_clear(error):
    """Whether it can be put into words that say what went wrong, and where."""
    return isinstance(error, Refusal) or (isinstance(error, OSError) and bool(error.filename))


@contextmanager
def folder_in_memory():
    with TemporaryDirectory(prefix="coachbench-tests-", dir=_MEMORY) as folder:
        yield Path(folder)


@contextmanager
def rigged(prepare):
    with folder_in_memory() as root, pytest.MonkeyPatch.context() as patches:
        yield Rig(root, prepare, patches)
