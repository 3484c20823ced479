"""`coachbench-bridge run --once` as a real process that can be killed at any chosen moment.

It is forked from a server that has imported the bridge, since the imports take most of a run.
"""

import itertools
import multiprocessing
import os
import signal

from bridge.cli import app
from pipelines.records.units import LANGUAGES
from tests.support.builders import TOKEN
from tests.support.processes import environment
from workbench.wording.phrases import phrasebook

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(
    ["pytest", "httpcore", "anyio._backends._asyncio", "bridge.service", "tests.crash.mortal"]
)
for language in LANGUAGES:
    phrasebook(language)


def start(home, url, dies_at_sync=None):
    variables = environment(home, COACHBENCH_TELEGRAM_TOKEN=TOKEN, COACHBENCH_TELEGRAM_API=url)
    process = FORKS.Process(target=_run, args=(variables, dies_at_sync))
    process.start()
    return process


def was_killed(process):
    process.join(60)
    status = process.exitcode
    process.kill()
    assert status in (0, -signal.SIGKILL)
    return status != 0


def _run(variables, dies_at_sync):
    os.environ.clear()
    os.environ.update(variables)
    syncs, sync = itertools.count(1), os.fsync

    def sync_or_die(descriptor):
        if next(syncs) == dies_at_sync:
            os.kill(os.getpid(), signal.SIGKILL)
        sync(descriptor)

    os.fsync = sync_or_die
    app(["run", "--once"])
