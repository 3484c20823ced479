"""What a day's amounts must satisfy, whichever foods they come from."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Final, Literal, get_args

from pipelines.meals import costs
from pipelines.meals.program import Program, Sum, times
from pipelines.meals.sittings import Seat
from pipelines.records.targets import Macros
from pipelines.records.units import LOADS, Load

Nutrient = Literal["energy_kcal", "protein_g", "carbs_g", "fat_g"]
NUTRIENTS: Final[tuple[Nutrient, ...]] = get_args(Nutrient)
Amounts = dict[tuple[Load, Nutrient], Sum]  # what one meal gives

MEAL_MOST_KCAL: Final = 1_300
ENERGY_TOLERANCE_PCT: Final = 3
MACRO_TOLERANCE_PCT: Final = 5
MACRO_TOLERANCE_G: Final = 5

# As multiples of a sitting's share of the day: for a full meal, and for a snack.
_SPREAD: Final[dict[Nutrient, tuple[tuple[float, float], tuple[float, float]]]] = {
    "energy_kcal": ((0.7, 1.35), (0.5, 1.6)),
    "protein_g": ((0.55, 1.5), (0.25, 2.0)),
    "carbs_g": ((0.55, 1.5), (0.3, 2.0)),
}


def tolerance(target: Macros, nutrient: Nutrient) -> int:
    amount: int = getattr(target, nutrient)
    if nutrient == "energy_kcal":
        return amount * ENERGY_TOLERANCE_PCT // 100
    return max(MACRO_TOLERANCE_G, amount * MACRO_TOLERANCE_PCT // 100)


def total(portions: Iterable[Macros]) -> Macros:
    listed = list(portions)
    return Macros(**{each: sum(getattr(one, each) for one in listed) for each in NUTRIENTS})


def is_within_tolerance(day: Macros, target: Macros) -> bool:
    return all(
        abs(getattr(day, each) - getattr(target, each)) <= tolerance(target, each)
        for each in NUTRIENTS
    )


def no_amounts() -> Amounts:
    return {(load, nutrient): [] for load in LOADS for nutrient in NUTRIENTS}


def require_balance(
    program: Program,
    meals: Mapping[Seat, Amounts],
    targets: Mapping[Load, Macros],
    *,
    leeway: float = 1,
) -> None:
    """`leeway` is the part of each tolerance that may be used."""
    for load, target in targets.items():
        for nutrient in NUTRIENTS:
            day = [term for amounts in meals.values() for term in amounts[load, nutrient]]
            aim, give = getattr(target, nutrient), leeway * tolerance(target, nutrient)
            program.require(day, least=aim - give, most=aim + give)
    for seat, amounts in meals.items():
        _size(program, seat, amounts, targets["medium"])
        if seat.is_fuelling:
            _lean_carbs(program, amounts, list(meals.values()))


def _size(program: Program, seat: Seat, amounts: Amounts, target: Macros) -> None:
    program.require(amounts["high", "energy_kcal"], most=MEAL_MOST_KCAL)
    for nutrient, (full_meal, snack) in _SPREAD.items():
        least, most = snack if seat.is_snack else full_meal
        daily, terms = getattr(target, nutrient), amounts["medium", nutrient]
        share = seat.share * daily
        program.require(terms, least=least * share, most=most * share)
        program.prefer(terms, near=share, cost=costs.UNEVENNESS / daily)


def _lean_carbs(program: Program, fuelling: Amounts, meals: Sequence[Amounts]) -> None:
    for load in ("high", "medium"):
        for other in meals:
            if other is not fuelling:
                lead = [*fuelling[load, "carbs_g"], *times(-1, other[load, "carbs_g"])]
                program.require(lead, least=0)
