"""The cache on disk, with a file for each shard. One that is damaged is ignored.

    cache/records-<bits>-<number>     a seal, the entries' length, the entries, and Parquet

The seal hashes the code's version with the rest, so no release ever reads another's file.
"""

from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Final

import msgspec
import polars as pl

from pipelines.code_version import code_version
from pipelines.history.authority import Authority, read_authority
from pipelines.history.corrections import Conflict
from pipelines.history.diary import Flag
from pipelines.history.practice import read_practice
from pipelines.ledger import disk
from pipelines.ledger.home import CACHE, Home
from pipelines.ledger.partition import Shard
from pipelines.ledger.streams import Checkpoint
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from pipelines.records.observations import Marked

_SEAL_BYTES, _LENGTH_BYTES = 32, 8
_PATIENCE_S: Final = 2.0
_CODE: Final = code_version().encode()  # now, since an upgrade may replace the files while we run


class Cached(Value):
    """One customer's authority and diary, each as far as a checkpoint."""

    customer: str
    authority_through: Checkpoint
    authority: Authority
    diary_through: Checkpoint
    records: int
    marks: list[Marked]
    flags: list[Flag]
    conflicts: list[Conflict]


@dataclass(frozen=True)
class Stored:
    entries: list[Cached]
    records: pl.DataFrame  # each entry's in turn


def load(shard: Shard) -> Stored | None:
    try:
        disk.refuse_symlink(shard.home.path / CACHE)
        data = disk.read(shard.home.path / CACHE / _name(shard)) or b""
    except (OSError, Refusal):
        return None
    seal, body = data[:_SEAL_BYTES], data[_SEAL_BYTES:]
    if seal != _seal(body):
        return None
    end = _LENGTH_BYTES + int.from_bytes(body[:_LENGTH_BYTES])
    entries = msgspec.msgpack.decode(body[_LENGTH_BYTES:end], type=list[Cached])
    return Stored(entries, pl.read_parquet(body[end:]))


def store(shard: Shard, stored: Stored) -> None:
    """Fails silently: without its cache, a practice is only slower."""
    entries, records = msgspec.msgpack.encode(stored.entries), BytesIO()
    stored.records.write_parquet(records, compression="lz4", statistics=False)
    body = len(entries).to_bytes(_LENGTH_BYTES) + entries + records.getvalue()
    home, folder = shard.home, shard.home.path / CACHE
    # An erasure or a withdrawal is recorded, and then empties the cache under this lock. So either
    # it removes this file, or it is seen here.
    with suppress(OSError, Refusal), home.lock(CACHE, _PATIENCE_S):
        disk.refuse_symlink(folder)
        _remove_outdated(folder, shard)
        if not _all_may_still_be_cached(home, stored.entries):
            return
        disk.make_folder(folder)
        try:
            disk.replace(folder / _name(shard), _seal(body) + body)
        except OSError:
            _remove_outdated(folder, shard)  # half a file would keep a full disk's last bytes
            raise


def may_be_cached(authority: Authority) -> bool:
    """Without their consent, nothing of a customer's is taken from the cache or left in it."""
    return "health_data" in authority.consents


def _remove_outdated(folder: Path, shard: Shard) -> None:
    """This shard's file, those of shards of another size, and any that was never finished."""
    for path in folder.glob("records-*"):
        is_of_our_size = path.name.startswith(f"records-{shard.bits}-")
        if path.name == _name(shard) or not is_of_our_size or path.suffix:
            path.unlink()


def _all_may_still_be_cached(home: Home, entries: list[Cached]) -> bool:
    erased = read_practice(home).erased
    for entry in entries:
        ledgers = home.customer_by_id(entry.customer)
        if ledgers is None or entry.customer in erased:
            return False
        stream = ledgers.authority
        has_grown = stream.path.stat().st_size != entry.authority_through.head.length
        if has_grown and not may_be_cached(read_authority(ledgers)):
            return False
    return True


def _name(shard: Shard) -> str:
    return f"records-{shard.bits}-{shard.number}"


def _seal(body: bytes) -> bytes:
    return sha256(_CODE + body).digest()
