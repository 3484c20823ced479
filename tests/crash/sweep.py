"""Fails every call of import, run, approve, send and the bridge, and every call of the recovery.

A command runs once without a fault, to find its calls, and then once for each call and each fault.
Many of those leave the same disk behind. From each different one the work is carried to its end,
and for each different state of the ledgers, the command that recovers is swept in the same way.
"""

import errno
import os
import random
from collections import Counter
from datetime import timedelta

from pipelines.ledger.home import Home
from tests.crash.rig.machine import Process
from tests.crash.rig.witness import events_in, require
from tests.support.builders import Clock, d

DAYS = 29
STAGES = ("import", "run", "approve", "send", "bridge")
ROUNDS = ("first", "in recovery")
_GARBLINGS = {"first": 4, "in recovery": 1}
_LOG = "log.csv"
_UNREADABLE = ("cannot be read", "Ledger damaged")


class StoppedClock(Clock):
    """So that two runs that took different ways to one result write the same bytes."""

    def __call__(self):
        return self.now


def a_log_to_import(desk):
    desk.register()
    desk.clock = StoppedClock(desk.clock.now)
    desk.home = Home(desk.home.path, desk.clock)
    rows = [f"{d(number)},78.0,2300" for number in range(1, DAYS + 1)]
    _log_of(desk.home).write_text("\n".join(["date,weight_kg,energy_kcal", *rows]))


def _log_of(home):
    return home.path.parent / _LOG


class Sweep:
    """`tries` says, for each round and call, whether to fail that call."""

    def __init__(self, rig, tries=lambda round, call: True):
        self.counts = Counter()
        self._rig, self._tries, self._ledgers = rig, tries, rig.desk.ledgers
        self._noon = rig.clock.now
        self._seen, self._swept, self._finished = set(), set(), set()
        self._starts = {}
        for stage in STAGES:
            self._starts[stage] = rig.saved()
            self._succeed(stage, attempt=0)
            rig.machine.require_nothing_missed()

    def of(self, stage):
        self._fail_each_call(stage, self._starts[stage], attempt=0, story=stage)

    def _fail_each_call(self, stage, start, attempt, story):
        rig, round = self._rig, ROUNDS[attempt]
        rig.load(start)
        calls = self._command(stage, attempt, Process()).process.calls
        self.counts[round, "calls"] += len(calls)
        for number, call in enumerate(calls):
            if not self._tries(round, call):
                continue
            # A power cut is a kill, and then a fate for all that was not synced.
            for fault in (each for each in call.faults if each != "power cut"):
                told = f"{story}: {fault} at call {number}, {call.name} {call.path}"
                try:
                    rig.load(start)
                    self._fail(stage, attempt, number, fault)
                    self._go_on(stage, attempt, told)
                except Exception as error:
                    error.add_note(told)
                    raise

    def _fail(self, stage, attempt, number, fault):
        process = Process(lambda place, call: fault if place == number else None)
        ended = self._command(stage, attempt, process)
        self.counts[ROUNDS[attempt], fault] += 1
        require(process.fault == fault, "the trace did not repeat")
        if fault == "short write":
            require(ended.status == 0, "a short write was not completed")
        elif ended.status:
            cause = os.strerror(errno.EIO if fault == "EIO" else errno.ENOSPC)
            is_named = any(each in ended.complaints for each in (cause, _LOG, *_UNREADABLE))
            require(ended.status == 1 and is_named, f"an unclear refusal: {ended.complaints}")
            self.counts[ROUNDS[attempt], "refusals"] += 1

    def _go_on(self, stage, attempt, story):
        """From the disk as the fault left it, and as a power cut could then have left it."""
        rig, round = self._rig, ROUNDS[attempt]
        if not self._is_new(self._seen, stage, round, "left"):
            return
        left = rig.saved()
        garblings = [random.Random(f"{story} {each}") for each in range(_GARBLINGS[round])]
        self._recover(stage, attempt, story)
        for garbling in (None, *garblings):
            rig.load(left)
            fates = rig.machine.cut_power(garbling)
            self.counts[round, "power cut"] += 1
            self._recover(stage, attempt, f"{story}, then a power cut {fates}")

    def _recover(self, stage, attempt, story):
        if self._is_new(self._seen, stage, ROUNDS[attempt]):
            self.counts[ROUNDS[attempt], "different disks"] += 1
            start = self._rig.saved()
            is_swept = attempt == 0 and self._is_new(self._swept, stage, among=(".jsonl", ".head"))
            self._require_sound()
            self._finish(stage, attempt + 1)
            if is_swept:
                self.counts[ROUNDS[attempt], "different ledgers"] += 1
                self._fail_each_call(stage, start, attempt + 1, story)

    def _finish(self, stage, attempt):
        """The power fails as soon as each command has answered."""
        for later in STAGES[STAGES.index(stage) :]:
            self._succeed(later, attempt if later == stage else 0)
            self._rig.machine.cut_power()
            self._require_sound()
            if not self._is_new(self._finished, later):
                return
        self._succeed("bridge", attempt + 1)
        self._require_done_once()

    def _is_new(self, seen, *context, among=""):
        witness = self._rig.witness
        promised = tuple(witness.acknowledged.values()), len(witness.requests)
        key = hash((context, self._rig.machine.disk.fingerprint(among), promised))
        is_new = key not in seen
        seen.add(key)
        return is_new

    def _succeed(self, stage, attempt):
        ended = self._command(stage, attempt, Process())
        require(ended.status == 0, f"{stage} cannot be repeated: {ended.complaints}")

    def _command(self, stage, attempt, process):
        rig = self._rig
        rig.clock.now = self._noon + timedelta(hours=STAGES.index(stage), minutes=attempt)
        rig.reseed(f"{stage} {attempt}")
        ended = rig.command(process, *self._arguments(stage))
        said = ended.output + ended.complaints
        if stage != "bridge" and ended.status == 0 and not any(x in said for x in _UNREADABLE):
            ledgers = self._ledgers
            rig.witness.acknowledge(ledgers.observations if stage == "import" else ledgers.adaptive)
        return ended

    def _arguments(self, stage):
        match stage:
            case "import":
                return "coachbench", "import", _log_of(self._rig.home), "--customer", "c001"
            case "run":
                return "coachbench", "run"
            case "bridge":
                return "coachbench-bridge", "run", "--once"
        plan = events_in(self._ledgers.adaptive.path)[0]["revision"]
        self._rig.witness.approvals.add(plan)
        return "coachbench", stage, plan

    def _require_sound(self):
        self._rig.witness.require_all_kept()
        records = self._rig.desk.case().customer.diary.records
        require(len(records) in (0, DAYS), "an import was neither whole nor absent")

    def _require_done_once(self):
        rig = self._rig
        [plan] = rig.desk.case().customer.revisions
        outcome = (plan.state, plan.delivery.state, len(rig.witness.requests))
        endings = [("delivered", 1), ("unknown", 1), ("unknown", 0)]
        require(outcome in [("activated", *each) for each in endings], f"it ended as {outcome}")
        rig.witness.require_true_receipts([plan])
        self.counts["endings", f"{outcome[1]}, after {outcome[2]} requests"] += 1
