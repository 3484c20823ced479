"""One practice's bad week, drawn from a seed. The same seed gives the same calls and bytes."""

import random
from collections import Counter
from contextlib import contextmanager

from pipelines.history.revisions import fold_revisions
from pipelines.importers.options import ReadOptions
from pipelines.importers.reader import read_logs
from pipelines.records.findings import Refusal
from tests.crash.rig import locks
from tests.crash.rig.machine import CHANGES, Process
from tests.crash.rig.rig import is_clear, rigged
from tests.crash.rig.telegram import ENDINGS
from tests.crash.rig.witness import events_in, require
from tests.crash.simulation import ending
from tests.crash.simulation.customers import CHATS, CHECKED_IN, WITHDRAWN, Customers
from tests.crash.simulation.operators import Operator
from tests.support.builders import OPERATOR, d
from workbench.roster.chat import set_daily_flow

STEPS = 12
FAULTS = ("kill", "kill", "power cut", "power cut", "EIO", "ENOSPC")
FAULTS += ("short write", "short write, then ENOSPC")
NAMES = {"c001": "김하나", "c002": "이두리"}
_AT_THE_DESK = {
    Operator.next_step: 36,
    Operator.any_step: 8,
    Operator.settle: 5,
    Operator.note: 2,
    Operator.own_plan: 1,
    Operator.run: 2,
    Operator.import_log: 0.5,
    Operator.withdraw: 1.5,
    Operator.grant: 4,
    Operator.switch_off: 1,
    Operator.back_up: 4,
    Operator.erase: 1.2,
}


def two_plans_proposed(desk):
    for key, chat in CHATS.items():
        ledgers = desk.register(key, chat_id=chat, name=NAMES[key])
        set_daily_flow(desk.home, ledgers, "short", OPERATOR)
        desk.log(1, 28, key=key)
    desk.run()
    (desk.home.path / "settings.toml").write_text("[telegram]\ntimeout_seconds = 1\n")
    (desk.home.path.parent / "log.csv").write_text(f"date,weight_kg\n{d(0)},78.0\n")


class Simulation:
    def __init__(self, rig):
        self.rig, self.counts = rig, Counter()
        self.everyone = rig.home.customers()
        self.log = read_logs(rig.machine.root / "log.csv", ReadOptions(), d(29))
        self._start, self._noon = rig.saved(), rig.clock.now

    def play(self, seed, *, thoroughly=False):
        """Returns the story of what happened, which a failure carries as its note."""
        self.rig.load(self._start)
        self.rig.reseed(seed)
        self.rig.clock.now = self._noon
        world = World(self, random.Random(seed))
        try:
            for _ in range(STEPS):
                world.step()
            world.calm_down()
            ending.require_work_completes(world)
            if thoroughly:
                ending.require_projections_match(world)
                self.counts["seeds", "with every projection rebuilt"] += 1
        except Exception as error:
            error.add_note("\n".join([f"Seed {seed}:", *world.story]))
            raise
        self.counts["seeds", "played"] += 1
        return world.story


@contextmanager
def simulation():
    with rigged(two_plans_proposed) as rig:
        locks.keep_in_memory(rig.patches)
        yield Simulation(rig)


class World:
    def __init__(self, simulation, random):
        self.rig, self._random, self._counts = simulation.rig, random, simulation.counts
        self.everyone = dict(zip(simulation.everyone, NAMES.values(), strict=True))
        self.operator = Operator(self.rig, random, simulation.everyone, simulation.log, self.note)
        self.story = []
        self._customers = Customers(self.rig, random)
        self._trouble = random.choice([0.1, 0.3, 0.6])  # the chance that a process meets a fault
        self._bustle = 1  # how readily operators act while the bridge is at work
        self._failed = []  # acts that an operator may try again
        self.rig.connect(self._hear, self._ending)
        self.rig.meanwhile = lambda: self._interrupt(0.04, "while the bridge works")

    def step(self):
        steps = {
            self._operate: 62,
            self._run_the_bridge: 12,
            self._check_in: 2,
            self._withdraw: 2,
            self._restore: 2.5,
            self._cut_power: 5,
            self._wait_three_days: 1,
        }
        self._choose(steps)()
        if self.rig.machine.is_off:
            self._cut_power()
        self.rig.witness.require_all_kept()

    def calm_down(self):
        self._cut_power()
        self._trouble = self._bustle = 0
        self._counts = Counter()  # what follows is the same for every seed, and proves no variety

    def note(self, group, what):
        self._counts[group, what] += 1
        self.story.append(f"{group}: {what}")

    def perform(self, act):
        """Returns its result, or None if it was refused or cut short."""
        process, machine = self._process(act.changes), self.rig.machine
        result, outcome = None, "died"
        act.before()
        try:
            with machine.running(process):
                result, outcome = act.do(), "done"
        except Refusal as refusal:
            outcome = "failed" if process.fault else "refused"
            is_damage = refusal.code == "ledger_damaged" and not process.fault
            require(not is_damage, f"{act.name} met damage: {refusal.finding}")
        except OSError as error:  # which a command puts into words, if it names its file
            require(process.fault and is_clear(error), f"an unclear error: {error}")
            outcome = "failed"
        self.rig.require_no_breach()
        self._note_fault(process, "faults in an operator's act")
        self.note(outcome, act.name)
        if outcome == "done":
            act.after(result)
        elif process.fault:
            self._failed.append(act)
        return result

    def run_the_bridge(self, *options):
        process = self._process(changes=120)
        self.note("steps", "the bridge starts")
        ended = self.rig.command(process, "coachbench-bridge", "run", *options)
        self._note_fault(process, "faults in the bridge")
        require(ended.status == 0 or process.fault or self.rig.machine.is_off, ended.complaints)

    def _operate(self):
        if self._failed and self._random.random() < 0.6 and self._may_repeat(self._failed[-1]):
            self.note("steps", "a failed act is repeated")
            self.perform(self._failed.pop())
        else:
            self.perform(self._choose(_AT_THE_DESK)(self.operator) or self.operator.next_step())

    def _may_repeat(self, act):
        return act.name != "restore" or not self.rig.machine.is_busy

    def _restore(self):
        self.perform(self.operator.restore())

    def _run_the_bridge(self):
        self.rig.bridge_life_s = self._random.uniform(0.2, 3)
        self.run_the_bridge()

    def _check_in(self):
        self.note("steps", "a customer checks in")
        self._customers.check_in()

    def _withdraw(self):
        self.note("steps", "a customer begins to withdraw")
        self._customers.withdraw()

    def _wait_three_days(self):
        if self.rig.home.today() < d(32):
            self.note("steps", "three days pass")
            self.rig.desk.go_to(d(32))

    def _cut_power(self):
        rig = self.rig
        self.note("steps", "the power fails")
        for fate in rig.machine.cut_power(self._random.choice([None, *[self._random] * 3])):
            self.note("unsynced", fate)
        rig.witness.require_all_kept()
        rig.home.practice.rows()
        for ledgers in rig.home.customers():
            ledgers.authority.chain(), ledgers.observations.chain()
            rig.witness.require_true_receipts(fold_revisions(ledgers.adaptive.rows()))

    def _interrupt(self, chance, when):
        if not self.rig.machine.is_off and self._random.random() < chance * self._bustle:
            self.note("steps", f"an operator acts {when}")
            with self.rig.looking():
                self._operate()

    def _ending(self):
        is_troubled = self._random.random() < self._trouble
        return self._random.choice(ENDINGS) if is_troubled else "answered"

    def _hear(self, message, revision):
        self.note("revisions sent" if revision else "chat messages sent", message.ending)
        self._customers.read(message)
        if message.text in WITHDRAWN:
            self.note("confirmed in the chat", "a withdrawal")
        elif message.text.startswith(CHECKED_IN):
            self.note("confirmed in the chat", "a check-in")
            self._require_checked_in(message)
        if revision:
            self._interrupt(0.4, "during a send")

    def _require_checked_in(self, message):
        ledgers = list(self.everyone)[list(CHATS.values()).index(message.chat_id)]
        if not self.operator.has_restored and ledgers.folder.exists():
            authors = {each["by"] for each in events_in(ledgers.observations.path)}
            require("customer" in authors, "a check-in was confirmed, and is not in the ledger")

    def _process(self, changes):
        """A fault mostly strikes a call that changes something, and any of them as likely."""
        if self._random.random() >= self._trouble:
            return Process()
        fault = self._random.choice(FAULTS)
        rate = (5 if fault.startswith("short") else 1.5) / changes

        def chooses(number, call):
            chance = rate if call.name in CHANGES else rate / 50
            return fault if self._random.random() < chance and fault in call.faults else None

        return Process(chooses)

    def _note_fault(self, process, group):
        self._counts["calls", "traced"] += len(process.calls)
        if process.fault:
            self.note(group, process.fault)
            self.story[-1] += f" at {' '.join(process.struck)}"

    def _choose(self, weights):
        return self._random.choices(list(weights), list(weights.values()))[0]
