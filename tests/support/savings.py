"""Ways in which the suite saves time, none of which makes a test prove less."""

import gc
import os
import pickle
import shutil
import tempfile
from pathlib import Path

import argon2

from workbench.case import Case

_MEMORY = Path("/dev/shm")
_ROOM = 2 * 2**30
_CANDIDATES = {}


def keep_files_in_memory():
    """Puts temporary folders in memory, where files are still locked and synced, but at once."""
    if os.access(_MEMORY, os.W_OK) and shutil.disk_usage(_MEMORY).free > _ROOM:
        tempfile.tempdir = os.environ.setdefault("TMPDIR", str(_MEMORY))


def collect_less_garbage():
    """The libraries' objects are there for good, and each full collection would walk them."""
    gc.freeze()
    gc.set_threshold(20_000)


def cheapest_hasher():
    """Still argon2id. A hash names its own cost, so any process can verify one of these."""
    return argon2.PasswordHasher.from_parameters(argon2.profiles.CHEAPEST)


def compute_each_candidate_once(monkeypatch):
    """Cases that are alike in all that the pipeline reads share one run of the real pipeline."""
    compute = Case.candidate.func

    def candidate(case):
        if case.decided:
            return case.decided
        customer = case.customer
        history = (customer.authority, customer.diary, customer.timeline)
        inputs = pickle.dumps((case.today, case.practice, history, not customer.untold(case.today)))
        if inputs not in _CANDIDATES:
            _CANDIDATES[inputs] = compute(case)
        return _CANDIDATES[inputs]

    monkeypatch.setattr(Case.candidate, "func", candidate)
