"""The bridge is killed at every step of sending a revision, through the real client."""

from itertools import count


def test_a_death_at_every_call_and_sync_of_a_send(trial):
    assert trial.send_a_note(("getChat", "after", 0)) == (True, ("delivered", 1))
    assert trial.send_a_note(("sendMessage", "before", 0)) == (True, ("unknown", 0))
    assert trial.send_a_note(("sendMessage", "after", 0)) == (True, ("unknown", 1))
    for sync in count(1):
        was_killed, outcome = trial.send_a_note(dies_at=sync)
        if not was_killed:
            break
    assert (sync > 6, outcome) == (True, ("delivered", 1))
