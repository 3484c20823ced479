"""Erases a customer whole. The tombstone comes first, so that an erasure always finishes."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import Final

from pipelines.history.practice import read_practice
from pipelines.ledger import disk
from pipelines.ledger.home import PRACTICE, Home, Ledgers
from pipelines.ledger.salvage import salvaged_rows
from pipelines.records.authority import AddressSet, ProfileSet
from pipelines.records.findings import Refusal
from pipelines.records.practice import CustomerErased
from workbench.bells import silence_all
from workbench.care.tombstones import mark_erased
from workbench.chat.inbox import Inbox
from workbench.posts.posting import blot_out
from workbench.practice.ledger import locked_practice
from workbench.shelf import Shelf

CARE: Final = "care"  # one erasure, restore or repair at a time; taken before any other lock


def erase(home: Home, ledgers: Ledgers, by: str) -> None:
    """Records the tombstone and removes the customer, even if their ledgers are damaged."""
    for path in [ledgers.folder, *ledgers.folder.rglob("*")]:
        disk.refuse_symlink(path)  # which would go, and leave the data where it leads
    with home.lock(CARE):
        with home.lock(ledgers.id), locked_practice(home, by) as (practice, record):
            if ledgers.id not in practice.erased:
                record(CustomerErased(customer=ledgers.id))
        remove_erased(home)


def finish_erasures(home: Home) -> int:
    """Finishes those that were cut short, and returns how many. It is cheap if there are none."""
    if not unfinished_erasures(home):
        return 0
    with home.lock(CARE):
        return remove_erased(home)


def unfinished_erasures(home: Home) -> list[str]:
    erased = read_practice(home).erased
    return sorted(each for each in erased if any(path.exists() for path in _folders(home, each)))


def remove_erased(home: Home) -> int:
    """Removes all who have a tombstone, and returns how many. The caller holds `CARE`."""
    # Nothing goes on the word of a tombstone that a power cut could still take away.
    with home.lock(PRACTICE) as held:
        home.practice.settle(held, home.clock())
        unfinished = unfinished_erasures(home)
    try:
        for identity in unfinished:
            with home.lock(identity):
                _remove(home, identity)
        disk.sync_folder(home.path / "customers")
    except OSError as error:
        raise Refusal("erasure_cut_short", cause=error.strerror) from error
    return len(unfinished)


def _folders(home: Home, identity: str) -> list[Path]:
    """Their own, what a restore was preparing, and what is on its way out."""
    return [home.path / "customers" / f"{identity}{end}" for end in ("", ".new", ".erased")]


def _remove(home: Home, identity: str) -> None:
    """Their folders go last, since those are what shows that something is left to do."""
    folder, prepared, going = _folders(home, identity)
    mark_erased(home, identity)
    if folder.is_dir():
        _remove_traces(home, Ledgers(identity, folder))
        _sync_removals(home)
        # At one stroke, so that a late write finds no folder rather than half of one.
        disk.move(folder, going)
    silence_all(home, identity)
    home.empty_cache()
    _sync_removals(home)
    for each in (prepared, going):
        with suppress(FileNotFoundError):
            shutil.rmtree(each)


def _sync_removals(home: Home) -> None:
    """A power cut brings a deleted file back until its folder has been synced."""
    for path in (home.path, *home.path.glob("*"), *home.path.glob("chat/*")):
        if path.is_dir():
            disk.sync_folder(path)


def _remove_traces(home: Home, ledgers: Ledgers) -> None:
    """Removes what names them outside their folder, which only their ledgers can lead to."""
    events = [row.event for row in salvaged_rows(ledgers.authority)]
    names = {ledgers.key} | {each.profile.name for each in events if isinstance(each, ProfileSet)}
    blot_out(Shelf(home), names)
    for each in events:
        if isinstance(each, AddressSet) and each.address:
            Inbox(home).forget(each.address.destination, each.address.user_id)
    for abandoned in ledgers.folder.parent.glob("*.new"):  # a registration that was cut short
        if disk.read(abandoned / "key") == ledgers.key.encode():
            shutil.rmtree(abandoned)
