"""What must be true when the story ends. Each check returns what breaks it."""

import json
from collections import Counter

import msgspec
from typer.testing import CliRunner

from pipelines.history.customer import read_customer
from workbench.cli.candidates import candidate_document
from workbench.cli.main import app


def wrongly_received(show):
    """Beside the check-in's own messages, each customer has what was approved: all, and once."""
    faults = []
    for key, customer in show.customers.items():
        posts = show.stage.posts[customer.seat.chat_id]
        by_bot = [each.text for each in customer.seat.received() if each.message_id not in posts]
        received = Counter(by_bot + show.desk.copied[key])
        owed = Counter(show.desk.approved[key]) - Counter(show.desk.never_arrived[key])
        faults += [(key, "not approved", text) for text in received - owed]
        faults += [(key, "not received", text) for text in owed - received]
    return faults


def dead_ends(show):
    """What was still on the queue when Mina had tried its buttons: the day, the key, the group."""
    return show.desk.dead_ends


def never_met(show):
    """The kinds of item that the story was meant to bring and did not. They would prove nothing."""
    return set(show.story.brings) - show.desk.cleared.keys()


def decided_otherwise(show):
    return show.replays.differing


class Replays:
    """Asks the command line for each revision's candidate, as it was known when it was made."""

    def __init__(self, home):
        self._home = home
        self.done, self.differing = set(), []

    def replay(self, only=None, made_after=None):
        for ledgers in [only] if only else self._home.customers():
            for tracked in read_customer(ledgers).revisions:
                is_wanted = made_after is None or tracked.made.recorded_at > made_after
                if is_wanted and tracked.id not in self.done:
                    self._replay(ledgers.key, tracked)

    def _replay(self, key, tracked):
        known_at = tracked.made.recorded_at.isoformat()
        command = ["candidates", "--customer", key, "--known-at", known_at, "--json"]
        result = CliRunner().invoke(app, ["--home", str(self._home.path), *command])
        stored = msgspec.json.encode([candidate_document(tracked.content.candidate)])
        if result.exit_code or json.loads(result.stdout) != json.loads(stored):
            self.differing.append((key, known_at))
        self.done.add(tracked.id)
