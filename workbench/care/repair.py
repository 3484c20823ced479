"""The way back for one damaged customer: the rows that are whole, and a backup's for the rest."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec

from pipelines.history.customer import read_customer
from pipelines.ledger import disk
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.salvage import longest_chain, sealed_lines
from pipelines.ledger.streams import Stream
from pipelines.ledger.verification import Head, LedgerDamaged, empty_head, head_after, verify
from pipelines.records.authority import PauseSet
from pipelines.records.findings import Refusal
from pipelines.records.practice import BackupRestored
from workbench.care.archive import Archive
from workbench.care.erasure import CARE
from workbench.care.rewinding import Rewind, staged
from workbench.practice.ledger import locked_practice


@dataclass(frozen=True)
class Mend:
    """What can be made of one damaged stream."""

    stream: str
    problem: str
    lines: list[bytes]
    is_whole: bool  # provably: the rows end where the stream's head says that they did
    lost_rows: int | None  # None if there is no head to tell


def mends_for(ledgers: Ledgers, archive: Archive | None) -> list[Mend]:
    """What `repair` would do. It changes nothing."""
    copies = archive.ledgers_of(ledgers.id) if archive else {}
    if archive and not copies:
        raise Refusal("backup_lacks_customer", key=ledgers.key)
    mends = []
    for stream in ledgers.streams:
        try:
            stream.rows()
        except LedgerDamaged as damage:
            if damage.problem in ("newer_release", "unreadable"):
                raise
            mends.append(_mend(stream, damage.problem, copies.get(stream.path.name, b"")))
    return mends


def repair(
    home: Home, ledgers: Ledgers, archive: Archive | None, by: str, *, accepts_loss: bool = False
) -> list[Mend]:
    """A lost row could be a withdrawal, a flag or a send, so after any loss they are paused."""
    with home.lock(CARE), home.lock(ledgers.id) as held:
        mends, rewind = mends_for(ledgers, archive), Rewind(home, held, by)
        if not mends:
            return []
        is_whole = all(each.is_whole for each in mends)
        if not (is_whole or accepts_loss):
            raise Refusal("repair_would_lose", key=ledgers.key)
        with staged(ledgers.folder, {}) as folder:
            earlier = Ledgers(ledgers.id, folder)
            _fill(rewind, earlier, ledgers, mends)
            if not is_whole:
                rewind.make_safe(earlier, ledgers, {})
                rewind.append(earlier.authority, [PauseSet(since=home.today())])
                _advance_epoch(home, ledgers, archive, by)
            rewind.put_in_place(earlier.streams, ledgers.streams)
    return mends


def _mend(stream: Stream[Any], problem: str, copy: bytes) -> Mend:
    found = disk.read(stream.path) or b""
    lines, head = longest_chain(stream.id, [found, copy]), _head_of(stream)
    if head is None:
        return Mend(stream.name, problem, lines, is_whole=False, lost_rows=None)
    is_whole = head == head_after(empty_head(stream.id), lines[: head.rows])
    if is_whole:
        return Mend(stream.name, problem, _without_half_a_batch(stream, head, lines), True, 0)
    known_rows = max(head.rows, len(sealed_lines(found)))
    return Mend(
        stream.name, problem, lines, False, lost_rows=max(known_rows - len(lines), 0) or None
    )


def _without_half_a_batch(stream: Stream[Any], head: Head, lines: list[bytes]) -> list[bytes]:
    data = b"\n".join([*lines, b""])
    return verify(stream.id, msgspec.json.encode(head), data).lines


def _head_of(stream: Stream[Any]) -> Head | None:
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        return msgspec.json.decode(disk.read(stream.head_path) or b"", type=Head)
    return None


def _fill(rewind: Rewind, earlier: Ledgers, live: Ledgers, mends: list[Mend]) -> None:
    mended = {each.stream: each.lines for each in mends}
    for target, source in zip(earlier.streams, live.streams, strict=True):
        target.rewrite(
            rewind.held, mended[source.name] if source.name in mended else source.lines()
        )
    try:
        read_customer(earlier)
    except LedgerDamaged:
        raise Refusal("repair_needs_a_backup", key=live.key) from None


def _advance_epoch(home: Home, ledgers: Ledgers, archive: Archive | None, by: str) -> None:
    """So that no revision whose approval and send were lost can be approved a second time."""
    made_at = archive.manifest.made_at if archive else None
    with locked_practice(home, by) as (practice, record):
        record(BackupRestored(made_at=made_at, epoch=practice.epoch + 1, customer=ledgers.id))
