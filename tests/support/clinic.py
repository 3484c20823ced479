"""A practice on today's date, and `coachbench serve` in front of it."""

from contextlib import contextmanager
from datetime import timedelta
from itertools import count

from pipelines.ledger.home import Home
from pipelines.records.observations import Observed
from tests.support.builders import OPERATOR, d
from tests.support.desk import Desk
from tests.support.processes import started
from workbench.review.run import proposals

MARKUP = "<img src=/x.png><b>굵게</b> **bold** ![a](/y.png) $x$ {{y}}"


class Clinic(Desk):
    """Each customer is on D+29 today, has a chat of their own, and is known by their name."""

    def __init__(self, path):
        super().__init__(path)
        self.home = Home(path)
        self.today = self.home.today()
        self._chats = count(1001)

    def days_ago(self, days):
        return self.today - timedelta(days=days)

    def admit(self, key, *, g_per_day=0, **changes):
        """Four weeks on 2,300 kcal, by default with no loss."""
        start = self.days_ago(28)
        program = {"starts_on": start, "extended_through": d(84, start)}
        ledgers = self.register(
            key, chat_id=next(self._chats), program=program, **{"name": key} | changes
        )
        records = [
            Observed(
                flow="import",
                day=d(number, start),
                weight_g=78_000 + g_per_day * number,
                energy_kcal=2300,
            )
            for number in range(1, 30)
        ]
        self.observe(*records, key=key)
        return ledgers

    def cut(self, key, **changes):
        """The id of the cut to 2,000 kcal that is proposed for a new customer who has stalled."""
        ledgers = self.admit(key, **changes)
        [plan] = proposals.run(self.home, OPERATOR, everyone=[ledgers]).proposed
        return plan.id

    def routine(self, key):
        """The id of the unchanged plan that is proposed for a new customer who is on track."""
        return self.cut(key, g_per_day=-68)

    def state(self, revision):
        return self.revision(revision).state

    def authority(self, key):
        return self.case(key).customer.authority


@contextmanager
def serving(path, **variables):
    """Runs `coachbench serve` for the block, and gives the link that it prints."""
    with started("coachbench", path, "serve", "--port", 0, **variables) as server:
        yield server.stdout.readline().strip()
