"""500 customers go through the whole daily check-in at once, with Telegram's limits on.

    python -m tests.benchmarks.checkins [CUSTOMERS]

Each has four weeks of days, and answers the moment that a card arrives. The bridge is the real
command. Beside its time stands the least that Telegram's 30 messages a second would allow.
"""

import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from bridge.sandbox import Seat, running
from pipelines.history.customer import read_customer
from pipelines.records.observations import Observed
from pipelines.records.units import system_clock
from tests.support.builders import OPERATOR, TOKEN, Bench, customer_form, d
from tests.support.chats import MORNING
from tests.support.processes import eventually, started
from workbench.case import locked_case
from workbench.checkin.saving import live_records
from workbench.roster.enrolment import register

STEPS = ("/checkin", *MORNING, ["저장하기"])
FIRST_CHAT = 10_000


def practice(path, customers):
    bench = Bench(path)
    bench.clock.now = system_clock()
    start = d(-27, bench.home.today())
    program = {"starts_on": start, "extended_through": d(84, start)}
    forms = [
        customer_form(f"c{number:04}", chat_id=FIRST_CHAT + number, program=program)
        for number in range(customers)
    ]
    days = [
        Observed(flow="import", day=d(number, start), weight_g=78_000, energy_kcal=2300)
        for number in range(1, 28)
    ]
    for enrolled in register(bench.home, forms, OPERATOR):
        with locked_case(bench.home, enrolled.ledgers, OPERATOR) as case:
            case.observe(*days)
    return bench.home


def check_in(seat):
    """The seconds that each card took."""
    waits = []
    for step in STEPS:
        asked_at = time.monotonic()
        seat.press(*step) if isinstance(step, list) else seat.say(step)
        card = seat.next_message(timeout=300)
        waits.append(time.monotonic() - asked_at)
    assert "- 체중: 77.9kg" in card.text
    return waits


def is_whole(ledgers):
    records = [each.observed for each in live_records(read_customer(ledgers))]
    check_ins = [each for each in records if each.flow == "daily"]
    return [(each.weight_g, each.fat_g, each.condition) for each in check_ins] == [(77_900, 57, 4)]


def measure(home, server, customers):
    sandbox = server.sandbox
    sandbox.rates.enforced = True
    seats = [Seat(sandbox, FIRST_CHAT + number) for number in range(customers)]
    variables = {"COACHBENCH_TELEGRAM_TOKEN": TOKEN, "COACHBENCH_TELEGRAM_API": server.url}
    with (
        started("coachbench-bridge", home.path, "run", **variables) as bridge,
        ThreadPoolExecutor(customers) as people,
    ):
        eventually(lambda: sandbox.count("getUpdates"))
        process, began, peak_bytes = psutil.Process(bridge.pid), time.monotonic(), 0
        check_ins = [people.submit(check_in, seat) for seat in seats]
        while not all(each.done() for each in check_ins):
            peak_bytes = max(peak_bytes, process.memory_info().rss)
            time.sleep(0.1)
        seconds, cpu_seconds = time.monotonic() - began, sum(process.cpu_times()[:2])

    waits = [wait for each in check_ins for wait in each.result()]
    print(f"check-ins saved whole: {sum(map(is_whole, home.customers()))} of {customers}")
    print(
        f"cards: {len(waits)}; sends: {sandbox.count('sendMessage')}; 429s: {sandbox.rates.refused}"
    )
    print(f"a card: median {statistics.median(waits):.1f} s, most {max(waits):.1f} s (goal 60)")
    print(f"in all {seconds:.0f} s, against {len(waits) / 30:.0f} s at Telegram's limit")
    print(f"the bridge: {peak_bytes / 1e6:.0f} MB at most (goal 400), {cpu_seconds:.0f} s of CPU")


def main():
    customers = int(sys.argv[1]) if sys.argv[1:] else 500
    with TemporaryDirectory() as folder, running() as server:
        measure(practice(Path(folder) / "home", customers), server, customers)


if __name__ == "__main__":
    main()
