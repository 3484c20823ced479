"""The cache on disk: a file for each shard, which is whole and of this code or else is ignored.

    cache/records-<bits>-<number>     a seal, the entries' length, the entries, and Parquet

The seal hashes the code's version with the rest, so no release ever reads another's file.
"""

from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from typing import Final

import msgspec
import polars as pl

from pipelines.code_version import code_version
from pipelines.history.authority import Authority
from pipelines.history.corrections import Conflict
from pipelines.history.diary import Flag
from pipelines.history.practice import read_practice
from pipelines.ledger import disk
from pipelines.ledger.home import CACHE
from pipelines.ledger.partition import Shard
from pipelines.ledger.streams import Checkpoint
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from pipelines.records.observations import Marked

_SEAL_BYTES, _LENGTH_BYTES = 32, 8
_PATIENCE_S: Final = 2.0


class Entry(Value):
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
    entries: list[Entry]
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
    entries = msgspec.msgpack.decode(body[_LENGTH_BYTES:end], type=list[Entry])
    return Stored(entries, pl.read_parquet(body[end:]))


def store(shard: Shard, stored: Stored) -> None:
    """A cache that cannot be written is done without."""
    entries, records = msgspec.msgpack.encode(stored.entries), BytesIO()
    stored.records.write_parquet(records, compression="lz4", statistics=False)
    body = len(entries).to_bytes(_LENGTH_BYTES) + entries + records.getvalue()
    home, folder = shard.home, shard.home.path / CACHE
    # An erasure records its tombstone and then empties the cache under this lock. So either it
    # removes this file, or the tombstone is seen here.
    with suppress(OSError, Refusal), home.lock(CACHE, _PATIENCE_S):
        if not read_practice(home).erased.isdisjoint(each.customer for each in stored.entries):
            return
        disk.refuse_symlink(folder)
        disk.make_folder(folder)
        for path in folder.glob("records-*"):
            if not path.name.startswith(f"records-{shard.bits}-"):
                path.unlink()  # of shards of another size
        disk.replace(folder / _name(shard), _seal(body) + body)


def _name(shard: Shard) -> str:
    return f"records-{shard.bits}-{shard.number}"


def _seal(body: bytes) -> bytes:
    return sha256(code_version().encode() + body).digest()
