"""A sample of the sweep, which `make test-faults` runs whole, and proof that it can fail."""

import os
import random
import stat

import pytest

from pipelines.ledger.streams import Stream
from pipelines.records.adaptive import SendReserved
from tests.crash.rig.disk import Disk
from tests.crash.rig.machine import Process
from tests.crash.rig.rig import rigged
from tests.crash.rig.witness import Broken
from tests.crash.sweep import STAGES, Sweep, a_log_to_import
from workbench.case import LockedCase


@pytest.fixture
def rig():
    with rigged(a_log_to_import) as rig:
        yield rig


def syncs_a_ledger(call):
    return call.name == "fsync" and call.path.endswith(".jsonl")


@pytest.mark.parametrize("stage", STAGES)
def test_a_fault_loses_no_acknowledged_row_and_causes_no_second_send(rig, stage):
    lot = random.Random(stage)

    def tries(round, call):
        if round == "first":
            return syncs_a_ledger(call) or call.path == "sendMessage" or lot.random() < 0.03
        return lot.random() < 0.002

    sweep = Sweep(rig, tries)
    sweep.of(stage)
    assert all(sweep.counts["first", each] for each in ("kill", "power cut", "EIO", "ENOSPC"))


def test_without_the_sync_of_a_file_an_acknowledged_row_is_lost(rig):
    sweep, sync = Sweep(rig, lambda round, call: call.name == "rename"), os.fsync

    def of_folders_only(descriptor):
        if stat.S_ISDIR(os.fstat(descriptor).st_mode):
            sync(descriptor)

    rig.patches.setattr(os, "fsync", of_folders_only)
    with pytest.raises(Broken, match="acknowledged row"):
        sweep.of("approve")


def test_without_settling_a_repeat_acknowledges_what_a_power_cut_then_takes(rig):
    sweep = Sweep(rig, lambda round, call: syncs_a_ledger(call))
    rig.patches.setattr(Stream, "settle", lambda *arguments: None)
    with pytest.raises(Broken, match="acknowledged row"):
        sweep.of("approve")


def test_without_the_reservation_a_plan_is_sent_twice(rig):
    sweep, record = Sweep(rig, lambda round, call: call.path == "sendMessage"), LockedCase.record

    def forgetful(case, *events):
        record(case, *(each for each in events if not isinstance(each, SendReserved)))

    rig.patches.setattr(LockedCase, "record", forgetful)
    with pytest.raises(Broken, match="sent twice"):
        sweep.of("bridge")


def test_three_faults_in_a_row_leave_no_head_that_outlives_its_file(rig):
    """A torn row; a death before its repair is synced; a power cut before the next head is."""
    note = rig.desk.note()
    rig.machine.disk = Disk.holding(rig.machine.root)
    faults = [
        at("write", ".jsonl", "short write, then ENOSPC"),
        just_after("rename", ".jsonl.new", "kill"),
        just_after("rename", ".head.new", "kill"),
    ]
    for process in faults:
        assert rig.command(process, "coachbench", "approve", note).status != 0
    left = rig.saved()
    for seed in range(16):
        rig.load(left)
        rig.machine.cut_power(random.Random(seed))
        assert rig.desk.revision(note).state in ("proposed", "approved")


def at(name, suffix, fault):
    return Process(lambda _, call: call.name == name and call.path.endswith(suffix) and fault)


def just_after(name, suffix, fault):
    def chooses(number, call):
        before = process.calls[number - 1]
        return before.name == name and before.path.endswith(suffix) and fault

    process = Process(chooses)
    return process
