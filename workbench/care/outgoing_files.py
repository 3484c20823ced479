"""Writes the files that are made to leave the home: backups, exports and tombstones."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pipelines.ledger import disk
from pipelines.ledger.home import Home
from pipelines.records.findings import Refusal


def require_usable(home: Home, path: Path, opening: bytes) -> None:
    """Refuses a path in the home, or one that holds a file which does not open with `opening`."""
    if path.resolve().is_relative_to(home.path.resolve()):
        raise Refusal("file_inside_home", path=str(path))
    if os.path.lexists(path) and not _opens_with(path, opening):
        raise Refusal("file_would_replace", path=str(path))


def write(path: Path, data: bytes, check: Callable[[Path], object] | None = None) -> None:
    """Writes it privately and durably. An earlier file stays until the new one passes `check`."""
    staged = path.with_name(f"{path.name}.partial")
    try:
        staged.unlink(missing_ok=True)
        disk.append(staged, data)
        if check:
            check(staged)
        disk.move(staged, path)
    except OSError as error:
        raise Refusal("file_not_written", path=str(path), cause=error.strerror) from None
    finally:
        with suppress(OSError):
            staged.unlink()


def _opens_with(path: Path, opening: bytes) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(opening)) in (opening, b"")
