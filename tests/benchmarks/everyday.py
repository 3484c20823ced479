"""A check-in, an approval, a card and an idle bridge, among 10,000 customers and among 40.

    python -m tests.benchmarks.everyday [CUSTOMERS]

The same few customers are added to both demos, and each thing is done in one and then the other.
The bridge is the real command, with the sandbox for Telegram. Review is its screen's code and
templates, without a browser. Medians are kept.
"""

import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from bridge.chores import TICK_S
from bridge.sandbox import Seat, running
from pipelines.ledger.home import Home
from tests.benchmarks.checkins import check_in
from tests.benchmarks.timing import Cost, build_demo, coachbench
from tests.support.builders import TOKEN
from tests.support.clinic import Clinic
from tests.support.processes import eventually, started
from tests.support.screens import Page
from workbench.web.apps.review.screen import ReviewScreen

ROUNDS = 5
FIRST_CHAT = 10**9  # past the demo's


class Practice(Clinic):
    """A demo, with some cuts to approve and a bridge that has finished starting."""

    def __init__(self, path, stack):
        self.home, self._chats = Home(path), count(FIRST_CHAT)
        self.today = self.home.today()
        self.hire("Mina")
        self.cuts = [self.cut(f"c{number}") for number in range(2 * ROUNDS)]
        self._sandbox = (server := stack.enter_context(running())).sandbox
        variables = {"COACHBENCH_TELEGRAM_TOKEN": TOKEN, "COACHBENCH_TELEGRAM_API": server.url}
        bridge = stack.enter_context(started("coachbench-bridge", path, "run", **variables))
        self._bridge = psutil.Process(bridge.pid)
        eventually(lambda: self._sandbox.count("getUpdates"), seconds=120)
        first = Seat(self._sandbox, FIRST_CHAT + ROUNDS)
        first.say("/help")  # the first message of all builds the index of chats
        first.next_message(timeout=120)
        self.opening = timed(self._open_review)

    def bridge_cpu_s(self):
        return sum(self._bridge.cpu_times()[:2])

    def bridge_reads(self):
        return self._bridge.io_counters().read_count

    def check_in_together(self):
        """The wait is the bridge's pace of a card a second, so it is the CPU that tells."""
        seats = [Seat(self._sandbox, FIRST_CHAT + number) for number in range(ROUNDS)]
        with ThreadPoolExecutor(ROUNDS) as people:
            return timed(lambda: list(people.map(check_in, seats)), self.bridge_cpu_s)

    def approve_by_command(self, number):
        return coachbench(self.home.path, "approve", self.cuts[ROUNDS + number])

    def open_a_card(self, number):
        return timed(lambda: self._page.send("show", self.cuts[number]).html)

    def approve_on_screen(self, number):
        cost = timed(lambda: self._page.send("approve", self.cuts[number]).html)
        assert self.state(self.cuts[number]) == "approved"
        return cost

    def _open_review(self):
        self._page = Page(self, ReviewScreen)


def timed(work, cpu_s=time.thread_time):
    began, cpu_before = time.perf_counter(), cpu_s()
    work()
    return Cost(time.perf_counter() - began, cpu_s() - cpu_before)


def median(costs):
    return Cost(*map(statistics.median, zip(*[(c.wall_s, c.cpu_s) for c in costs], strict=True)))


def compare(practices):
    for action in ("open_a_card", "approve_on_screen", "approve_by_command"):
        rounds = [[getattr(each, action)(number) for each in practices] for number in range(ROUNDS)]
        few, many = map(median, zip(*rounds, strict=True))
        print(f"{action.replace('_', ' ')}: {few}, then {many}: {many.over(few)}, goal 1.5")
    few, many = (each.check_in_together() for each in practices)
    print(f"{ROUNDS} check-ins: {few}, then {many}: {many.over(few)}, goal 1.5")

    time.sleep(2)  # for the last cards' receipts
    before = [(each.bridge_cpu_s(), each.bridge_reads()) for each in practices]
    time.sleep(TICK_S + 1)
    for practice, (cpu_s, reads) in zip(practices, before, strict=True):
        print(
            f"among {len(practice.home.customer_ids()):,}: Review loads in {practice.opening}; in"
            f" {TICK_S + 1} s an idle bridge spends {practice.bridge_cpu_s() - cpu_s:.2f} s of CPU"
            f" and makes {practice.bridge_reads() - reads} reads"
        )


def main(customers=10_000):
    with TemporaryDirectory() as folder, ExitStack() as stack:
        homes = {size: Path(folder) / str(size) for size in (40, customers)}
        for size, home in homes.items():
            build_demo(home, size)
        compare([Practice(home, stack) for home in homes.values()])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
