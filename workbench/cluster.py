"""Shards on a Dask cluster. A lost worker's shards are run again, so the results are the same.

Dask is an extra, and nothing else imports it.
"""

import asyncio
import logging
import pickle
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, Final, TypeVar

from distributed import Client, Future, KilledWorker, Security
from distributed.comm.core import connect

from pipelines.code_version import code_version
from pipelines.ledger.home import Home
from pipelines.records.findings import Refusal

S = TypeVar("S")
R = TypeVar("R")

PATIENCE_S: Final = 10.0


@dataclass(frozen=True)
class Cluster:
    address: str
    home: Home | None = None  # which the workers must see at the same path, if the work reads it
    patience_s: float = PATIENCE_S  # for the scheduler to answer, and for it to have a worker

    def map(self, work: Callable[[S], R], shards: Sequence[S]) -> Iterator[R]:
        with self._connected() as client, self._witness() as witness:
            self._require_our_code(client)
            # As bytes, which the scheduler need not open and a worker opens only after its checks.
            parcels = [pickle.dumps((work, shard)) for shard in shards]
            futures = client.map(_run, parcels, code=_code(), witness=witness, pure=False)
            while futures:
                yield self._result(client, futures.pop(0))

    @contextmanager
    def _connected(self) -> Iterator[Client]:
        # Or it prints a traceback for each failure that is told in a sentence here.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            asyncio.run(asyncio.wait_for(self._shake_hands(), self.patience_s))
            client = Client(self.address, timeout=self.patience_s, set_as_default=False)
        except (OSError, ValueError, TypeError, MemoryError):  # the last: another protocol's reply
            raise Refusal("scheduler_unreachable", address=self.address) from None
        try:
            with client:
                yield client
        except KilledWorker:
            raise Refusal("worker_died") from None
        except CancelledError:
            raise Refusal("scheduler_lost", address=self.address) from None

    async def _shake_hands(self) -> None:
        """A client would wait for ever on a port that is open and says nothing."""
        connection = await connect(self.address, **Security().get_connection_args("client"))
        await connection.close()

    @contextmanager
    def _witness(self) -> Iterator[Path | None]:
        """A file that exists only now, so that an old copy of the home cannot pass for it."""
        if self.home is None:
            yield None
            return
        with NamedTemporaryFile(dir=self.home.path / "locks", suffix=".witness") as file:
            yield Path(file.name)

    def _require_our_code(self, client: Client) -> None:
        """A worker without coachbench could not even begin a shard, and so say what is wrong."""
        self._require_a_worker(client)
        answers = client.run(_code, on_error="return").values()
        if any(isinstance(each, ImportError | AttributeError) for each in answers):
            raise Refusal("worker_has_other_code")

    def _require_a_worker(self, client: Client) -> None:
        try:
            client.wait_for_workers(1, timeout=self.patience_s)
        except TimeoutError:
            raise Refusal("scheduler_has_no_worker", address=self.address) from None
        except OSError:
            raise Refusal("scheduler_lost", address=self.address) from None

    def _result(self, client: Client, future: "Future[Any]") -> Any:
        while not future.done():
            try:
                future.result(timeout=self.patience_s)
            except TimeoutError:
                self._require_a_worker(client)  # or Dask would wait for one for ever
        result = future.result()
        if isinstance(result, Refusal):
            raise result
        return result


def _code() -> str:
    return f"{version('coachbench')} {code_version()}"


def _run(parcel: bytes, code: str, witness: Path | None) -> object:
    """A refusal is returned, since Dask logs what is raised beside the task's arguments."""
    if _code() != code:
        return Refusal("worker_has_other_code")
    if witness and not _can_read(witness):
        return Refusal("worker_cannot_see_home", path=str(witness.parents[1]))
    work, shard = pickle.loads(parcel)
    try:
        return work(shard)
    except Refusal as refusal:
        return refusal


def _can_read(path: Path) -> bool:
    try:
        path.read_bytes()
    except OSError:
        return False
    return True
