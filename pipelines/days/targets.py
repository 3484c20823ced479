"""The target that applied on each day, for a whole batch."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Final

import polars as pl

from pipelines.contracts import checked, contract_of
from pipelines.days.fold import KEYS
from pipelines.days.loads import with_loads
from pipelines.frames import frame_of
from pipelines.history.customer import Customer
from pipelines.history.timeline import Span
from pipelines.records.event import Value
from pipelines.records.units import LOADS, Load


class DayTargets(Value):
    """Null outside a programme."""

    target_kcal: int | None
    target_protein_g: int | None


class _Standing(Value):
    customer: int
    day: date
    last_day: date
    average_kcal: int
    high_kcal: int | None  # these three only under an overlay
    medium_kcal: int | None
    low_kcal: int | None
    target_protein_g: int


class _Planned(Value):
    customer: int
    day: date
    load: Load
    planned_kcal: int


_TARGETS: Final = contract_of(DayTargets, rules={"positive": pl.col("target_kcal") > 0})


def with_targets(days: pl.DataFrame, customers: Sequence[Customer]) -> pl.DataFrame:
    spans = [(place, span) for place, each in enumerate(customers) for span in each.timeline.spans]
    standing = frame_of(_Standing, (_standing(place, span) for place, span in spans))
    spanned = days.select(*KEYS, "session").join_asof(
        standing, on="day", by="customer", check_sortedness=False
    )
    kcal = spanned["average_kcal"]
    if any(span.overlay for _, span in spans):
        planned = frame_of(_Planned, (day for each in spans for day in _planned(*each)))
        cycled = _cycled(spanned, planned, customers)
        kcal = kcal.scatter(cycled["row"], cycled["kcal"])
    in_span = pl.col("day") <= pl.col("last_day")
    targets = spanned.select(
        target_kcal=pl.when(in_span).then(kcal),
        target_protein_g=pl.when(in_span).then("target_protein_g"),
    )
    return days.hstack(checked(_TARGETS, targets))


def without_targets(days: pl.DataFrame) -> pl.DataFrame:
    """For a log that belongs to no programme."""
    return days.with_columns(
        pl.lit(None, pl.Int64).alias(name) for name in DayTargets.__struct_fields__
    )


def _cycled(
    spanned: pl.DataFrame, planned: pl.DataFrame, customers: Sequence[Customer]
) -> pl.DataFrame:
    """The `row` and `kcal` of each day under an overlay, which alone depends on the load."""
    overlaid = spanned.with_row_index("row").filter(pl.col("medium_kcal").is_not_null())
    standing_kcal = pl.coalesce(pl.when(load=load).then(f"{load}_kcal") for load in LOADS)
    return (
        with_loads(overlaid, customers)
        .join(planned, on=[*KEYS, "load"], how="left", maintain_order="left")
        .select("row", kcal=pl.coalesce("planned_kcal", standing_kcal))
    )


def _standing(place: int, span: Span) -> _Standing:
    standing = span.overlay.targets.standing if span.overlay else ()
    kcal = {each.load: each.energy_kcal for each in standing}
    return _Standing(
        customer=place,
        day=span.first_day,
        last_day=span.last_day,
        average_kcal=span.average.energy_kcal,
        high_kcal=kcal.get("high"),
        medium_kcal=kcal.get("medium"),
        low_kcal=kcal.get("low"),
        target_protein_g=span.average.protein_g,
    )


def _planned(place: int, span: Span) -> Iterator[_Planned]:
    for each in span.overlay.targets.days if span.overlay else ():
        if span.first_day <= each.day <= span.last_day:
            yield _Planned(
                customer=place, day=each.day, load=each.load, planned_kcal=each.energy_kcal
            )
