"""Builds new ledgers in a folder beside the live ones, makes them safe, and puts them in place."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pipelines.history.practice import fold_practice
from pipelines.ledger import disk
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.locks import Held
from pipelines.ledger.rows import Entry, joined
from pipelines.ledger.streams import Stream
from pipelines.records.adaptive import SendDoubted
from pipelines.records.authority import PauseSet
from pipelines.records.event import Event
from pipelines.records.practice import BackupRestored, PracticeEvent
from workbench.care.recovery import carry_over
from workbench.care.recovery.recovered_stream import RecoveredStream
from workbench.care.tombstones import Tombstones, Withdrawals


@dataclass(frozen=True)
class Staging:
    """Changes to one owner's staged streams, by somebody who holds that owner's lock."""

    home: Home
    held: Held
    by: str

    def append(self, staged: Stream[Any], events: Sequence[Event]) -> None:
        first = len(staged.lines()) + 1
        self._add(staged, [Entry(each, key=f"row {seq}") for seq, each in enumerate(events, first)])

    def keep_settings(self, staged: Stream[Any], live: RecoveredStream) -> None:
        """Carries over the terms or settings that the live stream holds beyond the staged one."""
        self._add(staged, carry_over.later_settings(staged.rows(), live.rows))

    def make_safe(self, staged: Ledgers, live: Ledgers, withdrawn: Withdrawals) -> int:
        """Carries over withdrawals, open flags and sends.

        Returns how many revisions may have gone out since the staged rows end.
        """
        self._add(staged.authority, carry_over.withdrawals(staged, withdrawn))
        self._add(staged.observations, carry_over.open_flags(staged, live))
        self.append(staged.adaptive, doubts := carry_over.doubts(staged, live))
        return sum(isinstance(each, SendDoubted) for each in doubts)

    def pause(self, staged: Ledgers) -> None:
        self.append(staged.authority, [PauseSet(since=self.home.today())])

    def start_anew(
        self, staged: Stream[PracticeEvent], tombstones: Tombstones, made_at: datetime | None
    ) -> None:
        practice = fold_practice(staged.rows())
        restored = BackupRestored(made_at=made_at, epoch=max(practice.epoch, tombstones.epoch) + 1)
        self.append(staged, carry_over.new_epoch(practice, tombstones, restored))

    def put_in_place(
        self, staged_streams: Sequence[Stream[Any]], live: Sequence[Stream[Any]]
    ) -> None:
        """Replaces the live streams. Bytes that this would lose are first copied beside them."""
        if not live[0].folder.is_dir():
            disk.move(staged_streams[0].folder, live[0].folder)
            return
        stamp = self.home.clock().astimezone(UTC).strftime("%Y%m%dT%H%M%S%fZ")
        for staged, target in zip(staged_streams, live, strict=True):
            lines, found = staged.lines(), disk.read(target.path) or b""
            if not joined(lines).startswith(found):
                disk.replace(target.folder / f"{target.name}.aside-{stamp}", found)
            target.rewrite(self.held, lines)

    def _add(self, staged: Stream[Any], entries: Sequence[Entry[Any]]) -> None:
        staged.append(self.held, entries, by=self.by, now=self.home.clock())


@contextmanager
def staging_folder(beside: Path, files: Mapping[str, bytes]) -> Iterator[Path]:
    """A folder with these files, which is gone afterwards unless it has been moved."""
    folder = beside.with_name(f"{beside.name}.new")
    shutil.rmtree(folder, ignore_errors=True)
    try:
        disk.make_folder(folder)
        for name, data in files.items():
            disk.replace(folder / name, data)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
