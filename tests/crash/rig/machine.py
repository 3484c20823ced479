"""Stands between the production code and the operating system, to trace calls and to fail them.

The files are real, and a `Disk` follows every change to them. Nothing is really synced.
"""

import builtins
import errno
import io
import os
from collections.abc import Callable
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.crash.rig.disk import LOCK_SUFFIX, Disk, File, Folder, lay_out

NEEDS_SPACE = frozenset({"create", "write", "fsync", "mkdir", "rename"})
CHANGES = NEEDS_SPACE | {"truncate", "remove", "request", "reply"}
_NETWORK = ("request", "reply")
_REPLACED = "open close fsync stat listdir scandir mkdir chmod replace rename unlink rmdir"
_OS = {name: getattr(os, name) for name in _REPLACED.split()}
_OPEN = io.open


class Death(BaseException):
    """The process is gone. Every later call of its own raises this too, and does nothing."""


class Call(NamedTuple):
    name: str
    path: str

    @property
    def faults(self):
        """The kinds of fault that can befall it."""
        kinds = ["kill", "power cut"]
        kinds += ["EIO"] * (self.name not in _NETWORK)
        kinds += ["ENOSPC"] * (self.name in NEEDS_SPACE)
        return kinds + ["short write", "short write, then ENOSPC"] * (self.name == "write")


@dataclass
class Process:
    """`chooses` is asked before each call, until it has named one kind of fault."""

    chooses: Callable[[int, Call], str | None] = lambda number, call: None
    calls: list[Call] = field(default_factory=list)
    fault: str | None = None
    struck: Call | None = None
    is_dead: bool = False


class Machine:
    def __init__(self, root, clock):
        self.root, self.disk, self._clock = root, Disk.holding(root), clock
        self.is_off = False
        self._prefix = f"{root}/"
        self._processes = []  # the last is running, and has interrupted the others
        self._open = {}  # by descriptor: its path and its node

    def install(self, patches):
        for name in _OS:
            patches.setattr(os, name, getattr(self, f"_{name}_call"))
        patches.setattr(builtins, "open", self._open_file)
        patches.setattr(io, "open", self._open_file)

    @contextmanager
    def running(self, process):
        """With None for a process, the test itself can look at the files."""
        self._processes.append(process)
        try:
            yield process
        except* Death:
            pass
        finally:
            self._processes.pop()

    @property
    def is_busy(self):
        return any(self._processes)

    def load(self, disk):
        before, self.disk, self.is_off = self.disk.contents(), disk, False
        lay_out(self.root, before, disk.contents())

    def cut_power(self, random=None):
        before = self.disk.contents()
        fates, self.is_off = self.disk.cut_power(random), False
        lay_out(self.root, before, self.disk.contents())
        return fates

    def require_nothing_missed(self):
        assert Disk.holding(self.root).contents() == self.disk.contents(), "a call was not traced"

    def trace(self, name, path):
        """Notes a call that is about to be made. Returns whether a write is to be cut short."""
        process = self._processes[-1] if self._processes else None
        if process is None:
            return False
        if process.is_dead or self.is_off:
            process.is_dead = True
            raise Death
        call = Call(name, path)
        process.calls.append(call)
        if process.fault is None and (fault := process.chooses(len(process.calls) - 1, call)):
            process.fault, process.struck = fault, call
            return self._strike(process)
        if name in NEEDS_SPACE and "ENOSPC" in (process.fault or ""):
            raise self._error(errno.ENOSPC, call)
        return False

    def wrote(self, descriptor, offset, data):
        self._open[descriptor][1].write(offset, data)
        os.utime(descriptor, (moment := self._clock.now.timestamp(), moment))

    def _strike(self, process):
        if process.fault in ("kill", "power cut"):
            process.is_dead, self.is_off = True, process.fault == "power cut"
            raise Death
        if process.fault in ("EIO", "ENOSPC"):
            raise self._error(getattr(errno, process.fault), process.struck)
        return True

    def _error(self, number, call):
        """As in Python, the error of a call on a descriptor names no file."""
        is_named = call.name not in ("read", "write", "truncate", "fsync")
        return OSError(number, os.strerror(number), *[self._prefix + call.path] * is_named)

    def _path(self, path, dir_fd=None):
        """Relative to the root, or None for what is not traced."""
        if not (self._processes and self._processes[-1]):
            return None
        if isinstance(path, int):
            return self._open[path][0] if path in self._open else None
        if dir_fd is not None:
            return f"{self._open[dir_fd][0]}/{path}" if dir_fd in self._open else None
        path = f"{os.fsdecode(path)}/"
        return path[len(self._prefix) : -1] if path.startswith(self._prefix) else None

    def _place(self, path):
        *parents, name = path.split("/")
        folder = self.disk.top
        for each in parents:
            folder = folder.entries[each]
        return folder, name

    def _node(self, path):
        try:
            folder, name = self._place(path)
        except (KeyError, AttributeError):
            return None
        return folder.entries.get(name) if name else folder

    def _open_call(self, path, flags, mode=0o777, *, dir_fd=None):
        traced = self._path(path, dir_fd)
        if traced is None:
            return _OS["open"](path, flags, mode, dir_fd=dir_fd)
        if traced.endswith(LOCK_SUFFIX):
            self.trace("lock", traced)
            return _OS["open"](path, flags, mode, dir_fd=dir_fd)
        node = self._node(traced)
        is_new = node is None and flags & os.O_CREAT
        self.trace("create" if is_new else "open", traced)
        descriptor = _OS["open"](path, flags, mode, dir_fd=dir_fd)
        if is_new:
            self.disk.move(None, self._place(traced), node := File())
        elif flags & os.O_TRUNC:
            node.truncate(0)
        self._open[descriptor] = traced, node
        return descriptor

    def _open_file(self, file, mode="r", buffering=-1, *text, opener=None, **options):
        if self._path(file) is None:
            return _OPEN(file, mode, buffering, *text, opener=opener, **options)
        raw = _TracedFile(file, mode.replace("b", ""), opener=opener or self._open_call)
        raw.machine, raw.path = self, self._open[raw.fileno()][0]
        if buffering == 0:
            return raw
        buffered = io.BufferedWriter(raw) if raw.writable() else io.BufferedReader(raw)
        return buffered if "b" in mode else io.TextIOWrapper(buffered, *text, **options)

    def forget(self, descriptor):
        self._open.pop(descriptor, None)

    def truncated(self, descriptor, length):
        self._open[descriptor][1].truncate(length)

    def _close_call(self, descriptor):
        self.forget(descriptor)
        _OS["close"](descriptor)

    def _fsync_call(self, descriptor):
        if (traced := self._path(descriptor)) is None:
            return
        node = self._open[descriptor][1]
        try:
            self.trace("fsync", traced)
        except OSError:
            if isinstance(node, File):
                node.fail_to_sync()
            raise
        self.disk.sync(node)

    def _traced(self, name, path, dir_fd=None):
        traced = self._path(path, dir_fd)
        if traced is None or traced.endswith(LOCK_SUFFIX):
            return None
        self.trace(name, traced)
        return traced

    def _stat_call(self, path, **options):
        self._traced("stat", path, options.get("dir_fd"))
        return _OS["stat"](path, **options)

    def _chmod_call(self, path, mode, **options):
        self._traced("chmod", path, options.get("dir_fd"))
        _OS["chmod"](path, mode, **options)

    # Listings are sorted, so that a seed replays on any file system.
    def _listdir_call(self, path="."):
        self._traced("list", path)
        return sorted(_OS["listdir"](path))

    def _scandir_call(self, path="."):
        if self._traced("list", path) is None:
            return _OS["scandir"](path)
        with _OS["scandir"](path) as entries:
            return _Listing(sorted(entries, key=lambda entry: entry.name))

    def _mkdir_call(self, path, mode=0o777, *, dir_fd=None):
        traced = self._traced("mkdir", path, dir_fd)
        _OS["mkdir"](path, mode, dir_fd=dir_fd)
        if traced:
            self.disk.move(None, self._place(traced), Folder())

    def _replace_call(self, source, target):
        traced = self._traced("rename", source)
        _OS["replace"](source, target)
        if traced:
            self.disk.move(self._place(traced), self._place(self._path(target)))

    _rename_call = _replace_call

    def _unlink_call(self, path, *, dir_fd=None):
        self._remove(_OS["unlink"], path, dir_fd)

    def _rmdir_call(self, path, *, dir_fd=None):
        self._remove(_OS["rmdir"], path, dir_fd)

    def _remove(self, remove, path, dir_fd):
        traced = self._traced("remove", path, dir_fd)
        remove(path, dir_fd=dir_fd)
        if traced:
            self.disk.move(self._place(traced), None)


class _Listing(nullcontext):
    """What `os.scandir` returns: an iterator that is its own context manager."""

    def __init__(self, entries):
        super().__init__(self)
        self._entries = iter(entries)

    def __iter__(self):
        return self

    def __next__(self):
        return next(self._entries)


class _TracedFile(io.FileIO):
    def read(self, size=-1):
        self.machine.trace("read", self.path)
        return super().read(size)

    def readall(self):
        return self.read()

    def readinto(self, buffer):
        self.machine.trace("read", self.path)
        return super().readinto(buffer)

    def write(self, data):
        is_short = self.machine.trace("write", self.path)
        data = bytes(data[: (len(data) + 1) // 2] if is_short else data)
        count = super().write(data)
        self.machine.wrote(self.fileno(), self.tell() - count, data[:count])
        return count

    def truncate(self, length):
        self.machine.trace("truncate", self.path)
        self.machine.truncated(self.fileno(), length)
        return super().truncate(length)

    def close(self):
        if not self.closed:
            self.machine.forget(self.fileno())
        super().close()
