"""What the suite does not pay for, since paying would prove nothing more."""

import gc
import os
import shutil
import tempfile
from pathlib import Path

import argon2

_MEMORY = Path("/dev/shm")
_ROOM = 2 * 2**30


def keep_files_in_memory():
    """They are still files, locked and synced by the same calls, with no wait for a disk."""
    if os.access(_MEMORY, os.W_OK) and shutil.disk_usage(_MEMORY).free > _ROOM:
        tempfile.tempdir = os.environ.setdefault("TMPDIR", str(_MEMORY))


def collect_less_garbage():
    """The libraries' objects are there for good, and each full collection would walk them."""
    gc.freeze()
    gc.set_threshold(20_000)


def cheapest_hasher():
    """Still argon2id. A hash names its own cost, so any process can verify one of these."""
    return argon2.PasswordHasher.from_parameters(argon2.profiles.CHEAPEST)
