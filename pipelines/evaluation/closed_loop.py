"""Coaches simulated customers for twelve weeks, and scores their plans against the truth.

Every Monday from D+15 the product's own pipeline decides, with all its gates, and whatever targets
it proposes are approved. Weeks 5 to 12 are scored.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np
import polars as pl

from pipelines.candidates.decide import decide_from
from pipelines.evaluation.coaching_rules import NEVER, Rule, Truth
from pipelines.evaluation.simulated.bodies import BodyName
from pipelines.evaluation.simulated.cohorts import Recruit, recruit
from pipelines.evaluation.simulated.practice import SimulatedPractice
from pipelines.frames import Floats
from pipelines.records.candidate import Candidate
from pipelines.records.units import BP_PER_WHOLE, PROGRAM_DAYS
from pipelines.trends.daily import trends_of
from pipelines.trends.projection import SDS_FOR_80_PCT

FIRST_REVIEW: Final = 14  # days after D+1
FIRST_SCORED_WEEK: Final = 5
WEEKS: Final = PROGRAM_DAYS // 7


@dataclass(frozen=True)
class Sample:
    """One batch of people: so many in each of the cohorts, all with one kind of body."""

    cohorts: tuple[str, ...]
    body: BodyName
    count: int
    seed: int

    def recruits(self) -> list[Recruit]:
        return [each for cohort in self.cohorts for each in recruit(cohort, self.count, self.seed)]

    def labels(self) -> pl.DataFrame:
        cohorts = [cohort for cohort in self.cohorts for _ in range(self.count)]
        return pl.DataFrame({"cohort": cohorts, "body": self.body})


def coach(sample: Sample, rule: Rule) -> pl.DataFrame:
    """A row for each customer, with their own misses, changes and ranges."""
    recruits = sample.recruits()
    practice, tally = SimulatedPractice(recruits, sample.body, sample.seed), _Tally(len(recruits))
    goals_bp = np.array([(each.goal.low_bp, each.goal.high_bp) for each in recruits], float).T
    for day in range(PROGRAM_DAYS):
        practice.weigh_in()
        truth = _truth_of(practice, *goals_bp)
        if day >= FIRST_REVIEW and day % 7 == 0 and rule.name != NEVER:
            _review(practice, rule, truth, tally)
        tally.score_day(day // 7, truth, practice.target_kcal)
        practice.eat()
    return sample.labels().with_columns(rule=pl.lit(rule.name)).hstack(tally.frame())


def _review(practice: SimulatedPractice, rule: Rule, truth: Truth, tally: "_Tally") -> None:
    days = rule.as_it_sees(trends_of(practice.days(), practice.customers, rule.assumed), truth)
    candidates = decide_from(days, practice.customers, rule.practice, practice.today)
    before_kcal = practice.target_kcal.copy()
    for place, candidate in enumerate(candidates):
        if candidate.targets and candidate.decision != "maintain":
            practice.replan(place, candidate.targets)
    tally.score_changes(truth, before_kcal, practice.target_kcal)
    if rule.states_a_range:
        tally.score_ranges(truth, candidates)


def _truth_of(practice: SimulatedPractice, low_bp: Floats, high_bp: Floats) -> Truth:
    people = practice.people
    weight_kg = people.true_weight_kg()
    daily_kg_per_bp = weight_kg / BP_PER_WHOLE / 7
    return Truth(
        weight_kg=weight_kg,
        goal_low_bp=low_bp,
        goal_high_bp=high_bp,
        holding_kcal=people.log_kcal_for(np.zeros_like(weight_kg)),
        lowest_kcal=people.log_kcal_for(low_bp * daily_kg_per_bp),
        highest_kcal=people.log_kcal_for(high_bp * daily_kg_per_bp),
        eats_share=people.usual_log_kcal(np.ones_like(weight_kg)),
    )


class _Tally:
    def __init__(self, count: int) -> None:
        self._miss_kcal, self._in_band = np.zeros((2, WEEKS, count))
        self._changes, self._worse, self._ranges, self._ranges_held = np.zeros((4, count), np.int64)

    def score_day(self, week: int, truth: Truth, target_kcal: Floats) -> None:
        self._miss_kcal[week] += truth.miss_kcal(target_kcal) / 7
        self._in_band[week] += truth.is_in_band(target_kcal) / 7

    def score_changes(self, truth: Truth, before_kcal: Floats, after_kcal: Floats) -> None:
        self._changes += after_kcal != before_kcal
        self._worse += truth.miss_kcal(after_kcal) > truth.miss_kcal(before_kcal)

    def score_ranges(self, truth: Truth, candidates: Sequence[Candidate]) -> None:
        for place, candidate in enumerate(candidates):
            snapshot = candidate.snapshot
            if snapshot and snapshot.expenditure_kcal and snapshot.expenditure_sd_kcal:
                error_kcal = abs(snapshot.expenditure_kcal - truth.holding_kcal[place])
                self._ranges[place] += 1
                self._ranges_held[place] += (
                    error_kcal <= SDS_FOR_80_PCT * snapshot.expenditure_sd_kcal
                )

    def frame(self) -> pl.DataFrame:
        scored = slice(FIRST_SCORED_WEEK - 1, WEEKS)
        return pl.DataFrame(
            {
                "miss_kcal": self._miss_kcal[scored].mean(axis=0),
                "in_band": self._in_band[scored].mean(axis=0),
                "changes": self._changes,
                "worse": self._worse,
                "ranges": self._ranges,
                "ranges_held": self._ranges_held,
                "weekly_miss_kcal": self._miss_kcal.T,
            }
        )
