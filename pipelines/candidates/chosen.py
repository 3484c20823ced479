"""Numbers that a person chose, put through the same arithmetic and bounds as computed ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import msgspec
import polars as pl
from msgspec import structs

from pipelines.candidates import policy
from pipelines.candidates.carb_cycle import cycled
from pipelines.candidates.limits import (
    HIDES_BASELINE_STEP,
    PAST_POLICY,
    PLAN_BOUNDS,
    TARGET_BOUNDS,
    fat_ceiling_g,
    fat_floor_g,
    with_limits,
)
from pipelines.candidates.macros import with_macros
from pipelines.frames import codes_where, frame_of
from pipelines.records.adaptive import Choices
from pipelines.records.authority import Sex
from pipelines.records.candidate import Candidate, Limits
from pipelines.records.event import Value
from pipelines.records.findings import Finding, Refusal, finding
from pipelines.records.policy import Policy
from pipelines.records.targets import Macros, Targets
from pipelines.records.units import Load


class StatedWeek(Value):
    """A week of a baseline as it was entered, with the body that it is for."""

    sex: Sex
    height_mm: int
    registered_weight_g: int
    energy_kcal: int
    protein_g: int
    present_fat_g: int


class _ChosenPlan(Value):
    """The columns that the bounds and the carb cycle read, apart from the `Limits`."""

    customer: int
    plan_day: date
    loads: tuple[Load, ...]
    energy_kcal: int
    protein_g: int
    present_fat_g: int
    fat_is_stated: bool
    active_energy_kcal: int
    active_protein_g: int
    active_fat_g: int
    expenditure_kcal: int | None
    last_cut_on: date | None
    next_change_on: date | None
    next_step_on: date | None


@dataclass(frozen=True)
class Solved:
    """The nearest exact macros, and a finding for each bound that they break."""

    macros: Macros
    broken: list[Finding]


def solve_baselines(weeks: Sequence[StatedWeek]) -> list[Solved]:
    """Exact macros for each week, with the absolute bounds that it breaks."""
    # A baseline is held to the absolute bounds alone, which need none of these.
    unknown = [
        "trend_weight_g",
        "expenditure_kcal",
        "active_energy_kcal",
        *Policy.__struct_fields__,
    ]
    frame = frame_of(StatedWeek, weeks).with_columns(
        *(pl.lit(None, pl.Int64).alias(name) for name in unknown), fat_is_stated=True
    )
    return _solved(with_macros(with_limits(frame)), TARGET_BOUNDS)


def solve_plan(candidate: Candidate, choices: Choices) -> tuple[Targets, tuple[str, ...]]:
    """The targets, with a warning for each part of the policy that they pass.

    Whatever was not chosen is the active plan's. Numbers that break a bound are refused.
    """
    frame = frame_of(_ChosenPlan, [_chosen_plan(candidate, choices)])
    frame = with_macros(frame.hstack(frame_of(Limits, [candidate.limits])))
    next_cut_on = pl.col("last_cut_on") + timedelta(days=policy.DAYS_BETWEEN_CUTS)
    if broken := _solved(frame.with_columns(next_cut_on=next_cut_on), PLAN_BOUNDS)[0].broken:
        raise Refusal("plan_out_of_bounds").because(broken)
    ends_first = pl.lit(choices.until, pl.Date) < pl.col("next_step_on")
    hides_step = HIDES_BASELINE_STEP & ~ends_first.fill_null(False)
    warnings = frame.select(codes_where(PAST_POLICY | {"hides_baseline_step": hides_step}))
    return msgspec.convert(cycled(frame)["targets"][0], Targets), tuple(warnings.item())


def _chosen_plan(candidate: Candidate, choices: Choices) -> _ChosenPlan:
    situation, snapshot = candidate.situation, candidate.snapshot
    if not (situation and situation.active and snapshot and candidate.limits):
        raise ValueError("numbers can be chosen only for a customer who passes gates 1 to 5")
    plan_day = max(candidate.as_of, situation.starts_on)
    days = [plan_day + timedelta(days=offset) for offset in range(len(situation.loads))]
    chosen = {name: getattr(choices, name) for name in ("energy_kcal", "protein_g", "fat_g")}
    numbers = structs.replace(
        situation.active, **{name: value for name, value in chosen.items() if value is not None}
    )
    return _ChosenPlan(
        customer=0,
        plan_day=plan_day,
        loads=tuple(map(choices.loads.get, days, situation.loads)),
        energy_kcal=numbers.energy_kcal,
        protein_g=numbers.protein_g,
        present_fat_g=numbers.fat_g,
        fat_is_stated=choices.fat_g is not None,
        active_energy_kcal=situation.active.energy_kcal,
        active_protein_g=situation.active.protein_g,
        active_fat_g=situation.active.fat_g,
        expenditure_kcal=snapshot.expenditure_kcal,
        last_cut_on=situation.last_cut_on,
        next_change_on=situation.next_change_on,
        next_step_on=situation.next_step_on,
    )


def _solved(frame: pl.DataFrame, bounds: dict[str, pl.Expr]) -> list[Solved]:
    """Each finding carries every limit, so that its sentence can name the nearest allowed value."""
    limits = pl.struct(
        pl.col(Limits.__struct_fields__),
        pl.col("^next_cut_on$"),
        fat_floor_g=fat_floor_g(),
        fat_ceiling_g=fat_ceiling_g(),
        carbs_min_g=policy.CARBS_MIN_G,
        change_max_kcal=policy.CHANGE_MAX_KCAL,
    )
    rows = frame.select(
        macros=pl.struct(Macros.__struct_fields__), limits=limits, codes=codes_where(bounds)
    )
    return [
        Solved(Macros(**macros), [finding("bound", bound=code, **params) for code in codes])
        for macros, params, codes in rows.iter_rows()
    ]
