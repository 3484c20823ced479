"""Cohort's queries over a loaded practice, beside parsing its ledgers with `json`.

    python -m tests.benchmarks.cohort [HOME]

Without a home it builds a demo of 10,000 customers. Loading reads the ledgers and computes trends
and candidates; the queries are all that Cohort then asks of DuckDB. The best of three is kept.
"""

import json
import time

from pipelines.cohort.user_sql import run_query
from pipelines.ledger.home import Home
from tests.benchmarks.batch import with_a_large_home
from workbench.insight.reading import read_views
from workbench.insight.selection import Selection
from workbench.web.cohort.sql_box import EXAMPLES


def best_seconds(work):
    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(3))


def compare(path):
    home = Home.open(path)
    start = time.perf_counter()
    views = read_views(home, home.customers()).views
    tables = views.all()
    print(f"{len(views.batch):,} customers loaded in {time.perf_counter() - start:.1f} s")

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


if __name__ == "__main__":
    with_a_large_home(compare)
