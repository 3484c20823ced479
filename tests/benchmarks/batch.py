"""`candidates --json` for a whole practice, with and without the cache, and as the practice grows.

    python -m tests.benchmarks.batch [CUSTOMERS]

It builds a demo of 10,000 and one of a tenth as many. All is timed as whole commands, in turn, and
the best of three is kept.
"""

import shutil
import subprocess
import sys
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import structs

from pipelines.ledger.home import CACHE, Home
from pipelines.ledger.rows import Entry
from pipelines.records.observations import Observed
from tests.benchmarks.timing import Cost, build_demo, coachbench, cost_of
from tests.support.processes import BIN, environment

ROUNDS = 3
PEERS_SHARE = 5  # the pandas loop takes minutes, so it is run on a fifth, and scaled
STALE_DAYS = 100  # on top of 800: more than the tenth at which the cache is written anew
HEAVY = {"polars", "duckdb", "pandera", "marimo"}
PLAIN_READ = """
import hashlib, json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    for line in path.read_bytes().splitlines():
        hashlib.sha256(line).digest()
        json.loads(line)
"""


def plain_read(home):
    return cost_of(home, sys.executable, "-c", PLAIN_READ, home)


def pandas_loop(home):
    """Its start is counted once."""
    script = Path(__file__).with_name("pandas_loop.py")
    start = min(cost_of(home, sys.executable, script, home, "1000000") for _ in range(2))
    share = cost_of(home, sys.executable, script, home, str(PEERS_SHARE))
    return Cost(
        start.wall_s + PEERS_SHARE * (share.wall_s - start.wall_s),
        start.cpu_s + PEERS_SHARE * (share.cpu_s - start.cpu_s),
    )


def warm(home):
    return coachbench(home, "candidates", "--json")


def cold(home):
    shutil.rmtree(home / CACHE, ignore_errors=True)
    return warm(home)


def after_check_ins(home, days):
    """Each round starts from the cache as it was before the check-ins."""
    kept = shutil.copytree(home / CACHE, home.with_name(f"{home.name}-cache"))
    today = Home(home).today()
    values = {"flow": "short", "looks_back": True, "weight_g": 70_000, "energy_kcal": 2000}
    check_ins = [Observed(day=today - timedelta(days=ago), **values) for ago in range(days)]
    add_to_everyone(home, lambda _: check_ins)
    for _ in range(ROUNDS):
        shutil.copytree(kept, home / CACHE, dirs_exist_ok=True)
        yield warm(home)


def ten_times_the_history(ledgers):
    """Their records again, nine times, each time 80 days earlier."""
    records = [row.event for row in ledgers.observations.rows() if isinstance(row.event, Observed)]
    shifts = [timedelta(days=80 * times) for times in range(1, 10)]
    return [structs.replace(each, day=each.day - shift) for shift in shifts for each in records]


def add_to_everyone(path, events_for):
    home = Home(path)
    for ledgers in home.customers():
        entries = [Entry(each, f"{each.flow} {n}") for n, each in enumerate(events_for(ledgers))]
        with home.lock(ledgers.id) as held:
            ledgers.observations.append(held, entries, by="benchmark", now=home.clock())


def heavy_imports_of_help(home):
    variables = environment(home, PYTHONPROFILEIMPORTTIME="1")
    result = subprocess.run([BIN / "coachbench", "--help"], env=variables, capture_output=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.decode().splitlines()}
    assert "typer" in imported
    return sorted(HEAVY & imported)


def compare_large(home, customers):
    """Returns the cost with no cache."""
    built = build_demo(home, customers)
    rounds = [(plain_read(home), cold(home), warm(home)) for _ in range(ROUNDS)]
    plain, first, again = map(min, zip(*rounds, strict=True))
    peer, later = pandas_loop(home), min(after_check_ins(home, days=1))
    print(f"{customers:,} customers; the plain read {plain}")
    print(f"building the demo {built}: {built.over(plain)} plain reads, goal 10")
    print(f"no cache {first}: {first.over(plain)} of the plain read, goal 1 and 2,000 MB")
    print(f"pandas and statsmodels {peer}: {peer.over(first)} times as long, goal 12")
    print(f"with the cache {again}: {again.over(first)} of the cold time, goal 0.5")
    print(f"after one more check-in each {later}: {later.over(first)}, goal 0.5")
    return first


def compare_growth(home, customers, large):
    build_demo(home, customers)
    small = min(cold(home) for _ in range(ROUNDS))
    of_one = ("candidates", "--json", "--customer", "demo013")
    start = min(coachbench(home, *of_one) for _ in range(ROUNDS))
    add_to_everyone(home, ten_times_the_history)
    long = min(cold(home) for _ in range(ROUNDS))
    print(f"{customers:,} customers, no cache {small}")
    print(f"one customer, which is the time of starting up, {start}")
    for what, cost in (("customers", large), ("history", long)):
        net = cost.less(start).over(small.less(start))
        print(f"ten times the {what} {cost}: {cost.over(small)}, goal 11; less starting up {net}")
    anew = min(after_check_ins(home, days=STALE_DAYS))
    print(f"that history, when the cache is written anew {anew}: {anew.over(long)} of no cache")


def main(customers=10_000):
    with TemporaryDirectory() as name:
        folder = Path(name)
        large = compare_large(folder / "large", customers)
        compare_growth(folder / "small", customers // 10, large)
        print(f"--help {coachbench(folder, '--help')}; imports {heavy_imports_of_help(folder)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
