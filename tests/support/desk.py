"""An operator at the desk and a stand-in for the bridge, on copies of prepared homes."""

import shutil
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from pipelines.ledger.home import Home
from pipelines.records.adaptive import Choices
from pipelines.records.findings import Refusal
from pipelines.records.units import LANGUAGES
from tests.support.builders import BOT, OPERATOR, Bench, Clock, customer_form, d
from workbench.outbox import Outbox
from workbench.review.actions import deciding, delivering, revising
from workbench.review.staleness import stale_causes
from workbench.roster import enrolment
from workbench.wording.phrases import Phrases

ACTIONS = {
    "edit": lambda home, plan, by: revising.edit(home, plan, Choices(energy_kcal=2100), by),
    "regenerate": revising.regenerate,
    "hold": deciding.hold,
    "release": deciding.release,
    "reject": lambda home, plan, by: deciding.reject(home, plan, by, "not this week"),
    "approve": deciding.approve,
    "activate": deciding.activate,
    "send": delivering.send,
    "hand_over": lambda home, plan, by: delivering.hand_over(home, plan, "kakao", by),
    "rollback": lambda home, plan, by: deciding.roll_back(home, plan, by, "a mistake"),
}


class Desk(Bench):
    """Its shorthands act on c001, and return the id of the revision that they made or moved."""

    def copied_to(self, path):
        shutil.copytree(self.home.path, path)
        copy = object.__new__(Desk)
        copy.clock = Clock(self.clock.now)
        copy.home = Home(path, copy.clock)
        return copy

    @property
    def ledgers(self):
        return self.home.customer("c001")

    @property
    def outbox(self):
        return Outbox(self.home)

    def latest(self, kind="plan"):
        return self.case().customer.revisions.of_kind(kind)[-1].id

    def update(self, **changes):
        return enrolment.update(self.home, "c001", customer_form(**changes), OPERATOR)

    def own_plan(self, **choices):
        plan = revising.own_plan(self.home, self.ledgers, Choices(**choices), "as agreed", OPERATOR)
        return plan.tracked.id

    def note(self, text="오늘도 수고하셨어요."):
        return revising.own_note(self.home, self.ledgers, text, OPERATOR).tracked.id

    def act(self, action, revision, by=OPERATOR):
        """The outcome of one of ACTIONS."""
        return ACTIONS[action](self.home, revision, by)

    def approved(self, revision):
        return deciding.approve(self.home, revision, OPERATOR).tracked.id

    def activated(self, revision):
        return deciding.activate(self.home, self.approved(revision), OPERATOR).tracked.id

    def requested(self, revision):
        return delivering.send(self.home, self.approved(revision), OPERATOR).tracked.id

    def handed_over(self, revision):
        return delivering.hand_over(
            self.home, self.approved(revision), "kakao", OPERATOR
        ).tracked.id

    def lost(self, revision):
        """Sent by the bot, with no answer from Telegram."""
        self.requested(revision)
        self.outbox.record_unknown(self.reserve(), "timeout")
        return revision

    def reissued(self, revision):
        return delivering.reissue(self.home, revision, OPERATOR).tracked.id

    def roll_back(self, revision):
        return deciding.roll_back(self.home, revision, OPERATOR, "a mistake")

    def reserve(self):
        [request] = self.outbox.waiting()
        return self.outbox.reserve(request, BOT)

    def message(self, revision):
        return self.revision(revision).content.message

    def stale(self, revision):
        case = self.case()
        return list(stale_causes(case, case.revision(revision)))

    def energy_on(self, *numbers):
        """The average energy target in force on each D+number."""
        timeline = self.case().customer.timeline
        averages = [timeline.average_on(d(number)) for number in numbers]
        return [each and each.energy_kcal for each in averages]

    @contextmanager
    def refuses(self, code):
        """The block is refused with this code, in words of every language, and writes nothing."""
        before = self.ledger_bytes()
        with pytest.raises(Refusal) as raised:
            yield raised
        assert raised.value.code == code
        assert all(Phrases(language).refusal(raised.value) for language in LANGUAGES)
        assert self.ledger_bytes() == before


def details(raised, name):
    """One parameter of each of a refusal's causes."""
    return [each.params[name] for each in raised.value.details]


@cache
def _folder_of_prepared_homes():
    return TemporaryDirectory(prefix="coachbench-tests-")


@cache
def _prepared(prepare):
    desk = Desk(Path(_folder_of_prepared_homes().name) / f"{prepare.__module__}.{prepare.__name__}")
    prepare(desk)
    return desk


def desk_after(prepare, tmp_path):
    """A private copy of the home that `prepare` leaves, which is built only once."""
    return _prepared(prepare).copied_to(tmp_path / "home")


def registered(desk):
    """c001 is on 2,300 kcal, and has logged nothing by D+29."""
    desk.register()


def stalled(desk):
    """c001 has kept to 2,300 kcal and 78 kg for four weeks, and a cut to 2,000 is proposed."""
    desk.stalled()
