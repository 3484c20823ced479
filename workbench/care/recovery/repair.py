"""Repairs one owner's damaged ledgers, from their own whole rows and a backup's for the rest."""

from msgspec import structs

from pipelines.history.customer import read_customer
from pipelines.ledger.home import PRACTICE, Home, Ledgers
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.findings import Refusal
from pipelines.records.practice import BackupRestored
from workbench.care import tombstones
from workbench.care.archive import Archive
from workbench.care.erasure import CARE
from workbench.care.recovery.recovered_stream import RecoveredStream, recover_stream
from workbench.care.recovery.staging import Staging, staging_folder
from workbench.care.verifying import require_private
from workbench.models.selector.decisions import Decisions
from workbench.practice.ledger import locked_practice
from workbench.wording.phrases import Phrases


def recoverable(ledgers: Ledgers, archive: Archive | None) -> list[RecoveredStream]:
    """What `repair` would make of each stream."""
    copies = archive.ledgers_of(ledgers.id) if archive else {}
    if archive and not copies:
        raise Refusal("backup_lacks_customer", key=ledgers.key)
    return [recover_stream(stream, copies.get(stream.path.name)) for stream in ledgers.streams]


def recoverable_practice(home: Home, archive: Archive | None) -> RecoveredStream:
    return recover_stream(home.practice, archive.practice_rows if archive else None)


def repair(
    home: Home, ledgers: Ledgers, archive: Archive | None, by: str, *, accepts_loss: bool = False
) -> bool:
    """Returns whether there was anything to repair.

    A lost row could be a withdrawal, a flag or a send, so after any loss they are paused.
    """
    require_private(home)
    with home.lock(CARE), home.lock(ledgers.id) as held:
        streams, staging = recoverable(ledgers, archive), Staging(home, held, by)
        decisions = Decisions(home, ledgers)
        if not any(each.is_damaged for each in streams):
            return decisions.set_aside_if_damaged()
        loses = not all(each.is_whole for each in streams)
        if loses and not accepts_loss:
            raise Refusal("repair_would_lose", key=ledgers.key)
        key_file = archive.ledgers_of(ledgers.id).get("key") if archive else None
        with staging_folder(ledgers.folder, {"key": key_file} if key_file else {}) as folder:
            staged = _stage(staging, Ledgers(ledgers.id, folder), streams, ledgers.key)
            if loses or tombstones.pending_withdrawals(ledgers) is not None:
                staging.make_safe(staged, ledgers, tombstones.withdrawals_of(ledgers))
            if loses:
                staging.pause(staged)
                _advance_epoch(home, ledgers, archive, by)
            staging.put_in_place(staged.streams, ledgers.streams)
        tombstones.clear_pending_withdrawals(ledgers)
        decisions.set_aside_if_damaged()
    return True


def outcome_text(say: Phrases, home: Home, ledgers: Ledgers, *, changed: bool, lost: bool) -> str:
    """What `repair` did. The key is looked up afresh, since the repair may have brought it back."""
    if not changed:
        return say("mend.nothing")
    key = home.customer(ledgers.id).key
    return say("mend.done_with_loss" if lost else "mend.done", key=key, path=ledgers.folder)


def repair_practice(
    home: Home, archive: Archive | None, by: str, *, accepts_loss: bool = False
) -> bool:
    """No customer goes back. After any loss, sending is off and the epoch is new."""
    require_private(home)
    with home.lock(CARE), home.lock(PRACTICE) as held:
        recovered, staging = recoverable_practice(home, archive), Staging(home, held, by)
        if not recovered.is_damaged:
            return False
        if not (recovered.is_whole or accepts_loss):
            raise Refusal("repair_would_lose", key=PRACTICE)
        with staging_folder(home.practice.folder, {}) as folder:
            staged = structs.replace(home.practice, folder=folder)
            staged.rewrite(held, recovered.lines)
            if not recovered.is_whole:
                staging.keep_settings(staged, recovered)
                made_at = archive.manifest.made_at if archive else None
                staging.start_anew(staged, tombstones.tombstones_of(home), made_at)
            staging.put_in_place([staged], [home.practice])
    return True


def _stage(staging: Staging, staged: Ledgers, streams: list[RecoveredStream], key: str) -> Ledgers:
    """Writes the recovered rows, and refuses if they do not amount to a customer."""
    by_name = {each.stream.name: each for each in streams}
    for stream in staged.streams:
        stream.rewrite(staging.held, by_name[stream.name].lines)
    try:
        read_customer(staged)
    except LedgerDamaged:
        raise Refusal("repair_needs_a_backup", key=key) from None
    staging.keep_settings(staged.authority, by_name["authority"])
    return staged


def _advance_epoch(home: Home, ledgers: Ledgers, archive: Archive | None, by: str) -> None:
    """So that no revision whose approval and send were lost can be approved a second time."""
    made_at = archive.manifest.made_at if archive else None
    with locked_practice(home, by) as (practice, record):
        record(BackupRestored(made_at=made_at, epoch=practice.epoch + 1, customer=ledgers.id))
