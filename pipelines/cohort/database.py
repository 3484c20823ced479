"""A private DuckDB in memory, which sees the frames that it is given and nothing else."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.resources import files
from typing import Final

import duckdb
import polars as pl

from pipelines.records.units import KST

_CONFIG: Final = {
    "autoinstall_known_extensions": "false",
    "autoload_known_extensions": "false",
    "python_enable_replacements": "false",  # or a query could name any variable of ours
    "temp_directory": "",
    "threads": "1",
}


@contextmanager
def database(
    tables: Mapping[str, pl.DataFrame], **limits: str
) -> Iterator[duckdb.DuckDBPyConnection]:
    """It can read no file and change no setting, and its one transaction is read-only."""
    with duckdb.connect(":memory:", config={**_CONFIG}) as connection:
        for name, frame in tables.items():
            connection.register(name, frame.to_arrow())
        settings = {"TimeZone": KST.key, **limits, "enable_external_access": "false"}
        for name, value in (settings | {"lock_configuration": "true"}).items():
            connection.execute(f"SET {name} = '{value}'")
        connection.execute("BEGIN TRANSACTION READ ONLY")
        yield connection


def run_stage(name: str, tables: Mapping[str, pl.DataFrame], **params: object) -> pl.DataFrame:
    """The result of one of our own queries, `<name>.sql`."""
    query = (files(__package__) / f"{name}.sql").read_text(encoding="utf-8")
    with database(tables) as connection:
        result: pl.DataFrame = connection.sql(query, params=params).pl()
    return result
