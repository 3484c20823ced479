"""The constraints that both programs share: the day meets its targets, and no meal is lopsided."""

from collections.abc import Mapping, Sequence
from typing import Final

from pipelines.meals import costs
from pipelines.meals.nutrients import MEAL_MOST_KCAL, NUTRIENTS, Nutrient, tolerance
from pipelines.meals.sittings import Seat
from pipelines.meals.solver.integer_program import IntegerProgram, Sum, times
from pipelines.records.targets import Macros
from pipelines.records.units import LOADS, Load

Amounts = dict[tuple[Load, Nutrient], Sum]  # what one meal gives

# As multiples of a sitting's share of the day: for a full meal, and for a snack.
_SPREAD: Final[dict[Nutrient, tuple[tuple[float, float], tuple[float, float]]]] = {
    "energy_kcal": ((0.7, 1.35), (0.5, 1.6)),
    "protein_g": ((0.55, 1.5), (0.25, 2.0)),
    "carbs_g": ((0.55, 1.5), (0.3, 2.0)),
}


def no_amounts() -> Amounts:
    return {(load, nutrient): [] for load in LOADS for nutrient in NUTRIENTS}


def require_balance(
    program: IntegerProgram,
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
        _require_its_share(program, seat, amounts, targets["medium"])
        if seat.is_fuelling:
            _require_most_carbs(program, amounts, list(meals.values()))


def _require_its_share(
    program: IntegerProgram, seat: Seat, amounts: Amounts, target: Macros
) -> None:
    program.require(amounts["high", "energy_kcal"], most=MEAL_MOST_KCAL)
    for nutrient, (full_meal, snack) in _SPREAD.items():
        least, most = snack if seat.is_snack else full_meal
        daily, terms = getattr(target, nutrient), amounts["medium", nutrient]
        share = seat.share * daily
        program.require(terms, least=least * share, most=most * share)
        program.prefer(terms, near=share, cost=costs.UNEVENNESS / daily)


def _require_most_carbs(
    program: IntegerProgram, fuelling: Amounts, meals: Sequence[Amounts]
) -> None:
    """On training days, no meal has more carbs than the one that fuels the training."""
    for load in ("high", "medium"):
        for other in meals:
            if other is not fuelling:
                lead = [*fuelling[load, "carbs_g"], *times(-1, other[load, "carbs_g"])]
                program.require(lead, least=0)
