"""Puts a whole backup back. It can never cause a second send, or undo an erasure or a withdrawal.

Each stream changes at one stroke, the practice's first, so sending is off before any customer has
gone back in time. A restore that was cut short is finished by running it again.
"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Final

from pipelines.history.practice import fold_practice
from pipelines.ledger import disk
from pipelines.ledger.home import PRACTICE, Home, Ledgers
from pipelines.records.findings import Refusal
from pipelines.records.practice import (
    BackupRestored,
    CustomerErased,
    Feature,
    FeaturesDisabled,
    StaffRemoved,
)
from workbench.care.archive import Archive
from workbench.care.erasure import CARE, remove_erased
from workbench.care.rewinding import Rewind, staged
from workbench.care.tombstones import Tombstones, tombstones_of
from workbench.care.verifying import Progress
from workbench.outbox.status import bridge_is_running, sole_bridge

_WAYS_OUT: Final[tuple[Feature, ...]] = ("delivery", "hand_over")


@dataclass
class Restored:
    customers: int = 0
    doubted: int = 0  # revisions that may have gone out since the backup
    erased: int = 0  # customers in the backup who were not brought back
    later: int = 0  # customers who were registered after it, and stay as they are
    damaged: int = 0  # in the backup itself; one who is in the home stays as they are


def restore(
    home: Home,
    archive: Archive,
    by: str,
    kept_apart: Tombstones | None = None,
    progress: Progress = iter,
) -> Restored:
    if bridge_is_running(home):
        raise Refusal("restore_beside_a_bridge")
    with sole_bridge(home), home.lock(CARE):
        tombstones = tombstones_of(home).joined_with(kept_apart)
        _require_keys_free(home, archive, tombstones)
        try:
            disk.replace(_marker(home), b"")
            erased = _restore_practice(home, archive, tombstones, by)
            remove_erased(home)
            wanted = [each for each in archive.manifest.customers if each not in erased]
            result = Restored(erased=len(archive.manifest.customers) - len(wanted))
            result.later = len({each.id for each in home.customers()} - set(wanted))
            for identity in progress(wanted):
                _restore_customer(home, archive, identity, tombstones, by, result)
            _restore_loose_files(home, archive)
            _marker(home).unlink()
        except OSError as error:
            raise Refusal("restore_cut_short", cause=error.strerror) from error
    return result


def was_cut_short(home: Home) -> bool:
    return _marker(home).exists()


def _marker(home: Home) -> Path:
    return home.path / "restore-unfinished"


def _require_keys_free(home: Home, archive: Archive, tombstones: Tombstones) -> None:
    coming = set(archive.manifest.customers) - tombstones.erased
    keys = {archive.files.get(f"customers/{each}/key") for each in coming}
    others = (each for each in home.customers() if each.id not in coming | tombstones.erased)
    if taken := tuple(each.key for each in others if each.key.encode() in keys):
        raise Refusal("restore_keys_taken", keys=taken)


def _restore_practice(home: Home, archive: Archive, tombstones: Tombstones, by: str) -> set[str]:
    """Returns everyone who has been erased."""
    live = home.practice
    with home.lock(PRACTICE) as held, staged(live.folder, archive.files_in(PRACTICE)) as folder:
        earlier, rewind = replace(live, folder=folder), Rewind(home, held, by)
        practice = fold_practice(earlier.rows())
        epoch = max(practice.epoch, tombstones.epoch) + 1
        events = [
            BackupRestored(made_at=archive.manifest.made_at, epoch=epoch),
            FeaturesDisabled(features=_WAYS_OUT, epoch=epoch),
            *(
                CustomerErased(customer=each)
                for each in sorted(tombstones.erased - practice.erased)
            ),
            *(StaffRemoved(staff_id=each) for each in sorted(tombstones.removed_staff)),
        ]
        rewind.append(earlier, events)
        rewind.put_in_place([earlier], [live])
    return practice.erased | tombstones.erased


def _restore_customer(
    home: Home, archive: Archive, identity: str, tombstones: Tombstones, by: str, result: Restored
) -> None:
    live = Ledgers(identity, home.path / "customers" / identity)
    with home.lock(identity) as held, staged(live.folder, archive.ledgers_of(identity)) as folder:
        earlier, rewind = Ledgers(identity, folder), Rewind(home, held, by)
        if is_damaged := identity in archive.manifest.damaged:
            result.damaged += 1
        else:
            withdrawn = tombstones.withdrawals.get(identity, {})
            result.doubted += rewind.make_safe(earlier, live, withdrawn)
            result.customers += 1
        if not live.folder.is_dir():
            disk.move(folder, live.folder)
        elif not is_damaged:
            rewind.put_in_place(earlier.streams, live.streams)
            disk.replace(live.folder / "key", earlier.key.encode())


def _restore_loose_files(home: Home, archive: Archive) -> None:
    """The access log only ever gains: the home's own is newer than any backup's."""
    for name, data in archive.files.items():
        path = home.path / name
        if name.startswith("access/"):
            disk.make_folder(path.parent)
            present = disk.read(path) or b""
            disk.replace(path, present if present.startswith(data) else data + present)
        elif name in ("settings.toml", f"{PRACTICE}/columns.json"):
            disk.replace(path, data)
