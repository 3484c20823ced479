"""Starts `coachbench-bridge` as a child process, which is the only way in which we reach it."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Final

from pipelines.ledger.home import Home
from pipelines.records.findings import Refusal
from pipelines.records.units import Language
from workbench.background import in_background
from workbench.bridge_lock import bridge_is_running

TOKEN_VARIABLE: Final = "COACHBENCH_TELEGRAM_TOKEN"
API_VARIABLE: Final = "COACHBENCH_TELEGRAM_API"
RESTART_AFTER_S: Final = (1, 60)  # doubling from the first to the last while it keeps failing
_LAST_SEND_S: Final = 65  # a bridge that is told to stop finishes the send that it has begun
_CHECK_S: Final = 200

# -P keeps the working directory off the path, where any folder named "bridge" would be imported.
_COMMAND: Final = (sys.executable, "-P", "-m", "bridge")


@dataclass(frozen=True)
class BridgeProcess:
    home: Home
    language: Language
    environment: Mapping[str, str] = field(default_factory=lambda: dict(os.environ), repr=False)
    _resting: threading.Event = field(default_factory=threading.Event, init=False)
    _in_use: threading.Lock = field(default_factory=threading.Lock, init=False)

    @property
    def has_token(self) -> bool:
        return bool(self.environment.get(TOKEN_VARIABLE, "").strip())

    def send_test_message(self, chat_id: int, by: str, language: Language) -> None:
        command = [*self._command(language), "check", f"--chat={chat_id}", f"--by={by}"]
        environment = {**self.environment, "PYTHONIOENCODING": "utf-8"}
        result = subprocess.run(
            command,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            timeout=_CHECK_S,
            check=False,
        )
        if result.returncode:
            last_words = result.stderr.strip().rpartition("\n")[2]
            raise Refusal("bridge_refused", field="chat_id", message=last_words)

    @contextmanager
    def kept_running(self) -> Iterator[None]:
        """Restarts the bridge whenever it ends. One that somebody else started is left to run."""
        with in_background(self._keep, "bridge keeper"):
            yield

    @contextmanager
    def stopped(self) -> Iterator[None]:
        """Our own bridge has ended before the block begins, and starts again after it."""
        self._resting.set()
        try:
            with self._in_use:
                yield
        finally:
            self._resting.clear()

    def _keep(self, stopping: threading.Event) -> None:
        shortest, longest = RESTART_AFTER_S
        wait_s = 0
        while self.has_token and not stopping.wait(wait_s):
            if bridge_is_running(self.home):
                wait_s = shortest
                continue
            command = [*self._command(self.language), "run"]
            with self._in_use, _child(command, self.environment) as bridge:
                while bridge.poll() is None and not (stopping.wait(0.2) or self._resting.is_set()):
                    pass
            # Status 1 is a refusal, such as a wrong token, which will not have mended itself.
            wait_s = min(max(2 * wait_s, shortest), longest) if bridge.returncode == 1 else shortest

    def _command(self, language: Language) -> list[str]:
        return [*_COMMAND, f"--home={self.home.path}", f"--lang={language}"]


@contextmanager
def running_sandbox() -> Iterator[str]:
    """The address of a sandbox that lives as long as the block."""
    with _child([*_COMMAND, "sandbox", "--quiet"], os.environ, stdout=subprocess.PIPE) as sandbox:
        url = sandbox.stdout.readline().strip() if sandbox.stdout else ""
        if not url:
            raise Refusal("child_failed", command="coachbench-bridge sandbox")
        yield url


@contextmanager
def _child(
    command: list[str], environment: Mapping[str, str], stdout: int | None = None
) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(
        command, env=environment, stdin=subprocess.DEVNULL, stdout=stdout, text=True
    ) as child:
        try:
            yield child
        finally:
            child.terminate()
            try:
                child.wait(_LAST_SEND_S)
            except subprocess.TimeoutExpired:
                child.kill()
