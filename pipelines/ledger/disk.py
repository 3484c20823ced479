"""Durable, private file operations, and every difference between operating systems.

When a function here returns, its bytes have been synced. A failed sync is never retried: the
kernel may already have dropped the pages, and a second sync would then report a false success.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from pipelines.records.findings import Refusal

_POSIX = os.name == "posix"
_FLAGS = getattr(os, "O_BINARY", 0) | getattr(os, "O_NOFOLLOW", 0)
_READ_BYTES = 2**16
FILE_MODE = 0o600
FOLDER_MODE = 0o700


def _open_private(path: str | Path, flags: int) -> int:
    return os.open(path, flags | _FLAGS, FILE_MODE)


@contextmanager
def _naming(path: str | Path) -> Iterator[None]:
    """An error in reading, writing or syncing names no file, and a refusal needs to."""
    try:
        yield
    except OSError as error:
        error.filename = error.filename or str(path)
        raise


def read(path: str | Path) -> bytes | None:
    """The file's bytes, or None if it is not there. A symlink is an error."""
    try:
        descriptor = _open_private(path, os.O_RDONLY)  # `open` would double the system calls
        try:
            return b"".join(iter(partial(os.read, descriptor, _READ_BYTES), b""))
        finally:
            os.close(descriptor)
    except FileNotFoundError:
        return None
    except OSError:
        with _naming(path):  # only now, since a large practice is tens of thousands of reads
            raise


def _write(path: Path, mode: str, data: bytes) -> None:
    with _naming(path), open(path, mode, opener=_open_private) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def append(path: Path, data: bytes) -> None:
    _write(path, "ab", data)


def replace(path: Path, data: bytes) -> None:
    """After a crash the file holds all of the old bytes or all of the new."""
    staged = path.with_name(f"{path.name}.new")
    _write(staged, "wb", data)
    move(staged, path)


def move(source: Path, target: Path) -> None:
    source.replace(target)
    sync_folder(target.parent)


def make_folder(path: Path) -> None:
    path.mkdir(FOLDER_MODE, parents=True, exist_ok=True)
    path.chmod(FOLDER_MODE)
    sync_folder(path.parent)


def sync_folder(path: Path) -> None:
    if not _POSIX:
        return
    descriptor = os.open(path, os.O_RDONLY)
    try:
        with _naming(path):
            os.fsync(descriptor)
    finally:
        os.close(descriptor)


def require_private(folder: Path) -> None:
    """Refuse a folder that another user owns or could look into."""
    if not _POSIX:
        return
    status = folder.stat()
    if status.st_uid != os.geteuid():
        raise Refusal("home_not_owned", path=str(folder))
    if stat.S_IMODE(status.st_mode) & ~FOLDER_MODE:
        raise Refusal("home_not_private", path=str(folder))


def require_unexposed(path: Path) -> None:
    """For whatever is inside a home: it must be private too, and lead nowhere else."""
    refuse_symlink(path)
    status = path.stat()
    if _POSIX and status.st_uid != os.geteuid():
        raise Refusal("home_not_owned", path=str(path))
    if _POSIX and status.st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        raise Refusal("home_loose", path=str(path))


def refuse_symlink(path: Path) -> None:
    if path.is_symlink():
        raise Refusal("home_symlink", path=str(path))
