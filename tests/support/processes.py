"""The real commands as real processes, kept away from the machine's own home and from Telegram."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

BIN = Path(sys.executable).parent


def environment(home, **variables):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("COACHBENCH_")}
    # Port 9 of this machine, where nothing listens, so that no test can reach the default host.
    safe = {"COACHBENCH_TELEGRAM_API": "http://127.0.0.1:9", "COACHBENCH_LANG": "en"}
    return kept | safe | {"COACHBENCH_HOME": str(home)} | variables


def run(program, home, *arguments, stdin="", **variables):
    return subprocess.run(
        [BIN / program, *map(str, arguments)],
        env=environment(home, **variables),
        input=stdin,
        capture_output=True,
        text=True,
        timeout=180,
    )


def run_json(home, *arguments):
    result = run("coachbench", home, *arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@contextmanager
def started(program, home, *arguments, stderr=None, **variables):
    command = [BIN / program, *map(str, arguments)]
    options = {
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.PIPE,
        "stderr": stderr,
        "text": True,
    }
    with subprocess.Popen(command, env=environment(home, **variables), **options) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGTERM)
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()
                raise


def eventually(condition, seconds=60):
    """Waits until the condition gives a true value, and returns that."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value
