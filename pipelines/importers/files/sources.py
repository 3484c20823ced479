"""Where a file's bytes come from: a path, an upload, or an entry of a zip. Nothing is unpacked."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Final, Self, TypeVar

import charset_normalizer
import msgspec

from pipelines.importers.files.limits import (
    TABLE_BYTES,
    ZIP_ENTRIES,
    require_shallow_json,
    require_table_size,
)
from pipelines.records.findings import Refusal
from pipelines.records.units import nfc

T = TypeVar("T")
# Is told a file's name, and how much of it has been read, from 0 to 1.
FileProgress = Callable[[str, float], None]

ZIP_DAMAGE: Final = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    OSError,
    ValueError,
)
_CHUNK_BYTES: Final = 1 << 18
_ENCRYPTED: Final = 0x1
# The others are unpacked in steps of no bounded size.
_SAFE_METHODS: Final = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_PARTS_OF_A_WORKBOOK: Final = {"[Content_Types].xml", "xl/workbook.xml", "mimetype"}


def unreported(name: str, share: float) -> None:
    """The progress that nobody watches."""


@dataclass(frozen=True)
class Source:
    """A file that can be read again and again, without being held in memory."""

    name: str  # as it is shown
    path: PurePosixPath  # on the disk or in its zip
    size: int
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    progress: FileProgress = unreported

    @classmethod
    def of(cls, path: str, file: IO[bytes], progress: FileProgress = unreported) -> Self:
        """An open file that can seek, and that stays open."""

        def rewound() -> AbstractContextManager[IO[bytes]]:
            file.seek(0)
            return nullcontext(file)

        place = PurePosixPath(nfc(path))
        return cls(place.name, place, file.seek(0, io.SEEK_END), rewound, progress)

    @cached_property
    def head(self) -> bytes:
        """Enough of the beginning to tell what kind of file it is."""
        return next(self.chunks(), b"")

    @property
    def is_zip(self) -> bool:
        return self.head.startswith((b"PK\x03\x04", b"PK\x05\x06"))

    def chunks(self) -> Iterator[bytes]:
        try:
            with self.open() as file:
                yield from iter(partial(file.read, _CHUNK_BYTES), b"")
        except ZIP_DAMAGE:
            raise Refusal("file_damaged") from None

    def read(self) -> bytes:
        require_table_size(self.size)
        return b"".join(self.chunks())

    def text(self) -> str:
        match = charset_normalizer.from_bytes(
            self.read(), cp_isolation=["utf_8", "cp949", "utf_16", "cp1252"]
        ).best()
        if match is None:
            raise Refusal("table_not_text")
        text = str(match)
        if not text or text.isspace():
            raise Refusal("table_empty")
        return text

    def json(self, shape: type[T], otherwise: str = "file_damaged") -> T:
        """The whole file as JSON of this shape, or else a refusal with the code `otherwise`."""
        text = self.text()
        require_shallow_json(text)
        try:
            return msgspec.json.decode(text, type=shape)
        except msgspec.DecodeError:
            raise Refusal(otherwise) from None

    def report(self, share: float) -> None:
        self.progress(self.name, share)


@contextmanager
def opened(path: Path, progress: FileProgress = unreported) -> Iterator[Source]:
    try:
        if path.is_dir():
            raise Refusal("table_is_folder")
        file = path.open("rb")
    except FileNotFoundError:
        raise Refusal("table_missing") from None
    except OSError:
        raise Refusal("table_cannot_open") from None
    with file:
        # A pipe can be read only once, and has no size to ask for.
        seekable = file if file.seekable() else io.BytesIO(file.read(TABLE_BYTES + 1))
        yield Source.of(path.absolute().as_posix(), seekable, progress)


@contextmanager
def zip_entries(source: Source) -> Iterator[list[Source] | None]:
    """The files in a zip, or None if it is no zip. A workbook is one file, though it is zipped."""
    if not source.is_zip:
        yield None
        return
    with source.open() as file:
        try:
            archive = zipfile.ZipFile(file)
        except ZIP_DAMAGE:
            raise Refusal("table_not_workbook") from None
        is_workbook = not _PARTS_OF_A_WORKBOOK.isdisjoint(archive.namelist())
        yield None if is_workbook else [_entry(source, archive, each) for each in files_in(archive)]


def files_in(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Refuses a zip that cannot be unpacked safely."""
    entries = archive.infolist()
    if len(entries) > ZIP_ENTRIES:
        raise Refusal("zip_too_many_entries", limit=ZIP_ENTRIES)
    if any(
        each.flag_bits & _ENCRYPTED or each.compress_type not in _SAFE_METHODS for each in entries
    ):
        raise Refusal("zip_locked")
    return [each for each in entries if each.file_size and "__MACOSX/" not in each.filename]


def _entry(source: Source, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Source:
    path = PurePosixPath(nfc(entry.filename).replace("\\", "/"))
    name = f"{source.name}/{path}"
    return Source(name, path, entry.file_size, partial(archive.open, entry), source.progress)
