"""An archive as one file in the age format, which the `age` tool can open without us."""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Final

import msgspec
import pyrage

from pipelines.ledger import disk
from pipelines.ledger.home import PRACTICE, Home
from pipelines.records.findings import Refusal
from pipelines.records.units import nfc
from workbench.care.archive import MAX_UNPACKED_GB, Archive, Manifest, pack
from workbench.care.verifying import Progress

PASSPHRASE_VARIABLE: Final = "COACHBENCH_BACKUP_PASSPHRASE"
SHORTEST_PASSPHRASE: Final = 8

_AGE_HEADER: Final = b"age-encryption.org/v1\n"
_WRONG_PASSPHRASE: Final = "Decryption failed"  # what the library says when no key opens the header


@dataclass(frozen=True)
class Sealed:
    manifest: Manifest
    data: bytes


def back_up(home: Home, path: Path, passphrase: str, progress: Progress = iter) -> Manifest:
    """Replaces the file only once the new one has been read back from the disk and verified."""
    if path.resolve().is_relative_to(home.path.resolve()):
        raise Refusal("backup_inside_home", path=str(path))
    if os.path.lexists(path) and not _looks_like_a_backup(path):
        raise Refusal("backup_would_replace", path=str(path))
    backup = sealed(home, passphrase, progress)
    staged = path.with_name(f"{path.name}.partial")
    try:
        staged.unlink(missing_ok=True)
        disk.append(staged, backup.data)
        read_backup(staged, passphrase)
        disk.move(staged, path)
    except OSError as error:
        raise Refusal("backup_unwritable", path=str(path), cause=error.strerror) from None
    finally:
        with suppress(OSError):
            staged.unlink()
    note_backup(home, backup.manifest)
    return backup.manifest


def sealed(home: Home, passphrase: str, progress: Progress = iter) -> Sealed:
    if len(passphrase) < SHORTEST_PASSPHRASE:
        raise Refusal("passphrase_too_short", field="passphrase", fewest=SHORTEST_PASSPHRASE)
    archive = pack(home, progress)
    return Sealed(archive.manifest, pyrage.passphrase.encrypt(archive.zipped(), nfc(passphrase)))


def read_backup(path: Path, passphrase: str) -> Archive:
    try:
        if path.stat().st_size > MAX_UNPACKED_GB * 10**9:
            raise Refusal("backup_too_large", limit=MAX_UNPACKED_GB)
        data = path.read_bytes()
    except OSError as error:
        raise Refusal("file_unreadable", path=str(path), cause=error.strerror) from None
    return opened(data, passphrase)


def opened(data: bytes, passphrase: str) -> Archive:
    if not _AGE_HEADER.startswith(data[: len(_AGE_HEADER)]):
        raise Refusal("backup_not_ours")
    try:
        return Archive.unzipped(pyrage.passphrase.decrypt(data, nfc(passphrase)))
    except pyrage.DecryptError as error:
        is_wrong = str(error) == _WRONG_PASSPHRASE
        raise Refusal("passphrase_wrong" if is_wrong else "backup_damaged") from None


def note_backup(home: Home, manifest: Manifest) -> None:
    """One that holds a damaged customer does not count as fresh."""
    if not manifest.damaged:
        with home.lock(PRACTICE):
            disk.replace(_note(home), msgspec.json.encode(manifest.made_at))


def damaged_keys(home: Home, manifest: Manifest) -> tuple[str, ...]:
    return tuple(each.key for each in home.customers() if each.id in manifest.damaged)


def last_backup_at(home: Home) -> datetime | None:
    try:
        return msgspec.json.decode(disk.read(_note(home)) or b"", type=datetime)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None


def _note(home: Home) -> Path:
    return home.path / PRACTICE / "last-backup.json"


def _looks_like_a_backup(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_AGE_HEADER)) in (_AGE_HEADER, b"")
