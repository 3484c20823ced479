"""What an analyst would write instead: pandas and statsmodels, one customer at a time.

    python tests/benchmarks/pandas_loop.py HOME [EVERY]

It does less than `candidates`: it verifies nothing, knows no corrections, marks or gates, and stops
at the change in energy. EVERY takes only each so-manyth customer.
"""

import json
import sys
from pathlib import Path

import pandas as pd
from statsmodels_filter import estimate

INTAKE = ["energy_kcal", "protein_g"]


def rows_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def days_of(folder):
    records = pd.DataFrame(rows_of(folder / "observations.jsonl"))
    records = records[records["type"] == "observed"]
    mornings = pd.to_datetime(records["day"], format="%Y-%m-%d")
    evenings = mornings - pd.to_timedelta(records["looks_back"].eq(True).astype(int), unit="D")
    weights = records.groupby(mornings)[["weight_g", "sleep_min", "condition"]].first()
    return weights.join(records.groupby(evenings)[INTAKE].last(), how="outer").asfreq("D")


def candidate_of(folder):
    terms = {row["type"]: row for row in rows_of(folder / "authority.jsonl")}
    target = terms["program_set"]["weeks"][0]["energy_kcal"]
    goal = terms["goal_set"]["goal"]
    days = days_of(folder)

    median = days["weight_g"].rolling(15, min_periods=4, center=True).median()
    days["weight_g"] = days["weight_g"].mask((days["weight_g"] - median).abs() > 0.05 * median)
    days[INTAKE] = days[INTAKE].where(days["energy_kcal"].between(target / 2, 3 * target))
    current, prior = days.iloc[-8:-1], days.iloc[-15:-8]

    kcal_per_kg = (goal["low_bp"] + goal["high_bp"]) / 2 / 10_000 * 7_700 / 7
    weight_kg = days["weight_g"].to_numpy() / 1_000
    first_guess = target - kcal_per_kg * terms["profile_set"]["profile"]["weight_g"] / 1_000
    trend, spent, doubt = estimate(weight_kg, days["energy_kcal"].to_numpy(), target, first_guess)
    return {
        "customer": terms["profile_set"]["profile"]["key"],
        "means": current.mean().to_dict(),
        "counts": current.count().to_dict(),
        "weekly_change": current["weight_g"].mean() / prior["weight_g"].mean() - 1,
        "rate": trend[-1] / trend[-8] - 1,
        "expenditure_kcal": [spent[-1], doubt[-1]],
        "change_kcal": 50 * round((spent[-1] + kcal_per_kg * trend[-1] - target) / 50),
    }


def main(home, every="1"):
    candidates = []
    for folder in sorted(Path(home, "customers").iterdir())[:: int(every)]:
        try:
            candidates.append(candidate_of(folder))
        except (KeyError, IndexError, TypeError):  # a newcomer, with no days or no goal yet
            candidates.append(None)
    assert candidates.count(None) < 20
    json.dump(candidates, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
