"""Simulated people as customers of a practice that exists only in memory.

Their plans are kept as steps of a baseline, which the gates treat like any other change of targets.
"""

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from typing import Final

import numpy as np
import polars as pl
from msgspec.structs import asdict

from pipelines.days.fold import KEYS, days_of_records
from pipelines.evaluation.simulated.bodies import BodyName
from pipelines.evaluation.simulated.cohorts import Recruit
from pipelines.evaluation.simulated.people import People
from pipelines.frames import Floats
from pipelines.history.authority import Authority, Program
from pipelines.history.customer import Customer
from pipelines.history.diary import Diary
from pipelines.history.revisions import Revisions
from pipelines.ledger.home import Ledgers
from pipelines.records.authority import ConsentGranted, Profile
from pipelines.records.targets import BaselineWeek, Macros, carbs_for
from pipelines.records.units import ACCEPTED, ONE_DAY, PROGRAM_DAYS

STARTS_ON: Final = date(2026, 1, 5)  # a Monday, as the simulator's first day is
_ENDS_ON: Final = STARTS_ON + timedelta(days=PROGRAM_DAYS - 1)
_BMI: Final = 26
_PROTEIN_G_PER_KG: Final = 1.8
_FAT_G_PER_KG: Final = 0.65


class SimulatedPractice:
    """Each day is `weigh_in`, then perhaps a review of `days` and `replan`, then `eat`."""

    def __init__(self, recruits: Sequence[Recruit], body: BodyName, seed: int) -> None:
        self.people = People([each.person for each in recruits], seed, body)
        self.customers = [_customer_of(place, each) for place, each in enumerate(recruits)]
        self.target_kcal = np.array([each.first_plan_kcal for each in recruits], dtype=np.float64)
        self.today = STARTS_ON
        self._weights_kg: list[Floats] = []
        self._logs_kcal: list[Floats] = []
        self._away: list[Floats] = []

    def weigh_in(self) -> None:
        self._weights_kg.append(self.people.weigh())
        self._logs_kcal.append(np.full(len(self.customers), np.nan))
        self._away.append(self.people.is_marked_away().astype(np.float64))

    def eat(self) -> None:
        self._logs_kcal[-1] = self.people.eat(self.target_kcal)
        self.today += ONE_DAY

    def replan(self, place: int, targets: Macros) -> None:
        """From today, which must begin a week."""
        customer = self.customers[place]
        [program] = customer.authority.programs
        week = BaselineWeek(week=(self.today - STARTS_ON).days // 7 + 1, **asdict(targets.average))
        programs = [replace(program, weeks=(*program.weeks, week))]
        self.customers[place] = replace(
            customer, authority=replace(customer.authority, programs=programs)
        )
        self.target_kcal[place] = targets.energy_kcal

    def days(self) -> pl.DataFrame:
        """All that they have reported, folded as a practice's ledgers are."""
        count, lived = len(self.customers), len(self._weights_kg)
        reported = pl.DataFrame(
            {
                "customer": np.arange(count).repeat(lived),
                "day": np.tile(np.datetime64(STARTS_ON) + np.arange(lived), count),
                "weight_g": np.rint(1_000 * np.transpose(self._weights_kg).ravel()),
                "energy_kcal": np.transpose(self._logs_kcal).ravel(),
                "away": np.transpose(self._away).ravel() > 0,
            },
            nan_to_null=True,
        ).cast({"weight_g": pl.Int64, "energy_kcal": pl.Int64})
        # A check-in refuses an absurd figure, so it never reaches a ledger.
        reported = reported.with_columns(_if_accepted("weight_g"), _if_accepted("energy_kcal"))
        days = days_of_records(reported.drop("away"), count, through=self.today)
        return days.update(reported.filter("away").select(*KEYS, "away"), on=KEYS)


def _if_accepted(name: str) -> pl.Expr:
    return pl.when(pl.col(name).is_between(*ACCEPTED[name])).then(name)


def _customer_of(place: int, recruit: Recruit) -> Customer:
    key, weight_kg = f"simulated-{place}", recruit.person.weight_kg
    profile = Profile(
        key=key,
        name=key,
        language="en",
        sex=recruit.sex,
        birth_year=1990,
        height_mm=round(1_000 * math.sqrt(weight_kg / _BMI)),
        weight_g=round(1_000 * weight_kg),
    )
    program = Program(
        seq=1,
        starts_on=STARTS_ON,
        ends_on=_ENDS_ON,
        weeks=(_first_week(recruit.first_plan_kcal, weight_kg),),
        goal=recruit.goal,
        first_goal=recruit.goal,
        extended_through=_ENDS_ON,
    )
    consent = ConsentGranted(purpose="health_data", granted_on=STARTS_ON, notice="simulated")
    authority = Authority(profile, programs=[program], consents={"health_data": consent})
    return Customer(Ledgers(key, Path(os.devnull)), authority, Revisions(), Diary(), [])


def _first_week(energy_kcal: int, weight_kg: float) -> BaselineWeek:
    protein_g, fat_g = round(_PROTEIN_G_PER_KG * weight_kg), round(_FAT_G_PER_KG * weight_kg)
    fat_g += (energy_kcal - fat_g) % 4  # which makes the sum exact
    carbs_g = carbs_for(energy_kcal, protein_g, fat_g)
    return BaselineWeek(
        week=1, energy_kcal=energy_kcal, protein_g=protein_g, carbs_g=carbs_g, fat_g=fat_g
    )
