"""What a backup holds: the ledgers, the settings and the access log, as one verified whole.

The chat's working files stay out. Brought back later, they would send a message again, revive a
used invite, or keep a customer's words past their thirty days.
"""

import re
import zipfile
import zlib
from dataclasses import dataclass
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import Any, Final, Self

import msgspec

from pipelines.history.practice import read_practice
from pipelines.ledger import disk
from pipelines.ledger.home import PRACTICE, Home, Ledgers
from pipelines.ledger.rows import FORMAT_VERSION
from pipelines.ledger.streams import Stream
from pipelines.ledger.verification import LedgerDamaged, verify
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from pipelines.shards import ProgressCounter
from workbench.care.verifying import require_private

MAX_UNPACKED_GB: Final = 8

_MANIFEST: Final = "manifest.json"
_LOOSE_FILES: Final = ("settings.toml", f"{PRACTICE}/columns.json", "access/*.log")
_KNOWN_NAME: Final = re.compile(
    r"settings\.toml|access/\d{4}-\d\d\.log|practice/(columns\.json|practice\.(jsonl|head))"
    r"|customers/[0-9a-f]{12}/(key|(authority|observations|adaptive)\.(jsonl|head))"
)


class Manifest(Value):
    format: int
    made_at: datetime
    customers: tuple[str, ...]  # by id
    damaged: tuple[str, ...] = ()  # those whose bytes were copied as they were found


@dataclass(frozen=True)
class Archive:
    manifest: Manifest
    files: dict[str, bytes]  # by their path within a home

    @classmethod
    def unzipped(cls, data: bytes) -> Self:
        """Verified, so that a restore finds nothing wrong once it has begun."""
        try:
            with zipfile.ZipFile(BytesIO(data)) as zipped:
                if sum(each.file_size for each in zipped.infolist()) > MAX_UNPACKED_GB * 10**9:
                    raise Refusal("backup_too_large", limit=MAX_UNPACKED_GB)
                files = {name: zipped.read(name) for name in zipped.namelist()}
            manifest = msgspec.json.decode(files.pop(_MANIFEST), type=Manifest)
        except (zipfile.BadZipFile, zlib.error, KeyError, msgspec.DecodeError):
            raise Refusal("backup_not_ours") from None
        if manifest.format != FORMAT_VERSION or not all(map(_KNOWN_NAME.fullmatch, files)):
            raise Refusal("backup_from_newer_release")
        archive = cls(manifest, files)
        archive._verify()
        return archive

    def zipped(self) -> bytes:
        data = BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
            zipped.writestr(_MANIFEST, msgspec.json.encode(self.manifest))
            for name, content in self.files.items():
                zipped.writestr(name, content)
        return data.getvalue()

    @property
    def practice_rows(self) -> bytes:
        return self.files[Home(Path()).practice.path.as_posix()]

    def files_in(self, folder: str) -> dict[str, bytes]:
        """The files under a folder, by their paths within it."""
        prefix = f"{folder}/"
        found = (name for name in self.files if name.startswith(prefix))
        return {name.removeprefix(prefix): self.files[name] for name in found}

    def ledgers_of(self, identity: str) -> dict[str, bytes]:
        names = [path.name for path in _files_of(Ledgers(identity, Path()))]
        found = {name: self.files.get(f"customers/{identity}/{name}") for name in names}
        return {name: data for name, data in found.items() if data is not None}

    def _verify(self) -> None:
        sound = set(self.manifest.customers) - set(self.manifest.damaged)
        streams: list[Stream[Any]] = [Home(Path()).practice]
        for identity in sound:
            streams += Ledgers(identity, Path("customers", identity)).streams
        try:
            for stream in streams:
                head = self.files.get(stream.head_path.as_posix())
                data = self.files.get(stream.path.as_posix())
                for seq, line in enumerate(verify(stream.id, head, data).lines, 1):
                    stream.decode(line, seq)
        except LedgerDamaged as damage:
            is_newer = damage.problem == "newer_release"
            raise Refusal("backup_from_newer_release" if is_newer else "backup_not_ours") from None


def pack(home: Home, progress: ProgressCounter = iter) -> Archive:
    """Each customer as they were at one moment. Work can go on meanwhile."""
    require_private(home)
    files: dict[str, bytes] = {}
    packed, damaged, erased = [], [], read_practice(home).erased
    for ledgers in progress(home.customers()):
        with home.lock(ledgers.id):
            if ledgers.folder.is_dir() and ledgers.id not in erased:
                files |= _read(home, _files_of(ledgers))
                packed.append(ledgers.id)
                if not _is_sound(ledgers):
                    damaged.append(ledgers.id)
    # The practice last, so that it knows every policy, erasure and epoch that the others name.
    with home.lock(PRACTICE):
        loose = [path for pattern in _LOOSE_FILES for path in home.path.glob(pattern)]
        files |= _read(home, [home.practice.head_path, home.practice.path, *loose])
    manifest = Manifest(
        format=FORMAT_VERSION, made_at=home.clock(), customers=tuple(packed), damaged=tuple(damaged)
    )
    return Archive(manifest, files)


def _files_of(ledgers: Ledgers) -> list[Path]:
    paths = [path for stream in ledgers.streams for path in (stream.head_path, stream.path)]
    return [ledgers.folder / "key", *paths]


def _read(home: Home, paths: list[Path]) -> dict[str, bytes]:
    found = {path.relative_to(home.path).as_posix(): disk.read(path) for path in paths}
    return {name: data for name, data in found.items() if data is not None}


def _is_sound(ledgers: Ledgers) -> bool:
    try:
        for stream in ledgers.streams:
            stream.rows()
    except LedgerDamaged:
        return False
    return True
