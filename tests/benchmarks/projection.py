"""How often the projected range holds the trend that follows, in simulation and on a real log.

    python -m tests.benchmarks.projection [LOG]

Simulated customers keep to one target, which is off by an SD of 300 kcal; each is projected on
day 42. A log is projected from every seventh day, on its recent intake. The goal is 80%.
"""

import sys
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import polars as pl

from pipelines.evaluation.simulator import Cohort, Person
from pipelines.importers.logs import read_logs
from pipelines.importers.options import ReadOptions
from pipelines.records.units import kst_day, system_clock
from pipelines.trends.daily import trend_days_of_log
from pipelines.trends.projection import outlook_of, project

HORIZONS = (28, 84)


def simulated(count=400, days=127):
    random = np.random.default_rng(1)
    weights_kg = random.uniform(52, 100, count)
    cohort = Cohort([Person(kg, 33 * kg) for kg in weights_kg], seed=1)
    targets = 0.93 * 33 * weights_kg - 400 + random.normal(0, 300, count)
    frames = [
        pl.DataFrame({"weight_g": 1_000 * cohort.weigh(), "energy_kcal": cohort.eat(targets)})
        .fill_nan(None)
        .cast(pl.Int64)
        .with_columns(
            customer=pl.int_range(count).cast(pl.String), day=date(2026, 1, 1) + timedelta(number)
        )
        for number in range(days)
    ]
    everyone = trend_days_of_log(pl.concat(frames)).partition_by("customer")
    return [(each, 42, round(targets[int(each["customer"][0])])) for each in everyone]


def logged(path):
    [log] = read_logs(path, ReadOptions(), kst_day(system_clock()))
    days = trend_days_of_log(log.records)
    return [(days, start, None) for start in range(42, len(days), 7)]


def report(name, starts):
    errors = {horizon: [] for horizon in HORIZONS}
    for days, start, target_kcal in starts:
        if outlook := outlook_of(days.head(start + 1), target_kcal):
            path = project(outlook)
            for horizon in HORIZONS:
                if start + horizon < len(days) and not days["is_in_gap"][start + horizon]:
                    later, (_, middle, low, high) = (
                        days["trend_weight_g"][start + horizon],
                        path.row(horizon),
                    )
                    errors[horizon].append((low <= later <= high, abs(later - middle)))
    for horizon, found in errors.items():
        held, missed_g = np.array(found).T
        print(
            f"{name}, {horizon} days ahead: the range held {held.mean():.0%} of {len(held)}; "
            f"median error {np.median(missed_g) / 1_000:.2f} kg"
        )


if __name__ == "__main__":
    report("simulated", simulated())
    for log in sys.argv[1:]:
        report(Path(log).name, logged(Path(log)))
