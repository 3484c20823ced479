"""Replaces ledgers with a draft, which is made safe in a folder of its own first."""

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
from workbench.care import carrying
from workbench.care.mending import Mend
from workbench.care.tombstones import Tombstones, Withdrawals


@dataclass(frozen=True)
class Rewind:
    """One holder of one lock, at work on that owner's streams."""

    home: Home
    held: Held
    by: str

    def append(self, draft: Stream[Any], events: Sequence[Event]) -> None:
        first = len(draft.lines()) + 1
        self._add(draft, [Entry(each, key=f"row {seq}") for seq, each in enumerate(events, first)])

    def keep_settings(self, draft: Stream[Any], live: Mend) -> None:
        self._add(draft, carrying.later_settings(draft.rows(), live.rows))

    def make_safe(self, draft: Ledgers, live: Ledgers, withdrawn: Withdrawals) -> int:
        """Returns how many revisions may have gone out since."""
        self._add(draft.authority, carrying.withdrawals(draft, withdrawn))
        self._add(draft.observations, carrying.open_flags(draft, live))
        self.append(draft.adaptive, doubts := carrying.doubts(draft, live))
        return sum(isinstance(each, SendDoubted) for each in doubts)

    def pause(self, draft: Ledgers) -> None:
        self.append(draft.authority, [PauseSet(since=self.home.today())])

    def start_anew(
        self, draft: Stream[PracticeEvent], tombstones: Tombstones, made_at: datetime | None
    ) -> None:
        practice = fold_practice(draft.rows())
        restored = BackupRestored(made_at=made_at, epoch=max(practice.epoch, tombstones.epoch) + 1)
        self.append(draft, carrying.new_epoch(practice, tombstones, restored))

    def put_in_place(self, drafts: Sequence[Stream[Any]], live: Sequence[Stream[Any]]) -> None:
        """Whatever that would lose is first copied aside, within the folder that it came from."""
        if not live[0].folder.is_dir():
            disk.move(drafts[0].folder, live[0].folder)
            return
        stamp = self.home.clock().astimezone(UTC).strftime("%Y%m%dT%H%M%S%fZ")
        for draft, target in zip(drafts, live, strict=True):
            lines, found = draft.lines(), disk.read(target.path) or b""
            if not joined(lines).startswith(found):
                disk.replace(target.folder / f"{target.name}.aside-{stamp}", found)
            target.rewrite(self.held, lines)

    def _add(self, draft: Stream[Any], entries: Sequence[Entry[Any]]) -> None:
        draft.append(self.held, entries, by=self.by, now=self.home.clock())


@contextmanager
def drafting(beside: Path, files: Mapping[str, bytes]) -> Iterator[Path]:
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
