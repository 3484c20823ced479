"""Reads uploaded logs and previews their import, on a thread, as a file can take minutes."""

from collections.abc import Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Final

from pipelines.importers.log import Log
from pipelines.importers.options import ReadOptions
from pipelines.importers.reader import logs_in, require_one_year
from pipelines.ledger.home import Home
from pipelines.records.findings import Refusal
from workbench.background import begin
from workbench.diary.importing.recording import Imported, import_logs, rows_brought
from workbench.web.uploads import Upload

_PATIENCE_S: Final = 2  # after which the page shows progress instead


@dataclass(frozen=True)
class Preview:
    logs: list[Log]
    shares: list[Imported] = field(default_factory=list)
    refusal: Refusal | None = None
    refused_file: str | None = None

    @property
    def count(self) -> int:
        return rows_brought(self.shares)


class _Abandoned(Exception):
    """Another reading has taken this one's place."""


@dataclass
class UploadReading:
    """One go through the files with one set of options. `file` and `share` say how far it is."""

    home: Home
    uploads: Sequence[Upload]
    options: ReadOptions
    key: str | None
    by: str
    file: str = ""
    share: float = 0
    _is_abandoned: bool = False
    _result: Future[Preview] = field(init=False)

    def start(self, earlier: "UploadReading | None") -> None:
        """`earlier` is a reading of the same files, which it replaces."""
        if earlier:
            earlier.abandon()
        self._result = begin(lambda: self._previewed(self._logs_of(earlier)), "reading logs")
        wait([self._result], _PATIENCE_S)

    def abandon(self) -> None:
        self._is_abandoned = True

    @property
    def is_done(self) -> bool:
        return self._result.done()

    def preview(self) -> Preview:
        return self._result.result()

    def _logs_of(self, earlier: "UploadReading | None") -> list[Log] | None:
        """What it has read, if that still holds. Two must never read the files at once."""
        if earlier is None or earlier._result.exception():
            return None
        preview = earlier.preview()
        still_holds = earlier.options == self.options and not preview.refused_file
        return preview.logs if still_holds else None

    def _previewed(self, logs: list[Log] | None) -> Preview:
        if logs is None:
            logs = []
            for upload in self.uploads:
                try:
                    logs += logs_in(upload.source(self._report), self.options, self.home.today())
                except Refusal as refusal:
                    return Preview(logs, refusal=refusal, refused_file=upload.name)
        try:
            require_one_year(logs, self.options)
            return Preview(logs, import_logs(self.home, logs, self.key, self.by, dry_run=True))
        except Refusal as refusal:
            return Preview(logs, refusal=refusal)

    def _report(self, file: str, share: float) -> None:
        if self._is_abandoned:
            raise _Abandoned
        self.file, self.share = file, share
