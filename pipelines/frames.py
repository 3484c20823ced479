"""Small tools that every stage shares: exact integer arithmetic, and frames of typed records."""

from collections.abc import Iterable
from functools import cache
from typing import TypeVar

import msgspec
import numpy as np
import polars as pl
from msgspec import Struct, inspect, structs
from numpy.typing import NDArray

S = TypeVar("S", bound=Struct)
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

_SCALARS: dict[type[inspect.Type], pl.DataType] = {
    inspect.IntType: pl.Int64(),
    inspect.BoolType: pl.Boolean(),
    inspect.StrType: pl.String(),
    inspect.LiteralType: pl.String(),
    inspect.DateType: pl.Date(),
    inspect.DateTimeType: pl.Datetime("us", "UTC"),
    inspect.TimeType: pl.Time(),
}


def divide(top: pl.Expr, bottom: pl.Expr | int) -> pl.Expr:
    """The quotient rounded half to even, or null if the positive `bottom` is zero instead.

    It stays in integers: Polars may divide floats by multiplying with a reciprocal, which would
    round a tie one way in a batch of one and the other way in a batch of many.
    """
    with_a_half = top * 2 + bottom  # over twice the bottom
    is_tie_to_odd = with_a_half % (4 * bottom) == 2 * bottom
    return with_a_half // (2 * bottom) - is_tie_to_odd.cast(pl.Int64)


def divide_up(top: pl.Expr, bottom: int) -> pl.Expr:
    return -(-top // bottom)


def codes_where(conditions: dict[str, pl.Expr]) -> pl.Expr:
    """The list of the codes whose condition is true, in order. An unknown one is not true."""
    codes = [pl.when(holds).then(pl.lit(code)) for code, holds in conditions.items()]
    return pl.concat_list(codes).list.drop_nulls()


@cache
def schema_of(record: type[Struct]) -> pl.Schema:
    return pl.Schema(
        {field.name: _dtype(inspect.type_info(field.type)) for field in structs.fields(record)}
    )


def frame_of(record: type[Struct], rows: Iterable[Struct | None]) -> pl.DataFrame:
    """A row for each flat record, and a row of nulls for None."""
    nulls = (None,) * len(record.__struct_fields__)
    values = [nulls if row is None else structs.astuple(row) for row in rows]
    return pl.DataFrame(values, schema=schema_of(record), orient="row")


def records_of(record: type[S], frame: pl.DataFrame) -> list[S]:
    """The other way: a record for each row, from the columns that are named like its fields."""
    return [
        msgspec.convert(row, record) for row in frame.select(record.__struct_fields__).to_dicts()
    ]


def struct_of(record: type[Struct], prefix: str = "") -> pl.Expr:
    """Gathers the columns that are named like the record's fields."""
    return pl.struct(pl.col(prefix + name).alias(name) for name in record.__struct_fields__)


def _dtype(kind: inspect.Type) -> pl.DataType:
    match kind:
        case inspect.UnionType(types=(known, _)):
            return _dtype(known)
        case inspect.VarTupleType(item_type=item):
            return pl.List(_dtype(item))
        case inspect.StructType(cls=record):
            return pl.Struct(schema_of(record))
        case _:
            return _SCALARS[type(kind)]
