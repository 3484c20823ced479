"""Two accounts of what food does to a body, each for many people at once.

The plain body is close to what the estimate assumes. The other, after Hall and others (Lancet
2011, 378:826), is not, so it shows how much of a good score comes from that likeness.
"""

from typing import Final, Literal, Protocol, get_args

import numpy as np

from pipelines.frames import Floats

BodyName = Literal["plain", "hall"]
BODY_NAMES: Final[tuple[BodyName, ...]] = get_args(BodyName)


class Body(Protocol):
    """Energy here is what is really eaten, not what is logged."""

    def weight_kg(self) -> Floats:
        """The true trend: all but the water that comes and goes by chance."""

    def passing_water_kg(self, day: int) -> Floats: ...

    def intake_for(self, gain_kg: Floats) -> Floats:
        """The intake that would add this much tissue a day, as things stand."""

    def digest(self, eaten_kcal: Floats) -> None:
        """Lives one day."""


def body_of(
    name: BodyName, weight_kg: Floats, expenditure_kcal: Floats, random: np.random.Generator
) -> Body:
    if name == "hall":
        return HallBody(weight_kg, expenditure_kcal, random)
    return PlainBody(weight_kg, expenditure_kcal, random)


class PlainBody:
    """One kind of tissue, an expenditure that drifts and adapts, and water with two rhythms."""

    WATER_MEMORY: Final = 0.4
    WATER_SD_SHARE: Final = 0.007
    WEEKLY_WATER_SHARE: Final = 0.003
    MONTHLY_WATER_SHARE: Final = 0.003
    GLYCOGEN_KG_PER_KCAL: Final = 0.0008
    GLYCOGEN_DAYS: Final = 3
    DRIFT_KCAL: Final = 14
    ADAPTATION_KCAL_PER_KG: Final = 22

    def __init__(
        self, weight_kg: Floats, expenditure_kcal: Floats, random: np.random.Generator
    ) -> None:
        self._random, self._count = random, len(weight_kg)
        self._tissue_kg, self._expenditure_kcal = weight_kg.copy(), expenditure_kcal.copy()
        self._kcal_per_kg = random.uniform(6_000, 8_800, self._count)
        self._month_phase = random.uniform(0, 2 * np.pi, self._count)
        self._water_share = self._noise(self.WATER_SD_SHARE)
        self._glycogen_kg: Floats = np.zeros(self._count)

    def weight_kg(self) -> Floats:
        return self._tissue_kg + self._glycogen_kg

    def passing_water_kg(self, day: int) -> Floats:
        weekly = self.WEEKLY_WATER_SHARE * np.cos(2 * np.pi * day / 7)
        monthly = self.MONTHLY_WATER_SHARE * np.sin(2 * np.pi * day / 28 + self._month_phase)
        water_kg: Floats = self._tissue_kg * (self._water_share + weekly + monthly)
        return water_kg

    def intake_for(self, gain_kg: Floats) -> Floats:
        return self._expenditure_kcal + gain_kg * self._kcal_per_kg

    def digest(self, eaten_kcal: Floats) -> None:
        balance_kcal = eaten_kcal - self._expenditure_kcal
        gained_kg = balance_kcal / self._kcal_per_kg
        self._tissue_kg += gained_kg
        drift_kcal = self._noise(self.DRIFT_KCAL)
        self._expenditure_kcal += self.ADAPTATION_KCAL_PER_KG * gained_kg + drift_kcal
        settled_kg = self.GLYCOGEN_KG_PER_KCAL * balance_kcal
        self._glycogen_kg += (settled_kg - self._glycogen_kg) / self.GLYCOGEN_DAYS
        fresh_water = self._noise(self.WATER_SD_SHARE * np.sqrt(1 - self.WATER_MEMORY**2))
        self._water_share = self.WATER_MEMORY * self._water_share + fresh_water

    def _noise(self, sd: float) -> Floats:
        return sd * self._random.standard_normal(self._count)


class HallBody:
    """Fat and lean tissue, with a metabolism that resists a change of intake.

    Hall's model has no chance in it. Ours adds activity that wanders about a personal level, and
    water that is heavy-tailed, differs in size between people and peaks on a weekday of their own.
    """

    FAT_KCAL_PER_KG: Final = 9_440
    LEAN_KCAL_PER_KG: Final = 1_816
    FAT_BUILDING_KCAL_PER_KG: Final = 180
    LEAN_BUILDING_KCAL_PER_KG: Final = 230
    FAT_UPKEEP_KCAL_PER_KG: Final = 3.1
    LEAN_UPKEEP_KCAL_PER_KG: Final = 22
    ACTIVITY_KCAL_PER_KG: Final = 9
    FORBES_KG: Final = 10.4  # lean tissue moves this many kg for each kg of fat, over the fat mass
    DIGESTION_SHARE: Final = 0.10
    THERMOGENESIS_SHARE: Final = 0.14
    THERMOGENESIS_DAYS: Final = 14
    GLYCOGEN_KG: Final = 0.5
    GLYCOGEN_KCAL_PER_KG: Final = 4_206
    GLYCOGEN_WITH_ITS_WATER: Final = 3.7
    CARB_SHARE: Final = 0.5
    FLUID_KG_WITHOUT_CARBS: Final = -4 / 3

    ACTIVITY_SD_KCAL: Final = 70
    ACTIVITY_MEMORY: Final = 0.98
    DAILY_ACTIVITY_SD_KCAL: Final = 150

    def __init__(
        self, weight_kg: Floats, expenditure_kcal: Floats, random: np.random.Generator
    ) -> None:
        count = len(weight_kg)
        self._random, self._first_kg, self._usual_kcal = random, weight_kg, expenditure_kcal
        self._first_fat_kg = weight_kg * random.uniform(0.15, 0.40, count)
        # These are all changes since the start.
        self._fat_kg, self._lean_kg, self._fluid_kg = np.zeros((3, count))
        self._thermogenesis_kcal, self._activity_kcal = np.zeros((2, count))
        self._glycogen_kg: Floats = np.full(count, self.GLYCOGEN_KG)

        self._water_sd_kg = weight_kg * random.uniform(0.004, 0.010, count)
        self._water_memory = random.uniform(0.2, 0.6, count)
        self._weekly_kg = weight_kg * random.uniform(0, 0.004, count)
        self._heaviest_weekday = random.normal(0, 1, count)
        self._water_kg = self._water_sd_kg * self._heavy_tailed()

    def weight_kg(self) -> Floats:
        stored_kg = self.GLYCOGEN_WITH_ITS_WATER * (self._glycogen_kg - self.GLYCOGEN_KG)
        total: Floats = self._first_kg + self._fat_kg + self._lean_kg + self._fluid_kg + stored_kg
        return total

    def passing_water_kg(self, day: int) -> Floats:
        weekly_kg = self._weekly_kg * np.cos(2 * np.pi * (day - self._heaviest_weekday) / 7)
        water_kg: Floats = self._water_kg + weekly_kg
        return water_kg

    def intake_for(self, gain_kg: Floats) -> Floats:
        kept_kcal = self._extra_spent_kcal() + gain_kg * self._kcal_per_kg()
        return self._usual_kcal + kept_kcal / (1 - self.DIGESTION_SHARE)

    def digest(self, eaten_kcal: Floats) -> None:
        extra_kcal = eaten_kcal - self._usual_kcal
        exertion_kcal = self._random.normal(0, self.DAILY_ACTIVITY_SD_KCAL, len(eaten_kcal))
        spent_kcal = self._extra_spent_kcal() + self.DIGESTION_SHARE * extra_kcal + exertion_kcal
        balance_kcal = extra_kcal - spent_kcal - self._store_glycogen(eaten_kcal)

        gained_kg, lean_share = balance_kcal / self._kcal_per_kg(), self._lean_share()
        self._lean_kg += lean_share * gained_kg
        self._fat_kg += (1 - lean_share) * gained_kg
        # Fluid follows carbs within about a day.
        settled_kg = -self.FLUID_KG_WITHOUT_CARBS * extra_kcal / self._usual_kcal
        self._fluid_kg += 0.6 * (settled_kg - self._fluid_kg)
        settled_kcal = self.THERMOGENESIS_SHARE * extra_kcal
        self._thermogenesis_kcal += (
            settled_kcal - self._thermogenesis_kcal
        ) / self.THERMOGENESIS_DAYS
        self._wander()

    def _store_glycogen(self, eaten_kcal: Floats) -> Floats:
        """Carbs are burnt in proportion to the square of the store. Returns the kcal stored."""
        burnt_kcal = self._usual_kcal * (self._glycogen_kg / self.GLYCOGEN_KG) ** 2
        wanted_kg = self.CARB_SHARE * (eaten_kcal - burnt_kcal) / self.GLYCOGEN_KCAL_PER_KG
        # A whole day is too long a step for so small a store, so it is taken implicitly.
        pull = 2 * self.CARB_SHARE * burnt_kcal / (self._glycogen_kg * self.GLYCOGEN_KCAL_PER_KG)
        stored_kg: Floats = wanted_kg / (1 + pull)
        self._glycogen_kg += stored_kg
        return stored_kg * self.GLYCOGEN_KCAL_PER_KG

    def _wander(self) -> None:
        fresh_activity = self.ACTIVITY_SD_KCAL * self._random.standard_normal(len(self._fat_kg))
        self._activity_kcal = _remembered(self._activity_kcal, self.ACTIVITY_MEMORY, fresh_activity)
        fresh_water = self._water_sd_kg * self._heavy_tailed()
        self._water_kg = _remembered(self._water_kg, self._water_memory, fresh_water)

    def _extra_spent_kcal(self) -> Floats:
        upkeep = (
            self.FAT_UPKEEP_KCAL_PER_KG * self._fat_kg
            + self.LEAN_UPKEEP_KCAL_PER_KG * self._lean_kg
        )
        carrying = self.ACTIVITY_KCAL_PER_KG * (self.weight_kg() - self._first_kg)
        extra: Floats = upkeep + carrying + self._thermogenesis_kcal + self._activity_kcal
        return extra

    def _lean_share(self) -> Floats:
        """Of a change in tissue. The leaner the body, the larger it is."""
        share: Floats = self.FORBES_KG / (self.FORBES_KG + self._first_fat_kg + self._fat_kg)
        return share

    def _kcal_per_kg(self) -> Floats:
        lean_share = self._lean_share()
        lean = self.LEAN_KCAL_PER_KG + self.LEAN_BUILDING_KCAL_PER_KG
        fat = self.FAT_KCAL_PER_KG + self.FAT_BUILDING_KCAL_PER_KG
        return lean_share * lean + (1 - lean_share) * fat

    def _heavy_tailed(self) -> Floats:
        """Student's t with four degrees of freedom, scaled to an SD of one."""
        draws: Floats = self._random.standard_t(4, len(self._first_kg)) / np.sqrt(2)
        return draws


def _remembered(past: Floats, memory: Floats | float, fresh: Floats) -> Floats:
    """The next value of an AR(1) series whose SD is that of `fresh`."""
    following: Floats = memory * past + np.sqrt(1 - memory**2) * fresh
    return following
