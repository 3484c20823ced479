"""What operators do, at random. Each method chooses one act, or None if there is none to choose."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pipelines.history.customer import read_customer
from pipelines.history.practice import read_practice
from pipelines.history.revisions import fold_revisions
from pipelines.records.adaptive import Choices
from tests.crash.rig.witness import require
from tests.support.builders import OPERATOR
from workbench.care import archive, erasure
from workbench.care.recovery import restoring
from workbench.case import Case
from workbench.diary.importing.recording import import_logs
from workbench.practice import features
from workbench.review.actions import delivering, revising, settling
from workbench.review.actions.by_name import ACTIONS_BY_NAME
from workbench.review.actions.settling import Evidence
from workbench.review.run import proposals
from workbench.review.staleness import moved_pins
from workbench.roster import chat, withdrawal

PURPOSES = ("telegram", "health_data")
_NEXT_STEP = {"proposed": "approve", "held": "release", "approved": "send", "activated": "send"}


@dataclass(frozen=True)
class Act:
    """`before` is what the witness learns from an attempt, and `after` from a success."""

    name: str
    do: Callable
    before: Callable = lambda: None
    after: Callable = lambda result: None
    changes: int = 8  # roughly how many of its calls change the disk


class Operator:
    def __init__(self, rig, random, everyone, log, note):
        self._rig, self._home, self._random, self._log = rig, rig.home, random, log
        self._witness, self._everyone = rig.witness, everyone
        self._tell, self._notes = note, 0
        self._backups = []  # each with the number of sends before it
        self.has_restored = False

    def next_step(self):
        """What the card would offer first."""
        pending = [
            each
            for each in self._revisions()
            if each.could_still_go_out and not (each.delivery and each.delivery.state == "waiting")
        ]
        if not pending:
            return self.note()
        tracked = self._random.choice(pending)
        customer = read_customer(self._home.owner_of(tracked.id))
        case = Case(customer, read_practice(self._home), self._rig.clock.now)
        if "delivery" not in case.practice.features:
            return self.switch_on()
        if any(moved_pins(case, case.revision(tracked.id))):
            return self.step("regenerate", tracked.id) if tracked.is_open else self.note()
        return self.step(_NEXT_STEP[tracked.state], tracked.id)

    def any_step(self):
        """Whether or not it is allowed, as from a card that has been open for a while."""
        if revisions := self._revisions():
            name = self._random.choice([*ACTIONS_BY_NAME, "hand over"])
            return self.step(name, self._random.choice(revisions).id)
        return None

    def step(self, name, revision):
        if name == "hand over":
            do = partial(delivering.hand_over, self._home, revision, "kakao", OPERATOR)
        else:
            do = partial(ACTIONS_BY_NAME[name], self._home, revision, OPERATOR, "as agreed")
        if name == "approve":
            return Act(name, do, partial(self._witness.approvals.add, revision), self._told)
        return Act(name, do, after=self._told)

    def settle(self):
        """An honest operator reconciles only what did arrive."""
        states = ("unknown", "reserved")
        lost = [e for e in self._revisions() if e.delivery and e.delivery.state in states]
        if not lost:
            return None
        tracked = self._random.choice(lost)
        message = self._witness.requests.get(tracked.id)
        if not (message and message.has_arrived and self._random.random() < 0.5):
            return self.step(self._random.choice(["reissue", "abandon", "send"]), tracked.id)
        evidence = Evidence(destination=tracked.delivery.destination, message_id=message.id)
        do = partial(settling.reconcile, self._home, tracked.id, evidence, OPERATOR)
        return Act("reconcile", do, after=self._told)

    def note(self, ledgers=None):
        self._notes += 1
        text = f"오늘도 수고하셨어요{'!' * self._notes}"
        do = partial(revising.own_note, self._home, ledgers or self._someone(), text, OPERATOR)
        return Act("note", do, after=self._told)

    def own_plan(self):
        choices = Choices(energy_kcal=2000)
        do = partial(revising.own_plan, self._home, self._someone(), choices, "agreed", OPERATOR)
        return Act("own plan", do, after=self._told)

    def run(self):
        return Act("run", partial(proposals.run, self._home, OPERATOR))

    def import_log(self):
        ledgers = self._someone()

        def told(shares):
            if not shares[0].problem:
                self._witness.acknowledge(ledgers.observations)

        do = partial(import_logs, self._home, self._log, ledgers.id, OPERATOR)
        return Act("import", do, after=told)

    def withdraw(self):
        ledgers, purpose = self._someone(), self._random.choice(PURPOSES)
        return Act(
            "withdraw", lambda: withdrawal.withdraw_consent(self._home, ledgers, purpose, OPERATOR)
        )

    def grant(self, ledgers=None, purpose=None):
        withdrawn = [
            (each, purpose)
            for each in self._everyone
            for purpose in sorted(self._witness.withdrawn[each.folder])
        ]
        if not (ledgers or withdrawn):
            return None
        ledgers, purpose = (ledgers, purpose) if ledgers else self._random.choice(withdrawn)
        return Act(
            "grant",
            partial(chat.grant_consent, self._home, ledgers, purpose, "v1", OPERATOR),
            lambda: self._witness.withdrawn[ledgers.folder].discard(purpose),
            lambda _: self._witness.acknowledge(ledgers.authority),
        )

    def switch_off(self):
        do = partial(features.disable, self._home, "delivery", OPERATOR)
        return Act("delivery off", do, after=self._told_of_the_practice)

    def switch_on(self):
        do = partial(features.enable, self._home, "delivery", OPERATOR)
        return Act("delivery on", do, after=self._told_of_the_practice)

    def back_up(self):
        def keep(backup):
            self._backups.append((backup, len(self._witness.requests)))

        return Act("back up", partial(archive.pack, self._home), after=keep)

    def restore(self):
        if not self._backups:
            return self.back_up()
        backup, sends = self._random.choice(self._backups)

        def begin():
            self.has_restored = True
            self._witness.acknowledged.clear()  # it is meant to take rows away

        def told(restored):
            self._restored(backup)
            if sends < len(self._witness.requests):
                self._tell("restores", "of a backup from before a send")
            if restored.erased:
                self._tell("restores", "of a backup from before an erasure")

        do = partial(restoring.restore, self._home, backup, OPERATOR)
        return Act("restore", do, begin, told, changes=150)

    def erase(self):
        ledgers = self._someone()

        def told(_):
            self._witness.erased.add(ledgers.folder)
            self._witness.acknowledge(self._home.practice)

        do = partial(erasure.erase, self._home, ledgers, OPERATOR)
        return Act("erase", do, partial(self._witness.doomed.add, ledgers.folder), told, changes=30)

    def _restored(self, backup):
        streams = [stream for each in self._home.customers() for stream in each.streams]
        for stream in (self._home.practice, *streams):
            name = stream.path.relative_to(self._home.path).as_posix()
            rows = backup.files.get(name, b"")[: _acknowledged_length(backup, name)]
            require(stream.path.read_bytes().startswith(rows), "a restore lost rows of its backup")
            if stream.owner in ("practice", *backup.manifest.customers):
                self._witness.acknowledge(stream)

    def _told(self, outcome):
        self._witness.acknowledge(self._home.owner_of(outcome.tracked.id).adaptive)

    def _told_of_the_practice(self, _):
        self._witness.acknowledge(self._home.practice)

    def _someone(self):
        """Now and then, from a page that was opened before they were erased."""
        present = [each for each in self._everyone if each.folder.exists()]
        is_current = present and self._random.random() < 0.9
        return self._random.choice(present if is_current else self._everyone)

    def _revisions(self):
        present = (each for each in self._everyone if each.folder.exists())
        return [each for ledgers in present for each in fold_revisions(ledgers.adaptive.rows())]


def _acknowledged_length(backup, name):
    head = backup.files.get(name.replace(".jsonl", ".head"))
    return json.loads(head)["length"] if head else 0
