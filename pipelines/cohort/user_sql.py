"""Runs a coach's own query: one SELECT, over the views that it is given, within limits."""

from collections.abc import Mapping
from typing import Final

import duckdb
import polars as pl
import pyarrow

from pipelines.cohort.database import database
from pipelines.records.findings import Refusal

MAX_QUERY_CHARACTERS: Final = 20_000
MAX_SECONDS: Final = 10
MAX_MEMORY_MB: Final = 512
MAX_RESULT_ROWS: Final = 2_000_000

_BATCH_ROWS: Final = 2_048
_MOST_ERROR_CHARACTERS: Final = 1_500
_WHOLE: Final = {"tinyint", "smallint", "integer", "bigint", "hugeint"}
_FRACTIONAL: Final = {"float", "double", "decimal"}
_DATED: Final = {"date", "timestamp", "timestamp with time zone"}


def run_query(query: str, views: Mapping[str, pl.DataFrame]) -> pl.DataFrame:
    if len(query) > MAX_QUERY_CHARACTERS:
        raise Refusal("query_too_long", limit=MAX_QUERY_CHARACTERS)
    limits = {"max_execution_time": f"{round(1_000 * MAX_SECONDS)}"}
    try:
        with database(views, **limits, memory_limit=f"{MAX_MEMORY_MB}MB") as connection:
            _require_one_select(connection, query)
            return _fetched(_with_plain_types(connection.sql(query)))
    except (duckdb.Error, OSError) as error:  # Arrow passes on a failure in mid-result as OSError
        raise _refusal(str(error), views) from None


def _require_one_select(connection: duckdb.DuckDBPyConnection, query: str) -> None:
    statements = connection.extract_statements(query)
    if not statements:
        raise Refusal("query_missing")
    if [each.type for each in statements] != [duckdb.StatementType.SELECT]:
        raise Refusal("query_not_a_select")


def _with_plain_types(result: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    """So that any result fits JSON and a spreadsheet, and a sum of integers is an integer."""
    columns: dict[str, duckdb.Expression] = {}
    for place, (name, kind) in enumerate(zip(result.columns, result.types, strict=True), 1):
        while name in columns:  # as after `SELECT *` over a join
            name += "_"
        column = f"#{place}"
        if kind.id in _DATED:  # DuckDB has dates, such as 'infinity', that nothing else has
            column = f"CASE WHEN year({column}) BETWEEN 1 AND 9999 THEN {column} END"
        columns[name] = duckdb.SQLExpression(column).cast(_plain_type(kind)).alias(name)
    return result.select(*columns.values())


def _plain_type(kind: duckdb.sqltypes.DuckDBPyType) -> duckdb.sqltypes.DuckDBPyType:
    if kind.id.removeprefix("u") in _WHOLE:
        return duckdb.sqltypes.BIGINT
    if kind.id in _FRACTIONAL:
        return duckdb.sqltypes.DOUBLE
    is_plain = kind.id in {"boolean", *_DATED} or str(kind) in (
        "VARCHAR[]",
        "BIGINT[]",
        "INTEGER[]",
    )
    return kind if is_plain else duckdb.sqltypes.VARCHAR


def _fetched(result: duckdb.DuckDBPyRelation) -> pl.DataFrame:
    """Piece by piece, since DuckDB's limit on memory does not cover what it hands over."""
    reader = result.to_arrow_reader(_BATCH_ROWS)
    batches, rows, size = [], 0, 0
    for batch in reader:
        batches.append(batch)
        rows, size = rows + batch.num_rows, size + batch.nbytes
        if rows > MAX_RESULT_ROWS or size > MAX_MEMORY_MB * 1_000_000:
            raise Refusal("query_too_large", rows=MAX_RESULT_ROWS, megabytes=MAX_MEMORY_MB)
    return pl.DataFrame(pyarrow.Table.from_batches(batches, reader.schema))


def _refusal(message: str, views: Mapping[str, pl.DataFrame]) -> Refusal:
    kind = message.partition(" Error")[0].casefold()
    if kind.startswith(("interrupt", "timeout")):
        return Refusal("query_too_slow", seconds=MAX_SECONDS)
    if kind == "out of memory":
        return Refusal("query_too_large", rows=MAX_RESULT_ROWS, megabytes=MAX_MEMORY_MB)
    if kind == "permission":
        return Refusal("query_reads_a_file", views=tuple(views))
    return Refusal("query_failed", message=message[:_MOST_ERROR_CHARACTERS], views=tuple(views))
