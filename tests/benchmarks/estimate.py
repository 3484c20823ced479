"""The filter's speed beside statsmodels, and what each of its ideas is worth.

    python -m tests.benchmarks.estimate
    python -m tests.benchmarks.estimate ideas [LOG]

The second switches off one idea at a time. It runs on a seed that `evaluate` does not report on.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from pipelines.evaluation.backtest import backtest
from pipelines.evaluation.coaching_rules import OURS, Rule
from pipelines.evaluation.scores import Trial
from pipelines.evaluation.simulated.cohorts import recruit
from pipelines.evaluation.simulated.people import People
from pipelines.importers.options import ReadOptions
from pipelines.importers.reader import read_logs
from pipelines.records.units import kst_day, system_clock
from pipelines.shards import LocalProcesses
from pipelines.trends.assumptions import ASSUMED
from pipelines.trends.daily import estimated_again, trend_days_of_log
from pipelines.trends.kalman import Inputs, run_filter

CUSTOMERS, DAYS = 10_000, 84
# Each idea, switched off, and the cohort that it is there for.
WITHOUT = {
    "steady offset": ({"offset_evidence": None}, "steady_offset"),
    "silence": ({"silence_sd_kcal": 0}, "holiday"),
    "shifts": ({"shift_kg": 0}, "new_scale"),
    "heavy tails": ({"believed_sds": float("inf"), "unusual_log_sd_share": 0}, "typos"),
    "passing glycogen": ({"passing_glycogen_share": 0}, "ordinary"),
    "absorbed share": ({"absorbed_share": 0, "absorbed_share_sd": 0}, "ordinary"),
    "more adaptation": ({"adaptation_kcal_per_kg": 22}, "ordinary"),
}


def simulated():
    """Weights, logs and targets, with a row for each customer."""
    recruits = recruit("ordinary", CUSTOMERS, seed=1)
    people = People([each.person for each in recruits], seed=1)
    targets = np.array([each.first_plan_kcal for each in recruits], float)
    weights, logs = np.transpose(
        [(people.weigh(), people.eat(targets)) for _ in range(DAYS)], (1, 2, 0)
    ).copy()
    weights[:, 0] = [each.person.weight_kg for each in recruits]
    return weights, logs, np.repeat(targets[:, None], DAYS, axis=1)


def cpu_seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def speed():
    from tests.benchmarks.statsmodels_filter import estimate

    weights, logs, targets = simulated()
    inputs = Inputs(
        weight_kg=weights.ravel(),
        size_kg=weights[:, 0].repeat(DAYS),
        logged_kcal=logs.ravel(),
        assumed_kcal=targets.ravel(),
        intake_sd_kcal=np.where(np.isnan(logs), 500.0, 100.0).ravel(),
        replanned_kcal=np.zeros(weights.size),
        prior_kcal=targets.ravel(),
        prior_sd_kcal=np.full(weights.size, 280.0),
    )
    counts = np.full(CUSTOMERS, DAYS)

    def each_by_statsmodels():
        for theirs in zip(weights, logs, targets, targets[:, 0], strict=True):
            estimate(*theirs)

    ours = min(cpu_seconds(lambda: run_filter(inputs, counts, ASSUMED)) for _ in range(3))
    theirs = min(cpu_seconds(each_by_statsmodels) for _ in range(3))
    print(f"{CUSTOMERS:,} customers, {DAYS} days: ours {ours:.2f} s, statsmodels {theirs:.2f} s")
    print(f"{theirs / ours:.0f} times as fast (goal 30)")


def ideas(*logs):
    days = [
        trend_days_of_log(log.records)
        for path in logs
        for log in read_logs(Path(path), ReadOptions(), kst_day(system_clock()))
    ]

    def errors_kg(assumed):
        for each in days:
            placed = each.with_columns(customer=0).cast({"customer": int})
            forecasts = backtest(estimated_again(placed, [], assumed)).forecasts
            yield f"{(forecasts[OURS] - forecasts['change_g']).abs().median() / 1_000:.3f} kg"

    print("with everything:", *errors_kg(ASSUMED))
    for name, (switched_off, cohort) in WITHOUT.items():
        assumed = replace(ASSUMED, **switched_off)
        cohorts = tuple(dict.fromkeys(["ordinary", cohort]))
        trial = Trial(1_000, seed=1, cohorts=cohorts, rules=(Rule(OURS), Rule(name, assumed)))
        costs = [
            f"{each.body} {each.cohort} {each.behind_kcal:+} ± {each.behind_margin_kcal}"
            for each in trial.run(LocalProcesses())
            if each.rule == name
        ]
        print(f"without {name}:", "; ".join([*costs, *errors_kg(assumed)]), flush=True)


if __name__ == "__main__":
    ideas(*sys.argv[2:]) if sys.argv[1:2] == ["ideas"] else speed()
