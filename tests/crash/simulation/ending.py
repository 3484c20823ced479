"""What must be true of every seed once its faults have stopped."""

from pipelines.history.customer import read_customer
from pipelines.history.practice import read_practice
from tests.crash.rig import memo
from tests.crash.rig.machine import Process
from tests.crash.rig.witness import consents_in, require
from tests.crash.simulation.operators import PURPOSES
from workbench.care.verifying import verify
from workbench.case import read_case
from workbench.chat.directory import Directory
from workbench.chat.inbox import Inbox


def require_work_completes(world):
    """A new note reaches someone who is left, and nothing stays half done."""
    rig, operator = world.rig, world.operator
    erased = read_practice(rig.home).erased
    present = [each for each in world.everyone if each.id not in erased]
    world.perform(operator.switch_on())
    note = _requested_note(world, present[0]) if present else None
    rig.bridge_life_s = None
    world.run_the_bridge("--once")
    rig.machine.cut_power()
    rig.witness.require_all_kept()

    require(not Inbox(rig.home).unanswered(), "an update was never answered")
    for ledgers in present:
        _require_settled(rig, ledgers, note)
    stored = b"".join(filter(None, rig.machine.disk.contents().values()))
    for ledgers, name in world.everyone.items():
        require((name.encode() in stored) == (ledgers in present), "an erasure left a name behind")


def require_projections_match(world):
    """Too slow for every seed. It also proves the model of the disk, and the memory of answers."""
    rig = world.rig
    require(verify(rig.home).is_sound, "verify finds fault with the home")
    for ledgers in rig.home.customers():
        case = read_case(rig.home, ledgers)
        require(case.candidate == memo.computed_afresh(case), "a remembered candidate is wrong")
    rig.machine.require_nothing_missed()


def _requested_note(world, ledgers):
    operator = world.operator
    for purpose in sorted(set(PURPOSES) - consents_in(ledgers.folder)):
        world.perform(operator.grant(ledgers, purpose))
    note = world.perform(operator.note(ledgers)).tracked.id
    for step in ("approve", "send"):
        require(world.perform(operator.step(step, note)), f"{step} is refused, with no fault")
    return note


def _require_settled(rig, ledgers, note):
    customer = read_customer(ledgers)
    has_withdrawn = not set(PURPOSES) <= consents_in(ledgers.folder)  # by a press that was waiting
    if tracked := customer.revisions.by_id.get(note):
        require(tracked.is_delivered or has_withdrawn, "a note was never sent")
    states = {each.delivery.state for each in customer.revisions if each.delivery}
    require(not states & {"waiting", "reserved"}, "a delivery was left under way")
    rig.witness.require_true_receipts(customer.revisions)
    with rig.machine.running(Process()):
        found = Directory(rig.home).customer_in(customer.authority.destination)
    require(found and found[0] == ledgers, "the index of chats disagrees with the ledgers")
