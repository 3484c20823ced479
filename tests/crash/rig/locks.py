"""Locks for processes that all take turns in one thread, where waiting for one would never end."""

from filelock import Timeout

from pipelines.ledger import locks


def never_wait(patches):
    hold = locks.hold
    patches.setattr(locks, "hold", lambda folder, name, patience_s: hold(folder, name, 0))


def keep_in_memory(patches):
    """The real ones would cost a simulation a fifth of its time."""
    taken = set()

    class Lock:
        def __init__(self, path, mode):
            self._name, self.is_locked = path.name, False

        def acquire(self, timeout):
            if self._name in taken:
                raise Timeout(self._name)
            taken.add(self._name)
            self.is_locked = True

        def release(self):
            taken.remove(self._name)
            self.is_locked = False

    patches.setattr(locks, "FileLock", Lock)
