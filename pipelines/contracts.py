"""The one way in which a frame is checked against its pandera contract."""

from collections.abc import Mapping, Sequence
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


def checked(
    contract: type[pa.DataFrameModel] | pa.DataFrameSchema, frame: pl.DataFrame
) -> pl.DataFrame:
    """The collected frame, if it holds to the contract. Call it once a batch: each call is slow."""
    schema = contract if isinstance(contract, pa.DataFrameSchema) else contract.to_schema()
    # Stated here because an environment variable can switch pandera off.
    with config_context(validation_enabled=True, validation_depth=ValidationDepth.SCHEMA_AND_DATA):
        try:
            schema.validate(frame, lazy=True)
        except SchemaErrors as errors:
            failed = errors.failure_cases.select("column", "check").unique(maintain_order=True)
            raise ContractBroken(f"{schema.name}: {failed.rows()}") from None
    return frame


def contract_of(
    *records: type[Struct],
    unique: Sequence[str] = (),
    rules: Mapping[str, pl.Expr] = {},
) -> pa.DataFrameSchema:
    """A contract for exactly the records' fields, named after the last of them.

    A column may be null only if its field may be None, and a measure must be in its accepted
    range. Each rule must hold on every row where it is known.
    """
    types = {name: dtype for record in records for name, dtype in schema_of(record).items()}
    fields = [field for record in records for field in structs.fields(record)]
    required = [pl.col(each.name) for each in fields if NoneType not in get_args(each.type)]
    measures = {
        name: pa.Column(checks=pa.Check.in_range(*ACCEPTED[name]), nullable=True)
        for name in types
        if name in ACCEPTED
    }
    # Types and nulls are checked across the frame, since each `Column` costs a millisecond.
    checks = [
        pa.Check(lambda data: dict(data.lazyframe.collect_schema()) == types, name="column_types"),
        rule("not_nullable", pl.all_horizontal(True, *(each.is_not_null() for each in required))),
        *(rule(name, holds) for name, holds in rules.items()),
    ]
    name = records[-1].__name__
    return pa.DataFrameSchema(measures, checks, unique=list(unique) or None, name=name)


def rule(name: str, holds: pl.Expr) -> pa.Check:
    return pa.Check(lambda data: data.lazyframe.select(holds.fill_null(True)), name=name)
