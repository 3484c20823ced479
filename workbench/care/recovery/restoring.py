"""Puts a whole backup back. It can never cause a second send, or undo an erasure or a withdrawal.

Days and revisions go back. Customers' terms and the practice's settings do not, where the home has
them still: they say who may be told what. Each stream changes at one stroke, the practice's first,
so sending is off before any customer has gone back. A second run finishes one that was cut short.
"""

from collections import Counter
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Final, Literal

from msgspec import structs

from pipelines.history.authority import read_authority
from pipelines.history.practice import read_practice
from pipelines.history.revisions import fold_revisions
from pipelines.ledger import disk
from pipelines.ledger.home import PRACTICE, Home, Ledgers
from pipelines.ledger.rows import joined
from pipelines.ledger.salvage import longest_chain
from pipelines.ledger.streams import Stream
from pipelines.records.authority import AddressSet, Destination
from pipelines.records.findings import Refusal
from pipelines.shards import ProgressCounter
from workbench.agenda.prompts import skip_today
from workbench.bells import OPINIONS
from workbench.bridge_lock import bridge_is_running, sole_bridge
from workbench.care.archive import Archive
from workbench.care.erasure import CARE, remove_erased
from workbench.care.recovery.recovered_stream import RecoveredStream, recover_stream
from workbench.care.recovery.staging import Staging, staging_folder
from workbench.care.tombstones import (
    Tombstones,
    Withdrawals,
    leave_pending_withdrawals,
    tombstones_of,
)
from workbench.care.verifying import require_private
from workbench.roster.rooms import rooms_in_use
from workbench.roster.withdrawal import clear_away
from workbench.shelf import Shelf
from workbench.wording.phrases import Phrases

_SETTINGS_FILES: Final = ("settings.toml", f"{PRACTICE}/columns.json")

_Tally = Counter[Literal["customers", "doubted", "paused", "damaged"]]


@dataclass(frozen=True)
class Restored:
    customers: int
    doubted: int  # revisions that may have gone out since the backup
    erased: int  # customers in the backup who were not brought back
    later: int  # customers who were registered after it, and stay as they are
    paused: int  # since a damaged row of their terms was newer than the backup
    damaged: int  # in the backup itself; one who is in the home stays as they are
    settings_lost: bool  # a damaged row of the practice's was newer than the backup

    def lines(self, say: Phrases, made_at: datetime) -> list[str]:
        """The report, for a terminal or a screen."""
        lines = [
            say(f"restored.{name}", count=count, moment=made_at)
            for name, count in asdict(self).items()
            if count or name == "customers"
        ]
        return [*lines, say("restored.sending_is_off")]


def restore(
    home: Home,
    archive: Archive,
    by: str,
    kept_apart: Tombstones | None = None,
    progress: ProgressCounter = iter,
) -> Restored:
    """`kept_apart` is a tombstones file, for a home that has lost its own."""
    if bridge_is_running(home):
        raise Refusal("restore_beside_a_bridge")
    with sole_bridge(home), home.lock(CARE):
        require_private(home)
        job = _Restore(home, archive, by, tombstones_of(home, kept_apart), rooms_in_use(home))
        job.require_possible()
        try:
            disk.replace(_marker(home), b"")
            restored = job.run(progress)
            _marker(home).unlink()
        except OSError as error:
            raise Refusal("restore_cut_short", cause=error.strerror) from error
    return restored


def was_cut_short(home: Home) -> bool:
    return _marker(home).exists()


def _marker(home: Home) -> Path:
    return home.path / "restore-unfinished"


@dataclass(frozen=True)
class _Restore:
    home: Home
    archive: Archive
    by: str
    tombstones: Tombstones
    rooms: dict[Destination, str]

    def require_possible(self) -> None:
        everyone, erased = self.home.customers(), self.tombstones.erased
        for ledgers in everyone:
            for stream in ledgers.streams:
                recover_stream(stream, None)  # which refuses a newer release's rows
        if self._is_of_another_practice() and everyone:
            raise Refusal("restore_another_practice")
        coming = set(self.archive.manifest.customers) - erased
        keys = {self.archive.files.get(f"customers/{each}/key") for each in coming}
        others = (each for each in everyone if each.id not in coming | erased)
        if taken := tuple(each.key for each in others if each.key.encode() in keys):
            raise Refusal("restore_keys_taken", keys=taken)

    def run(self, progress: ProgressCounter) -> Restored:
        is_whole = self._restore_practice()
        remove_erased(self.home)
        backed_up, erased = self.archive.manifest.customers, read_practice(self.home).erased
        wanted = [each for each in backed_up if each not in erased]
        later = {each.id for each in self.home.customers()} - set(wanted)
        tally = sum(map(self._restore_customer, progress(wanted)), _Tally())
        self._restore_loose_files()
        return Restored(
            customers=tally["customers"],
            doubted=tally["doubted"],
            erased=len(backed_up) - len(wanted),
            later=len(later),
            paused=tally["paused"],
            damaged=tally["damaged"],
            settings_lost=not is_whole,
        )

    def _is_of_another_practice(self) -> bool:
        ours = recover_stream(self.home.practice, None).lines[:1]
        theirs = longest_chain(self.home.practice.id, [self.archive.practice_rows])[:1]
        return bool(ours and theirs and ours != theirs)

    def _restore_practice(self) -> bool:
        """Returns whether all of the live rows are known."""
        live, files = self.home.practice, self.archive.files_in(PRACTICE)
        with self.home.lock(PRACTICE) as held, staging_folder(live.folder, files) as folder:
            staged = structs.replace(live, folder=folder)
            staging = Staging(self.home, held, self.by)
            is_whole = self._is_of_another_practice() or _catch_up(staging, staged, live).is_whole
            staging.start_anew(staged, self.tombstones, self.archive.manifest.made_at)
            staging.put_in_place([staged], [live])
        return is_whole

    def _restore_customer(self, identity: str) -> _Tally:
        live = Ledgers(identity, self.home.path / "customers" / identity)
        files = self.archive.ledgers_of(identity)
        withdrawn = self.tombstones.withdrawals.get(identity, {})
        with self.home.lock(identity) as held, staging_folder(live.folder, files) as folder:
            staged = Ledgers(identity, folder)
            if identity in self.archive.manifest.damaged:
                tally = self._restore_damaged(staged, live, withdrawn)
            else:
                staging = Staging(self.home, held, self.by)
                tally = self._restore_sound(staging, staged, live, withdrawn)
        # Tombstones from another home may bring a withdrawal that is news to this one.
        for purpose in withdrawn:
            clear_away(self.home, live, purpose)
        return tally

    def _restore_sound(
        self, staging: Staging, staged: Ledgers, live: Ledgers, withdrawn: Withdrawals
    ) -> _Tally:
        tally = _Tally(["customers"])
        if not live.folder.is_dir():
            self._prepare_return(staging, staged)
        elif not _catch_up(staging, staged.authority, live.authority).is_whole:
            staging.pause(staged)
            tally["paused"] = 1
        key = staged.key
        tally["doubted"] = staging.make_safe(staged, live, withdrawn)
        staging.put_in_place(staged.streams, live.streams)
        disk.replace(live.folder / "key", key.encode())
        if any(each.unanswered_request for each in fold_revisions(live.adaptive.rows())):
            OPINIONS.ring(self.home, live.id)  # no backup holds a bell
        return tally

    def _prepare_return(self, staging: Staging, staged: Ledgers) -> None:
        """Their chat may be another's by now, and today's prompt may have gone out."""
        if read_authority(staged).destination in self.rooms:
            staging.append(staged.authority, [AddressSet(address=None)])
        skip_today(Shelf(self.home, staged))

    def _restore_damaged(self, staged: Ledgers, live: Ledgers, withdrawn: Withdrawals) -> _Tally:
        """Nothing can be added to their ledgers, so making them safe is left to their repair."""
        if not live.folder.is_dir():
            leave_pending_withdrawals(staged, withdrawn)
            disk.move(staged.folder, live.folder)
        return _Tally(["damaged"])

    def _restore_loose_files(self) -> None:
        """The access log only ever gains: the home's own is newer than any backup's."""
        for name, data in self.archive.files.items():
            path = self.home.path / name
            if name.startswith("access/"):
                disk.make_folder(path.parent)
                present = disk.read(path) or b""
                disk.replace(path, present if data in present else data + present)
            elif name in _SETTINGS_FILES:
                disk.replace(path, data)


def _catch_up(staging: Staging, staged: Stream[Any], live: Stream[Any]) -> RecoveredStream:
    """Adds to the backup's rows all that the live stream still knows."""
    backed_up = joined(staged.lines())
    recovered = recover_stream(live, backed_up)
    staged.rewrite(staging.held, longest_chain(live.id, [backed_up, joined(recovered.lines)]))
    staging.keep_settings(staged, recovered)
    return recovered
