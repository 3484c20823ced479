"""Who is simulated: ordinary customers, and the same customers under each of eight hardships."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Final

import numpy as np
from numpy.random import Generator

from pipelines.evaluation.simulated.people import Person
from pipelines.records.authority import Goal, Sex
from pipelines.records.units import BP_PER_WHOLE, KCAL_PER_KG

PLAN_ERROR_SD_KCAL: Final = 300
_GOAL_SHARES: Final = {
    Goal(low_bp=-75, high_bp=-50): 0.25,
    Goal(low_bp=-50, high_bp=-25): 0.45,
    Goal(low_bp=-10, high_bp=10): 0.10,
    Goal(low_bp=10, high_bp=25): 0.20,
}
_LEAST_PLAN_KCAL: Final[dict[Sex, int]] = {"female": 1_300, "male": 1_600}
_LEAST_PLAN_KCAL_PER_KG: Final = 17  # which leaves room for carbs beside protein and fat


@dataclass(frozen=True)
class Recruit:
    """A person as a coach takes them on: with a goal, and a first plan that is only a guess."""

    person: Person
    sex: Sex
    goal: Goal
    first_plan_kcal: int


def _as_they_are(person: Person, random: Generator) -> Person:
    return person


def _steady_offset(person: Person, random: Generator) -> Person:
    return replace(person, eats_share=random.normal(1, 0.08))


def _offset_that_ends(person: Person, random: Generator) -> Person:
    return replace(
        _steady_offset(person, random), keeps_to_target_from=int(random.integers(21, 57))
    )


def _unlogged_weekends(person: Person, random: Generator) -> Person:
    return replace(person, weekend_extra_kcal=random.uniform(300, 900))


def _sparse_weigh_ins(person: Person, random: Generator) -> Person:
    return replace(person, skips_weigh_ins=0.35)


def _unmarked_periods(person: Person, random: Generator) -> Person:
    cycle_days = int(random.integers(26, 33))
    return replace(
        person,
        period_water_kg=random.uniform(0.5, 2),
        cycle_days=cycle_days,
        cycle_offset=int(random.integers(cycle_days)),
    )


def _holiday(person: Person, random: Generator) -> Person:
    day = int(random.integers(14, 63))
    return replace(person, holiday_on=day, marks_holiday=random.random() < 0.5)


def _new_scale(person: Person, random: Generator) -> Person:
    difference_kg = random.choice((-1, 1)) * random.uniform(0.5, 2)
    return replace(person, new_scale_on=int(random.integers(14, 63)), new_scale_kg=difference_kg)


def _typos(person: Person, random: Generator) -> Person:
    return replace(person, typo_share=0.03)


COHORTS: Final[dict[str, Callable[[Person, Generator], Person]]] = {
    "ordinary": _as_they_are,
    "steady_offset": _steady_offset,
    "offset_that_ends": _offset_that_ends,
    "unlogged_weekends": _unlogged_weekends,
    "sparse_weigh_ins": _sparse_weigh_ins,
    "unmarked_periods": _unmarked_periods,
    "holiday": _holiday,
    "new_scale": _new_scale,
    "typos": _typos,
}


def recruit(cohort: str, count: int, seed: int) -> list[Recruit]:
    """A seed gives the same people in every cohort, apart from their hardship."""
    random, hardships = np.random.default_rng([seed, 2]), np.random.default_rng([seed, 3])
    ordinary = [_anybody(random) for _ in range(count)]
    return [replace(each, person=COHORTS[cohort](each.person, hardships)) for each in ordinary]


def _anybody(random: Generator) -> Recruit:
    weight_kg = random.uniform(52, 100)
    sex: Sex = "female" if random.uniform(52, 100) > weight_kg else "male"
    person = Person(
        weight_kg=weight_kg,
        expenditure_kcal=(1_000 + 22 * weight_kg) * random.normal(1, 0.08),
        logged_share=random.normal(0.93, 0.05),
        intake_scatter=random.uniform(0.14, 0.32),
    )
    goal = list(_GOAL_SHARES)[random.choice(len(_GOAL_SHARES), p=list(_GOAL_SHARES.values()))]
    weekly_kg = weight_kg * (goal.low_bp + goal.high_bp) / 2 / BP_PER_WHOLE
    right_kcal = (person.expenditure_kcal + weekly_kg * KCAL_PER_KG / 7) * person.logged_share
    least_kcal = max(_LEAST_PLAN_KCAL[sex], _LEAST_PLAN_KCAL_PER_KG * weight_kg)
    guessed_kcal = max(random.normal(right_kcal, PLAN_ERROR_SD_KCAL), least_kcal)
    return Recruit(person, sex, goal, first_plan_kcal=50 * round(guessed_kcal / 50))
