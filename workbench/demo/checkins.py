"""The morning check-ins that simulated customers would send."""

import math
import random
from collections.abc import Sequence
from datetime import UTC, date, datetime, time

import numpy as np

from pipelines.evaluation.simulated.people import People
from pipelines.ledger.rows import Entry
from pipelines.records.observations import Observed
from pipelines.records.targets import Macros, carbs_for
from pipelines.records.units import KST, kst_day, scaled
from workbench.demo.cast import Character

CHECK_IN_TIME = time(7, 30)


class Mornings:
    """Steps a cohort through its days. A check-in holds today's weight and yesterday's intake."""

    def __init__(self, characters: Sequence[Character], seed: int, now: datetime) -> None:
        self._characters, self._now = characters, now
        self._people = People([each.person for each in characters], seed)
        self._random = random.Random(seed)
        self._yesterday_kcal = np.full(len(characters), np.nan)

    def live(self, day: date, targets: Sequence[Macros]) -> list[Entry[Observed] | None]:
        """Each one's check-in on this morning, or None for silence."""
        days_ago, key = (kst_day(self._now) - day).days, f"check-in {day}"
        at = min(self._now, datetime.combine(day, CHECK_IN_TIME, KST)).astimezone(UTC)
        weights_kg, kcal = self._people.weigh().tolist(), self._yesterday_kcal.tolist()
        mornings = zip(self._characters, weights_kg, kcal, targets, strict=True)
        check_ins = [self._check_in(day, days_ago, *each) for each in mornings]
        self._yesterday_kcal = self._people.eat(
            np.array([each.energy_kcal for each in targets], float)
        )
        return [Entry(each, key, at) if each else None for each in check_ins]

    def _check_in(
        self,
        day: date,
        days_ago: int,
        character: Character,
        weight_kg: float,
        kcal: float,
        target: Macros,
    ) -> Observed | None:
        weight_kg = character.typos.get(days_ago, weight_kg)
        flags = (character.danger_sign,) if character.danger_sign and days_ago == 0 else ()
        has_nothing = math.isnan(weight_kg) and math.isnan(kcal) and not flags
        if has_nothing or days_ago < character.silent_days:
            return None
        eaten = None if math.isnan(kcal) else self._eaten(int(kcal), target)
        return Observed(
            flow="daily",
            day=day,
            looks_back=True,
            weight_g=None if math.isnan(weight_kg) else scaled(weight_kg, 1_000),
            energy_kcal=eaten.energy_kcal if eaten else None,
            protein_g=eaten.protein_g if eaten else None,
            carbs_g=eaten.carbs_g if eaten else None,
            fat_g=eaten.fat_g if eaten else None,
            sleep_min=30 * round(2 * self._random.gauss(character.sleep_h, 0.6)),
            condition=self._random.choices((2, 3, 4, 5), cum_weights=(1, 7, 17, 20))[0],
            flags=flags,
        )

    def _eaten(self, kcal: int, target: Macros) -> Macros:
        share = kcal / target.energy_kcal
        protein_g = round(target.protein_g * min(share, 1.15) * self._random.uniform(0.85, 1.1))
        fat_g = round(target.fat_g * share * self._random.uniform(0.85, 1.2))
        carbs_g = carbs_for(kcal, protein_g, fat_g)
        return Macros(energy_kcal=kcal, protein_g=protein_g, carbs_g=carbs_g, fat_g=fat_g)
