"""The whole pipeline for a batch: days, snapshot, gates, energy, macros and the carb cycle.

A candidate is a pure function of a customer's days, authority and policy. One customer is a batch
of one.
"""

from collections.abc import Sequence
from datetime import date
from typing import Final

import msgspec
import polars as pl
from polars import col

from pipelines.candidates import gates
from pipelines.candidates.carb_cycle import cycled
from pipelines.candidates.energy import with_energy
from pipelines.candidates.gates import LEDGER_DAMAGED, Gate
from pipelines.candidates.limits import (
    CHANGE_KCAL,
    HIDES_BASELINE_STEP,
    PLAN_BOUNDS,
    fat_floor_g,
    with_limits,
)
from pipelines.candidates.macros import ENERGY_OF_MACROS, with_macros
from pipelines.candidates.situations import situations
from pipelines.candidates.warnings import WARNINGS
from pipelines.contracts import Contract, checked
from pipelines.frames import codes_where, struct_of
from pipelines.history.customer import Customer, Damaged
from pipelines.history.practice import Practice
from pipelines.records.candidate import DECISIONS, Candidate, EnergySum, Limits, Situation, Snapshot
from pipelines.records.targets import Macros
from pipelines.trends.daily import trend_days
from pipelines.trends.snapshot import snapshots

_HAS_TARGETS: Final = ~col("decision").is_in(["observe", "human_review"])
_BREAKS_A_BOUND: Final = pl.any_horizontal(PLAN_BOUNDS.values()).fill_null(False)
# The reasons for moving protein or fat while energy stays, each with the sign that it has.
_MACROS_MOVE: Final = {
    "protein_out_of_range": col("protein_g") != col("active_protein_g"),
    "fat_too_low": col("present_fat_g") != col("active_fat_g"),
}

_CANDIDATES: Final = Contract(
    name="Candidate",
    types={"customer": pl.Int64(), "decision": pl.String()},
    unique=["customer"],
    rules={
        "not_nullable": col("customer").is_not_null() & col("decision").is_not_null(),
        "a_known_decision": col("decision").is_in(DECISIONS),
        "a_decision_has_a_reason": col("reasons").list.len() > 0,
        "only_plans_have_targets": col("targets").is_not_null() == _HAS_TARGETS,
        "targets_are_within_bounds": ~_HAS_TARGETS | ~_BREAKS_A_BOUND,
        "a_change_is_within_the_step": ~_HAS_TARGETS | (CHANGE_KCAL.abs() <= col("step_kcal")),
        "energy_is_exact": col("energy_kcal") == ENERGY_OF_MACROS,
        "to_maintain_changes_nothing": (col("decision") != "maintain")
        | (struct_of(Macros) == struct_of(Macros, "active_")),
    },
)


def decide(
    customers: Sequence[Customer | Damaged], practice: Practice, as_of: date
) -> list[Candidate]:
    """A candidate for each customer, in order."""
    sound = [customer for customer in customers if isinstance(customer, Customer)]
    computed = iter(decide_from(trend_days(sound, as_of), sound, practice, as_of) if sound else ())
    return [
        next(computed) if isinstance(customer, Customer) else _for_damaged(customer, as_of)
        for customer in customers
    ]


def decide_from(
    days: pl.DataFrame, customers: Sequence[Customer], practice: Practice, as_of: date
) -> list[Candidate]:
    """The same, for a caller who already has the customers' trend days through `as_of`."""
    frame = (
        situations(customers, practice, days, as_of)
        .hstack(snapshots(days, as_of))
        .pipe(_hide_blocked_snapshots)
        .pipe(with_limits)
        .with_columns(may_change=gates.passes(through=Gate.TIMING))
        .pipe(with_energy)
        .pipe(_with_protein_and_fat)
        .pipe(with_macros)
        .pipe(_with_decision)
        .pipe(_with_targets)
    )
    nested = _nested(checked(_CANDIDATES, frame))
    return msgspec.json.decode(nested.write_json(), type=list[Candidate])


def _hide_blocked_snapshots(frame: pl.DataFrame) -> pl.DataFrame:
    """Days that are in doubt, or that we may not use, give no figure and no further reason."""
    frame = frame.with_columns(shows_snapshot=gates.passes(through=Gate.CONSENT))
    return frame.with_columns(pl.when("shows_snapshot").then(col(Snapshot.__struct_fields__)))


def _with_protein_and_fat(frame: pl.DataFrame) -> pl.DataFrame:
    """One change at a time: macros come to the policy's edge only when energy is kept."""
    keeps_energy = col("verdict").is_in(["on_track", "trend_unconfirmed"])
    protein, fat = col("active_protein_g"), col("active_fat_g")
    usual_protein = protein.clip("usual_protein_min_g", "usual_protein_max_g")
    usual_fat = pl.max_horizontal(fat, "usual_fat_min_g", fat_floor_g())
    return frame.with_columns(
        protein_g=pl.when(keeps_energy).then(usual_protein).otherwise(protein),
        present_fat_g=pl.when(keeps_energy).then(usual_fat).otherwise(fat),
        fat_is_stated=False,
    )


def _is_infeasible() -> pl.Expr:
    """No exact macros do what the rule asked for within the bounds."""
    fat = col("fat_g")
    fell_short = _MACROS_MOVE["fat_too_low"] & (fat < col("present_fat_g"))
    asks_for_nothing = (CHANGE_KCAL == 0) & ~pl.any_horizontal(_MACROS_MOVE.values())
    moved_unasked = asks_for_nothing & (fat != col("active_fat_g"))
    # Energy that is already outside its bounds can need more than one step to get back in.
    oversteps = CHANGE_KCAL.abs() > col("step_kcal")
    fails = _BREAKS_A_BOUND | fell_short | moved_unasked | oversteps
    return (gates.passes(through=Gate.DATA) & fails).fill_null(False)


def _with_decision(frame: pl.DataFrame) -> pl.DataFrame:
    """Adds `decision`, `reasons` and `warnings`. A gate that fails overrules the arithmetic."""
    proposed = (
        pl.when(CHANGE_KCAL != 0)
        .then(pl.lit("adjust_energy"))
        .when(pl.any_horizontal(_MACROS_MOVE.values()))
        .then(pl.lit("adjust_macros"))
        .otherwise(pl.lit("maintain"))
    )
    # `Gate.TIMING` fails first, but may not keep a plan that is outside the absolute bounds.
    unsafe_to_keep = pl.when("is_infeasible").then(pl.lit("human_review"))
    passes_all = gates.passes(through=Gate.RESULT)
    rule_reasons = pl.concat_list("verdict", codes_where(_MACROS_MOVE))
    hides_step = _HAS_TARGETS & HIDES_BASELINE_STEP
    return (
        frame.with_columns(is_infeasible=_is_infeasible())
        .with_columns(
            decision=pl.coalesce(unsafe_to_keep, gates.gated_decision(), proposed),
            reasons=pl.when(passes_all).then(rule_reasons).otherwise(gates.failing_reasons()),
        )
        .with_columns(warnings=codes_where(WARNINGS | {"hides_baseline_step": hides_step}))
    )


def _with_targets(frame: pl.DataFrame) -> pl.DataFrame:
    weeks = cycled(frame.filter(_HAS_TARGETS))
    return frame.join(weeks, on="customer", how="left", maintain_order="left")


def _nested(frame: pl.DataFrame) -> pl.DataFrame:
    """The flat columns, gathered into the shape of `Candidate`."""
    active = pl.when(col("active_energy_kcal").is_not_null()).then(struct_of(Macros, "active_"))
    reached_energy_rule = col("may_change") & col("need_kcal").is_not_null()
    return frame.with_columns(active=active).select(
        "as_of",
        "program_day",
        "decision",
        "reasons",
        "warnings",
        "targets",
        customer="key",
        snapshot=pl.when("shows_snapshot").then(struct_of(Snapshot)),
        situation=struct_of(Situation),
        limits=pl.when("shows_snapshot", "has_policy").then(struct_of(Limits)),
        energy_sum=pl.when(reached_energy_rule).then(struct_of(EnergySum)),
    )


def _for_damaged(customer: Damaged, as_of: date) -> Candidate:
    return Candidate(
        customer=customer.key,
        as_of=as_of,
        program_day=None,
        decision=LEDGER_DAMAGED.decision,
        reasons=(LEDGER_DAMAGED.reason,),
        warnings=(),
        snapshot=None,
        targets=None,
        situation=None,
        limits=None,
        energy_sum=None,
    )
