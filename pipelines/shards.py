"""The one seam for large work: a function mapped over shards, here or on other processes.

The function must be importable by name (or a `partial` of one), and it, its shards and its results
must pickle. A shard may be cut short, and a cluster may run it twice, so work that could go to one
records nothing.
"""

import atexit
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.abc import MetaPathFinder
from multiprocessing import get_context
from multiprocessing.connection import Connection
from types import ModuleType
from typing import Final, Protocol, TypeVar

from pipelines.records.findings import Refusal

S = TypeVar("S")
R = TypeVar("R")

MOST_PROCESSES: Final = 8  # each holds a shard in memory
_ONE_THREAD: Final = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_LAST_WORDS_S: Final = 2.0
_OBJECTS_BETWEEN_COLLECTIONS: Final = 500_000  # a shard makes many, and hardly a cycle
# In a worker, held except while it works: half of an answer would hang the pool that reads it.
_may_be_answering: Final = threading.Lock()


class Workers(Protocol):
    def map(self, work: Callable[[S], R], shards: Sequence[S]) -> Iterator[R]:
        """Each shard's result, in the shards' order. What `work` raises is raised here."""


class ProgressCounter(Protocol):
    def __call__(self, items: Sequence[S], /) -> Iterable[S]:
        """The same items, counted for somebody who is waiting. `iter` counts nothing."""


class InProcess:
    def map(self, work: Callable[[S], R], shards: Sequence[S]) -> Iterator[R]:
        return map(work, shards)


IN_PROCESS: Final[Workers] = InProcess()


def shards_of(items: Sequence[S], size: int) -> list[Sequence[S]]:
    return [items[first : first + size] for first in range(0, len(items), size)]


@dataclass(frozen=True)
class LocalProcesses:
    """Spawned for each map, which costs a second, so a single shard is done in this process.

    They end with the map: when it is finished, dropped or interrupted, or this process is killed.
    """

    count: int = min(os.cpu_count() or 1, MOST_PROCESSES)

    def map(self, work: Callable[[S], R], shards: Sequence[S]) -> Iterator[R]:
        count = min(self.count, len(shards))
        if count < 2:
            yield from map(work, shards)
            return
        spawning = get_context("spawn")
        their_end, lifeline = spawning.Pipe(duplex=False)
        pool = ProcessPoolExecutor(count, spawning, _become_a_worker, (their_end,))
        try:
            with pool, their_end, lifeline:
                with _deaf_to_ctrl_c(), _without_main():
                    futures = [pool.submit(_work_on, work, shard) for shard in shards]
                while futures:
                    yield futures.pop(0).result()
        except BrokenProcessPool:
            raise Refusal("worker_died") from None


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A process that starts now stays deaf, so that Ctrl-C is answered once, by its parent."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


@contextmanager
def _without_main() -> Iterator[None]:
    """Or each worker would first import the whole program, as well as what its work needs."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


class _WithoutPandas(MetaPathFinder):
    """pandera imports pandas if it finds it, which doubles a worker's start. Nothing uses it."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def _become_a_worker(lifeline: Connection) -> None:
    def end_with_the_lifeline() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        _may_be_answering.acquire(timeout=_LAST_WORDS_S)
        os._exit(0)

    os.environ.update(_ONE_THREAD)
    sys.meta_path.insert(0, _WithoutPandas())
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(os._exit, 0)  # it has nothing to tidy, and its parent is waiting
    _may_be_answering.acquire()
    threading.Thread(target=end_with_the_lifeline, daemon=True).start()


def _work_on(work: Callable[[S], R], shard: S) -> R:
    _may_be_answering.release()
    try:
        return work(shard)
    finally:
        _may_be_answering.acquire()
