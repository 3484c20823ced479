"""The way back for one owner's damaged ledgers: their whole rows, and a backup's for the rest."""

from msgspec import structs

from pipelines.history.customer import read_customer
from pipelines.ledger.home import PRACTICE, Home, Ledgers
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.findings import Refusal
from pipelines.records.practice import BackupRestored
from workbench.care import tombstones
from workbench.care.archive import Archive
from workbench.care.erasure import CARE
from workbench.care.mending import Mend, mend_of
from workbench.care.rewinding import Rewind, drafting
from workbench.care.verifying import require_private
from workbench.models.selector.decisions import Decisions
from workbench.practice.ledger import locked_practice


def mends_for(ledgers: Ledgers, archive: Archive | None) -> list[Mend]:
    """What `repair` would make of each stream."""
    copies = archive.ledgers_of(ledgers.id) if archive else {}
    if archive and not copies:
        raise Refusal("backup_lacks_customer", key=ledgers.key)
    return [mend_of(stream, copies.get(stream.path.name)) for stream in ledgers.streams]


def practice_mend(home: Home, archive: Archive | None) -> Mend:
    return mend_of(home.practice, archive.practice_rows if archive else None)


def repair(
    home: Home, ledgers: Ledgers, archive: Archive | None, by: str, *, accepts_loss: bool = False
) -> bool:
    """Returns whether there was anything to mend.

    A lost row could be a withdrawal, a flag or a send, so after any loss they are paused.
    """
    require_private(home)
    with home.lock(CARE), home.lock(ledgers.id) as held:
        mends, rewind = mends_for(ledgers, archive), Rewind(home, held, by)
        decisions = Decisions(home, ledgers)
        if not any(each.is_damaged for each in mends):
            return decisions.set_aside_if_damaged()
        loses = not all(each.is_whole for each in mends)
        if loses and not accepts_loss:
            raise Refusal("repair_would_lose", key=ledgers.key)
        plate = archive.ledgers_of(ledgers.id).get("key") if archive else None
        with drafting(ledgers.folder, {"key": plate} if plate else {}) as folder:
            draft = _drafted(rewind, Ledgers(ledgers.id, folder), mends, ledgers.key)
            if loses or tombstones.left_withdrawals(ledgers) is not None:
                rewind.make_safe(draft, ledgers, tombstones.withdrawals_of(ledgers))
            if loses:
                rewind.pause(draft)
                _advance_epoch(home, ledgers, archive, by)
            rewind.put_in_place(draft.streams, ledgers.streams)
        tombstones.leave_withdrawals(ledgers, None)
        decisions.set_aside_if_damaged()
    return True


def repair_practice(
    home: Home, archive: Archive | None, by: str, *, accepts_loss: bool = False
) -> bool:
    """No customer goes back. After any loss, sending is off and the epoch is new."""
    require_private(home)
    with home.lock(CARE), home.lock(PRACTICE) as held:
        mend, rewind = practice_mend(home, archive), Rewind(home, held, by)
        if not mend.is_damaged:
            return False
        if not (mend.is_whole or accepts_loss):
            raise Refusal("repair_would_lose", key=PRACTICE)
        with drafting(home.practice.folder, {}) as folder:
            draft = structs.replace(home.practice, folder=folder)
            draft.rewrite(held, mend.lines)
            if not mend.is_whole:
                rewind.keep_settings(draft, mend)
                made_at = archive.manifest.made_at if archive else None
                rewind.start_anew(draft, tombstones.tombstones_of(home), made_at)
            rewind.put_in_place([draft], [home.practice])
    return True


def _drafted(rewind: Rewind, draft: Ledgers, mends: list[Mend], key: str) -> Ledgers:
    by_name = {each.stream.name: each for each in mends}
    for stream in draft.streams:
        stream.rewrite(rewind.held, by_name[stream.name].lines)
    try:
        read_customer(draft)
    except LedgerDamaged:
        raise Refusal("repair_needs_a_backup", key=key) from None
    rewind.keep_settings(draft.authority, by_name["authority"])
    return draft


def _advance_epoch(home: Home, ledgers: Ledgers, archive: Archive | None, by: str) -> None:
    """So that no revision whose approval and send were lost can be approved a second time."""
    made_at = archive.manifest.made_at if archive else None
    with locked_practice(home, by) as (practice, record):
        record(BackupRestored(made_at=made_at, epoch=practice.epoch + 1, customer=ledgers.id))
