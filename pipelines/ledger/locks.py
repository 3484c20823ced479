"""Locks across processes. A lock's file is never deleted: that would let two holders in at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from pipelines.ledger.disk import FILE_MODE
from pipelines.records.findings import Refusal

PATIENCE_S = 30.0


class Busy(Refusal):
    """Somebody else kept a lock for longer than we were willing to wait."""


@dataclass(frozen=True, slots=True)
class Held:
    """Proof of a lock, to pass down: taking the same lock twice would block its own thread."""

    name: str
    _lock: FileLock

    def require(self, name: str) -> None:
        if name != self.name or not self._lock.is_locked:
            raise RuntimeError(f"writing needs the lock on {name}")


@contextmanager
def hold(folder: Path, name: str, patience_s: float = PATIENCE_S) -> Iterator[Held]:
    lock = FileLock(folder / f"{name}.lock", mode=FILE_MODE)
    try:
        lock.acquire(timeout=patience_s)
    except Timeout:
        raise Busy("busy", lock=name) from None
    try:
        yield Held(name, lock)
    finally:
        lock.release()
