"""A few seeds of the simulation, which `make simulate` runs by the thousand."""

import pytest

from pipelines.ledger import disk
from tests.crash.rig.witness import Broken
from tests.crash.simulation.world import simulation

SEEDS = range(12)


@pytest.fixture
def practice():
    with simulation() as practice:
        yield practice


def test_the_promises_hold(practice):
    for seed in SEEDS:
        practice.play(seed, thoroughly=seed == SEEDS[-1])
    groups = {group for group, _ in practice.counts}
    assert {"revisions sent", "unsynced", "died", "failed"} <= groups


def test_a_seed_replays_to_the_byte_whatever_came_before_it(practice):
    first = practice.play(1), practice.rig.machine.disk.contents()
    assert practice.play(2) != first[0]
    assert (practice.play(1), practice.rig.machine.disk.contents()) == first


def test_without_the_sync_of_a_folder_a_promise_is_broken(practice):
    practice.rig.patches.setattr(disk, "sync_folder", lambda path: None)
    with pytest.raises(Broken, match=r"lost|came back|twice"):
        list(map(practice.play, SEEDS))
