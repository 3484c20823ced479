"""A model of a disk that keeps only what it has promised to keep.

A file's bytes are safe once that file has been synced, and a name once its folder has. A failed
sync drops the pages, as Linux does: they can still be read, and no later sync will write them.
"""

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path

LOCK_SUFFIX = ".lock"  # such files hold nothing, so the model leaves them out


@dataclass(eq=False)
class File:
    data: bytes = b""
    synced: bytes = b""
    dropped: set = field(default_factory=set)  # ranges of `data` that will never reach the disk

    def write(self, offset, data):
        self.data = self.data[:offset] + data + self.data[offset + len(data) :]

    def truncate(self, length):
        self.data = self.data[:length]
        self.dropped = {range(each.start, min(each.stop, length)) for each in self.dropped}

    def sync(self):
        self.synced = self._written()

    def fail_to_sync(self):
        self.dropped.add(range(self._safe_length(), len(self.data)))

    def after_a_power_cut(self, random):
        """What is left of it, and a word for what became of the bytes that were not synced."""
        written, safe = self._written(), self._safe_length()
        if written == self.synced or random is None:
            return self.synced, None if self.data == self.synced else "bytes lost"
        start = random.randint(safe, len(written))
        stop = random.randint(start, len(written))
        fates = {
            "bytes kept": written,
            "bytes lost": self.synced,
            "bytes cut short": written[:start],
            "bytes zeroed": written[:start] + bytes(stop - start) + written[stop:],
            "bytes garbled": written[:start] + random.randbytes(stop - start) + written[stop:],
        }
        fate = random.choice(list(fates))
        return fates[fate], fate

    def _safe_length(self):
        return len(self.synced) if self.data.startswith(self.synced) else 0

    def _written(self):
        written = bytearray(self.data)
        for hole in self.dropped:
            written[hole.start : hole.stop] = bytes(len(hole))
        return bytes(written)


@dataclass(eq=False)
class Folder:
    entries: dict = field(default_factory=dict)
    synced: dict = field(default_factory=dict)


@dataclass(eq=False)
class Move:
    """A creation, a renaming or a removal. It reaches the disk whole or not at all."""

    node: File | Folder
    source: tuple[Folder, str] | None
    target: tuple[Folder, str] | None

    def touches(self, folder):
        return any(place and place[0] is folder for place in (self.source, self.target))


@dataclass
class Disk:
    top: Folder
    unsynced: list[Move] = field(default_factory=list)

    @classmethod
    def holding(cls, path):
        """All that is in a real folder, as if it had been synced."""
        return cls(_read_tree(Path(path)))

    def move(self, source, target, new=None):
        node = new or source[0].entries.pop(source[1])
        if target:
            target[0].entries[target[1]] = node
        self.unsynced.append(Move(node, source, target))

    def sync(self, node):
        if isinstance(node, File):
            node.sync()
        else:
            self._commit([move for move in self.unsynced if move.touches(node)])

    def cut_power(self, random=None):
        """Returns what became of each thing that was not synced. Without `random`, all is lost."""
        kept = [move for move in self.unsynced if random and random.random() < 0.5]
        self._commit(kept)
        fates = ["name kept"] * len(kept) + ["name lost"] * len(self.unsynced)
        self.unsynced = []
        return fates + list(_fall_back(self.top, random))

    def contents(self):
        """Each file's bytes, and None for each folder, by path."""
        return {path: getattr(node, "data", None) for path, node in _walk(self.top)}

    def fingerprint(self, suffixes=""):
        """Equal for two disks that read alike now, and have the same at stake in a power cut.

        With `suffixes`, only the files whose names end in one of them count.
        """
        return tuple(
            (view, path, _state_of(node))
            for view in ("entries", "synced")
            for path, node in _walk(self.top, view)
            if path.endswith(suffixes)
        )

    def _commit(self, moves):
        """A move takes with it the earlier ones of the same file."""
        last = {move.node: self.unsynced.index(move) for move in moves}
        waiting = []
        for place, move in enumerate(self.unsynced):
            if place > last.get(move.node, -1):
                waiting.append(move)
                continue
            if move.source and move.source[0].synced.get(move.source[1]) is move.node:
                del move.source[0].synced[move.source[1]]
            if move.target:
                move.target[0].synced[move.target[1]] = move.node
        self.unsynced = waiting


def lay_out(root, before, after):
    """Turns a real folder with the contents `before` into one with the contents `after`."""
    for name in sorted(before.keys() - after.keys(), reverse=True):
        path = root / name
        shutil.rmtree(path) if before[name] is None else path.unlink()
    for name, data in after.items():
        if name in before and before[name] == data:
            continue
        if data is None:
            (root / name).mkdir(0o700)
        else:
            (root / name).touch(0o600)
            (root / name).write_bytes(data)
            os.utime(root / name, (0, 0))


def _read_tree(path):
    if not path.is_dir():
        return File(data := path.read_bytes(), data)
    entries = {each.name: _read_tree(each) for each in path.iterdir() if each.suffix != LOCK_SUFFIX}
    return Folder(entries, dict(entries))


def _state_of(node):
    return isinstance(node, File) and (node.data, node.synced, frozenset(node.dropped))


def _walk(folder, view="entries", prefix=""):
    for name, node in sorted(getattr(folder, view).items()):
        yield prefix + name, node
        if isinstance(node, Folder):
            yield from _walk(node, view, f"{prefix}{name}/")


def _fall_back(folder, random):
    folder.entries = dict(folder.synced)
    for _, node in sorted(folder.entries.items()):
        if isinstance(node, Folder):
            yield from _fall_back(node, random)
        elif node.data != node.synced or node.dropped:
            node.data, fate = node.after_a_power_cut(random)
            node.synced, node.dropped = node.data, set()
            if fate:
                yield fate
