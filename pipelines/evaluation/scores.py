"""Runs the closed loop for every rule, cohort and body, and sums each up as a score."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np
import polars as pl

from pipelines.evaluation.closed_loop import Sample, coach
from pipelines.evaluation.coaching_rules import OURS, RULES, Rule
from pipelines.evaluation.projection_ranges import simulated_ranges
from pipelines.evaluation.simulated.bodies import BODY_NAMES, BodyName
from pipelines.evaluation.simulated.cohorts import COHORTS
from pipelines.frames import Floats
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from pipelines.records.units import BP_PER_WHOLE
from pipelines.shards import IN_PROCESS, Workers

_SHARD: Final = 2_000  # customers, over all cohorts
_SDS_FOR_95_PCT: Final = 1.96


class Score(Value):
    """One rule on one cohort. A margin is half of a 95% interval."""

    body: str
    cohort: str
    rule: str
    customers: int
    miss_kcal: int
    miss_margin_kcal: int
    # Customer by customer against our estimate. They meet the same luck, so this is far surer.
    behind_kcal: float
    behind_margin_kcal: float
    in_band_bp: int
    changes: float
    worse_bp: int | None
    weekly_miss_kcal: tuple[int, ...]
    # How often an 80% range held the truth, for the rules that state one.
    expenditure_held_bp: int | None
    weight_held_4_weeks_bp: int | None
    weight_held_12_weeks_bp: int | None


@dataclass(frozen=True)
class Trial:
    """The same trial gives the same scores, however many workers share it."""

    customers: int  # in each cohort
    seed: int
    cohorts: tuple[str, ...] = tuple(COHORTS)
    bodies: tuple[BodyName, ...] = BODY_NAMES
    rules: tuple[Rule, ...] = RULES

    def run(self, workers: Workers = IN_PROCESS) -> list[Score]:
        shards = [(sample, rule) for sample in self._samples() for rule in self.rules]
        outcomes = pl.concat(workers.map(_outcomes, shards), how="diagonal")
        groups = outcomes.partition_by("body", "cohort", "rule", as_dict=True)
        return [
            _score(groups[body, cohort, rule.name], groups[body, cohort, OURS])
            for body in self.bodies
            for cohort in self.cohorts
            for rule in self.rules
        ]

    def _samples(self) -> list[Sample]:
        size = _SHARD // len(self.cohorts)
        counts = [min(size, self.customers - first) for first in range(0, self.customers, size)]
        seeds = np.random.SeedSequence(self.seed).generate_state(len(counts))
        return [
            Sample(self.cohorts, body, count, int(seed))
            for body in self.bodies
            for count, seed in zip(counts, seeds, strict=True)
        ]


def trial_of(customers: int, seed: int, cohorts: Sequence[str], bodies: Sequence[str]) -> Trial:
    """Of the cohorts and bodies that are named, or of all where none is."""
    if unknown := [name for name in cohorts if name not in COHORTS]:
        raise Refusal("no_such_cohort", name=unknown[0], known=tuple(COHORTS))
    if unknown := [name for name in bodies if name not in BODY_NAMES]:
        raise Refusal("no_such_body", name=unknown[0], known=BODY_NAMES)
    return Trial(
        customers,
        seed,
        cohorts=tuple(each for each in COHORTS if each in cohorts or not cohorts),
        bodies=tuple(each for each in BODY_NAMES if each in bodies or not bodies),
    )


def _outcomes(shard: tuple[Sample, Rule]) -> pl.DataFrame:
    sample, rule = shard
    outcomes = coach(sample, rule)
    if rule.name != OURS:
        return outcomes
    return outcomes.hstack(simulated_ranges(sample).select("near", "far"))


def _score(outcomes: pl.DataFrame, ours: pl.DataFrame) -> Score:
    # In NumPy, whose sums do not depend on how a frame happens to be chunked.
    miss_kcal = outcomes["miss_kcal"].to_numpy()
    behind_kcal = miss_kcal - ours["miss_kcal"].to_numpy()
    return Score(
        **outcomes.select("body", "cohort", "rule").row(0, named=True),
        customers=len(outcomes),
        miss_kcal=round(miss_kcal.mean()),
        miss_margin_kcal=round(_margin(miss_kcal)),
        behind_kcal=round(float(behind_kcal.mean()), 1),
        behind_margin_kcal=round(_margin(behind_kcal), 1),
        in_band_bp=round(BP_PER_WHOLE * outcomes["in_band"].to_numpy().mean()),
        changes=round(int(outcomes["changes"].sum()) / len(outcomes), 2),
        worse_bp=_share_bp(outcomes["worse"], outcomes["changes"]),
        weekly_miss_kcal=tuple(map(round, outcomes["weekly_miss_kcal"].to_numpy().mean(axis=0))),
        expenditure_held_bp=_share_bp(outcomes["ranges_held"], outcomes["ranges"]),
        weight_held_4_weeks_bp=_share_bp(outcomes["near"], outcomes["near"].is_not_null()),
        weight_held_12_weeks_bp=_share_bp(outcomes["far"], outcomes["far"].is_not_null()),
    )


def _margin(values: Floats) -> float:
    return _SDS_FOR_95_PCT * float(np.std(values, ddof=1)) / math.sqrt(len(values))


def _share_bp(parts: pl.Series, wholes: pl.Series) -> int | None:
    whole = int(wholes.sum())
    return round(BP_PER_WHOLE * int(parts.sum()) / whole) if whole else None
