"""Opens a copy of a frozen home, and checks that nothing stored in it has been forgotten."""

import json
import shutil
from pathlib import Path

import msgspec

from pipelines.ledger.home import Home
from tests.support.desk import Desk

ENVELOPE = {
    "prev",
    "seq",
    "id",
    "at",
    "recorded_at",
    "by",
    "batch_first",
    "batch_last",
    "v",
    "hash",
}


def desk_at(name, tmp_path):
    """A desk at a copy of the home, with the modes and the empty folder that git does not keep."""
    path = shutil.copytree(Path(__file__).with_name(name), tmp_path / "home")
    (path / "locks").mkdir()
    for each in (path, *path.rglob("*")):
        each.chmod(0o700)
    desk = Desk(tmp_path / "unused", ready=False)
    desk.home = Home(path, desk.clock)
    return desk


def types_read_in_full(*streams):
    """The types of the streams' events, each of which must give back all that was stored."""
    types = set()
    for stream in streams:
        for row, line in zip(stream.rows(), stream.path.read_bytes().splitlines(), strict=True):
            stored = {key: value for key, value in json.loads(line).items() if key not in ENVELOPE}
            assert _holds(json.loads(msgspec.json.encode(row.event)), stored), stored["type"]
            types.add(stored["type"])
    return types


def _holds(read, stored):
    """Whether all that was stored is still read, whatever later releases add."""
    if isinstance(stored, dict):
        return all(name in read and _holds(read[name], value) for name, value in stored.items())
    if isinstance(stored, list):
        return len(read) == len(stored) and all(map(_holds, read, stored))
    return read == stored
