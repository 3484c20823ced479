"""The one way in which a frame is checked against its pandera contract."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import NoneType
from typing import get_args

import pandera.polars as pa
import polars as pl
from msgspec import Struct, structs
from pandera.config import ValidationDepth, config_context
from pandera.errors import SchemaErrors

from pipelines.frames import schema_of
from pipelines.records.units import ACCEPTED


class ContractBroken(Exception):
    """A stage made a frame that it promised not to. This is a bug, and names no health value."""


@dataclass(frozen=True)
class Contract:
    """Each rule must hold on every row where it is known."""

    name: str
    rules: Mapping[str, pl.Expr]
    types: Mapping[str, pl.DataType]
    unique: Sequence[str] = ()
    is_strict: bool = False  # no column but those of `types`

    @cached_property
    def as_a_whole(self) -> pa.DataFrameSchema:
        """pandera spends milliseconds on each check, so a frame first meets them all in one."""
        return self._schema({"rules": list(self.rules.values())})

    @cached_property
    def rule_by_rule(self) -> pa.DataFrameSchema:
        return self._schema({name: [holds] for name, holds in self.rules.items()})

    def _schema(self, groups: Mapping[str, list[pl.Expr]]) -> pa.DataFrameSchema:
        checks = [pa.Check(self._has_its_types, name="column_types")]
        checks += [_check(name, rules) for name, rules in groups.items()]
        return pa.DataFrameSchema(checks=checks, unique=list(self.unique) or None, name=self.name)

    def _has_its_types(self, data: pa.PolarsData) -> bool:
        found = data.lazyframe.collect_schema()
        has_no_other = len(found) == len(self.types) or not self.is_strict
        return has_no_other and self.types.items() <= found.items()


def checked(contract: Contract | type[pa.DataFrameModel], frame: pl.DataFrame) -> pl.DataFrame:
    """The collected frame, if it holds to the contract. Call it once a batch: each call is slow."""
    if isinstance(contract, Contract):
        if failed := _failures(contract.as_a_whole, frame):
            by_name = _failures(contract.rule_by_rule, frame)
            raise ContractBroken(f"{contract.name}: {by_name or failed}")
    elif failed := _failures(contract.to_schema(), frame):
        raise ContractBroken(f"{contract.__name__}: {failed}")
    return frame


def contract_of(
    *records: type[Struct],
    unique: Sequence[str] = (),
    rules: Mapping[str, pl.Expr] = {},
) -> Contract:
    """A contract for exactly the records' fields, named after the last of them.

    A column may be null only if its field may be None, and a measure must be in its accepted range.
    """
    types = {name: dtype for record in records for name, dtype in schema_of(record).items()}
    fields = [field for record in records for field in structs.fields(record)]
    required = [pl.col(each.name) for each in fields if NoneType not in get_args(each.type)]
    known = {"not_nullable": pl.all_horizontal(True, *(each.is_not_null() for each in required))}
    in_range = {
        f"{name}_in_range": pl.col(name).is_between(*ACCEPTED[name])
        for name in types
        if name in ACCEPTED
    }
    return Contract(
        records[-1].__name__, {**known, **in_range, **rules}, types, unique, is_strict=True
    )


def _check(name: str, rules: list[pl.Expr]) -> pa.Check:
    verdict = pl.all_horizontal(holds.all(ignore_nulls=True) for holds in rules)

    def holds(data: pa.PolarsData) -> bool:
        return bool(data.lazyframe.select(verdict).collect(engine="in-memory").item())

    return pa.Check(holds, name=name)


def _failures(schema: pa.DataFrameSchema, frame: pl.DataFrame) -> list[tuple[str | None, str]]:
    """The column and check of each failure, without the values that failed."""
    # Stated here because an environment variable can switch pandera off.
    with config_context(validation_enabled=True, validation_depth=ValidationDepth.SCHEMA_AND_DATA):
        try:
            schema.validate(frame, lazy=True)
        except SchemaErrors as errors:
            cases: pl.DataFrame = errors.failure_cases
            return cases.select("column", "check").unique(maintain_order=True).rows()
    return []
