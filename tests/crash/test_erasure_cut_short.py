"""An erasure that is killed at any call has either not begun, or is finished for good."""

from itertools import count

import pytest

from pipelines.history.practice import read_practice
from tests.crash.rig.machine import CHANGES, Process
from tests.crash.rig.rig import rigged
from tests.support.builders import OPERATOR
from tests.support.chats import Chats
from workbench.care.erasure import erase, finish_erasures

CHAT = 7_654_321


def a_customer_who_has_chatted(desk):
    desk.register(chat_id=CHAT)
    Chats(desk).person(CHAT).go_through("/checkin", "77.9")


def killed_at_change(number):
    changes = count()
    return Process(lambda _, call: call.name in CHANGES and next(changes) == number and "kill")


def traces(rig, ledgers):
    contents = rig.machine.disk.contents()
    contents.pop(f"home/erased/{ledgers.id}", None)  # the tombstone, which is meant to stay
    return [
        path
        for path, data in contents.items()
        if ledgers.id in path or str(CHAT) in path or b"%d" % CHAT in (data or b"")
    ]


@pytest.mark.parametrize("finisher", ["the bridge", "the operator"])
def test_a_power_cut_after_it_was_finished_brings_nothing_back(finisher):
    with rigged(a_customer_who_has_chatted) as rig:
        home, ledgers, start = rig.home, rig.desk.ledgers, rig.saved()
        for number in count():
            rig.load(start)
            with rig.machine.running(process := killed_at_change(number)):
                erase(home, ledgers, OPERATOR)
            with rig.machine.running(Process()):
                if finisher == "the operator":
                    erase(home, ledgers, OPERATOR)
                was_finished = finisher == "the operator" or finish_erasures(home)
            rig.machine.cut_power()
            if ledgers.id not in read_practice(home).erased:
                assert not was_finished
                assert rig.desk.case().customer.key == "c001"
            elif was_finished or not process.fault:
                assert traces(rig, ledgers) == [], process.struck
            else:
                with rig.machine.running(Process()):
                    finish_erasures(home)
                assert traces(rig, ledgers) == [], process.struck
            if not process.fault:
                break
        assert number > 20
