"""The bridge is killed at every step of a check-in, through the real client.

It dies in each call to Telegram, and in each sync to disk, of which a file has one before it takes
its place and one after. `make test-long` tries every one of those at every step of the check-in.
"""

import os
from itertools import count

import pytest

from tests.crash.trial import STEPS

IS_LONG = os.environ.get("HYPOTHESIS_PROFILE") == "long"
CALLS = (
    ("getUpdates", "after", 0),  # the update is on its way to us
    ("getUpdates", "before", 1),  # it is stored, and the offset has not moved
    ("sendMessage", "before", 0),
    ("sendMessage", "after", 0),
)


@pytest.mark.parametrize("shift", range(len(CALLS) if IS_LONG else 1))
def test_a_check_in_with_a_death_in_a_call_at_every_step(trial, shift):
    trial.admit()
    for number in range(len(STEPS)):
        assert trial.take_step(number, CALLS[(number + shift) % len(CALLS)])


@pytest.mark.parametrize("number", range(len(STEPS)) if IS_LONG else [len(STEPS) - 1])
def test_a_death_at_every_sync_of_a_step(trial, number):
    for sync in count(1):
        trial.admit(steps_done=number)
        if not trial.take_step(number, dies_at=sync):
            break
    assert sync > 10
