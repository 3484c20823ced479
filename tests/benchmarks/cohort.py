"""Cohort's queries over a loaded practice, beside parsing its ledgers with `json`.

    python -m tests.benchmarks.cohort [HOME]

Without a home it builds a demo of 10,000 customers. Loading reads the ledgers and computes trends
and candidates; the queries are all that Cohort then asks of DuckDB. The best of three is kept.
"""

import json
import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from pipelines.cohort.user_sql import run_query
from pipelines.ledger.home import CACHE, Home
from tests.benchmarks.timing import Cost, build_demo
from workbench.insight.reading import read_views
from workbench.insight.selection import Selection
from workbench.web.apps.cohort.sql_box import EXAMPLES


def best_seconds(work):
    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(3))


def compare(path):
    home = Home.open(path)
    shutil.rmtree(path / CACHE, ignore_errors=True)
    for state in ("with no cache", "with the cache"):
        start, cpu_before = time.perf_counter(), time.process_time()
        views = read_views(home, home.customers()).views
        tables = views.all()
        cost = Cost(time.perf_counter() - start, time.process_time() - cpu_before)
        print(f"{len(views.batch):,} customers loaded {state} in {cost}")

    def parse():
        for ledger in path.rglob("*.jsonl"):
            for line in ledger.read_bytes().splitlines():
                json.loads(line)

    def stages():
        del vars(views)["changes"], vars(views)["cohort"]
        Selection(intake_pct=(85, 115)).of(views.cohort)

    parsing = best_seconds(parse)
    costs = {"outcomes, measures and a brush": best_seconds(stages)}
    for name, query in EXAMPLES.items():
        costs[f"example {name}"] = best_seconds(lambda query=query: run_query(query, tables))
    print(f"parsing with json {parsing:.2f} s")
    for name, cost in (costs | {"all of them": sum(costs.values())}).items():
        print(f"{name}: {cost:.3f} s; ratio {cost / parsing:.3f} (goal 0.1)")


def main():
    if sys.argv[1:]:
        compare(Path(sys.argv[1]))
        return
    with TemporaryDirectory() as folder:
        build_demo(Path(folder) / "demo", 10_000)
        compare(Path(folder) / "demo")


if __name__ == "__main__":
    main()
