"""Real commands in real processes, let go at one moment.

Each waits again before it first writes to a ledger, for the others to have read what it has read.
Only a lock keeps them from getting that far, so a missing one shows at once.
"""

import io
import os
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from threading import BrokenBarrierError

import pytest

from pipelines.ledger import disk, locks
from tests.crash.mortal import FORKS
from tests.crash.rig.rig import PROGRAMS
from tests.support.builders import TOKEN
from tests.support.processes import environment

RUNNERS = 2
_GATES = {}


@dataclass(frozen=True)
class Finish:
    status: int
    said: str


@dataclass(frozen=True)
class Course:
    variables: dict
    has_locks: bool


class Track:
    def __init__(self, runners, gates, url):
        self._runners, self._gates, self._url = runners, gates, url

    def race(self, home, *commands, has_locks=True):
        telegram = {"COACHBENCH_TELEGRAM_TOKEN": TOKEN, "COACHBENCH_TELEGRAM_API": self._url}
        course = Course(environment(home.path, **telegram), has_locks)
        self._gates["write"].reset()
        running = [self._runners.submit(_run, course, each) for each in commands]
        return [each.result(120) for each in running]


@contextmanager
def track(url):
    gates = {"start": FORKS.Barrier(RUNNERS), "write": FORKS.Barrier(RUNNERS)}
    with ProcessPoolExecutor(RUNNERS, FORKS, _take_gates, (gates,)) as runners:
        yield Track(runners, gates, url)


def _take_gates(gates):
    _GATES.update(gates)


def _run(course, command):
    os.environ.clear()
    os.environ.update(course.variables)
    program, *arguments = command.split()
    said = io.StringIO()
    with pytest.MonkeyPatch.context() as patches, redirect_stdout(said), redirect_stderr(said):
        _pause_before_writing(patches, seconds=0.2 if course.has_locks else 60)
        if not course.has_locks:
            _give_each_its_own_locks(patches)
        _GATES["start"].wait(60)
        with pytest.raises(SystemExit) as end:
            PROGRAMS[program].main(arguments, program)
    return Finish(end.value.code, said.getvalue())


def _pause_before_writing(patches, seconds):
    append = disk.append

    def paused(path, data):
        if path.suffix == ".jsonl":
            patches.setattr(disk, "append", append)
            with suppress(BrokenBarrierError):
                _GATES["write"].wait(seconds)
        append(path, data)

    patches.setattr(disk, "append", paused)


def _give_each_its_own_locks(patches):
    hold = locks.hold
    patches.setattr(locks, "hold", lambda at, *rest: hold(at / str(os.getpid()), *rest))
