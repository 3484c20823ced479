"""A backup is an archive encrypted in the age format, which the `age` tool can open without us."""

from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Final

import msgspec
import pyrage

from pipelines.ledger import disk
from pipelines.ledger.home import PRACTICE, Home
from pipelines.records.findings import Refusal
from pipelines.records.units import nfc
from pipelines.shards import ProgressCounter
from workbench.care import outgoing_files
from workbench.care.archive import MAX_UNPACKED_GB, Archive, Manifest, pack
from workbench.care.missing_customers import missing_customers, note_backed_up

PASSPHRASE_VARIABLE: Final = "COACHBENCH_BACKUP_PASSPHRASE"
SHORTEST_PASSPHRASE: Final = 8

_AGE_HEADER: Final = b"age-encryption.org/v1\n"
_WRONG_PASSPHRASE: Final = "Decryption failed"  # what the library says when no key opens the header


@dataclass(frozen=True)
class Sealed:
    manifest: Manifest
    data: bytes
    unsound_keys: tuple[str, ...]  # of customers who are damaged in it, or whose folder is lost


def back_up(
    home: Home, path: Path, passphrase: str, progress: ProgressCounter = iter
) -> tuple[Path, Sealed]:
    """Writes a backup and reads it back from the disk. Returns it, and where it went.

    One that holds damage goes beside an earlier file, which may be the only way to repair it.
    """
    outgoing_files.require_usable(home, path, _AGE_HEADER)
    backup = sealed(home, passphrase, progress)
    if path.exists() and backup.unsound_keys:
        path = path.with_stem(f"{path.stem}-damaged")
        outgoing_files.require_usable(home, path, _AGE_HEADER)
    outgoing_files.write(path, backup.data, check=partial(read_backup, passphrase=passphrase))
    note_backup(home, backup.manifest, is_sound=not backup.unsound_keys)
    return path, backup


def sealed(home: Home, passphrase: str, progress: ProgressCounter = iter) -> Sealed:
    if len(passphrase) < SHORTEST_PASSPHRASE:
        raise Refusal("passphrase_too_short", field="passphrase", fewest=SHORTEST_PASSPHRASE)
    archive = pack(home, progress)
    damaged = [each for each in home.customers() if each.id in archive.manifest.damaged]
    return Sealed(
        archive.manifest,
        pyrage.passphrase.encrypt(archive.zipped(), nfc(passphrase)),
        unsound_keys=tuple(each.key for each in [*damaged, *missing_customers(home)]),
    )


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


def note_backup(home: Home, manifest: Manifest, *, is_sound: bool) -> None:
    """Records that a backup has left the home. Only a sound one counts as fresh."""
    with home.lock(PRACTICE):
        note_backed_up(home, manifest.customers)
        if is_sound:
            disk.replace(_note(home), msgspec.json.encode(manifest.made_at))


def last_backup_at(home: Home) -> datetime | None:
    try:
        return msgspec.json.decode(disk.read(_note(home)) or b"", type=datetime)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None


def _note(home: Home) -> Path:
    return home.path / PRACTICE / "last-backup.json"
