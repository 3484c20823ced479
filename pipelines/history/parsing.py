"""A batch's records as one frame, from the diaries' lines and from what the cache has parsed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Final

import numpy as np
import polars as pl

from pipelines.frames import schema_of
from pipelines.history.diary import Diary, Parsed
from pipelines.records.observations import Measures
from pipelines.shards import shards_of

RECORD_SCHEMA: Final = pl.Schema(
    {name: dtype for name, dtype in schema_of(Measures).items() if name != "flags"}
    | {"day": pl.Date(), "looks_back": pl.Boolean()}
    | dict.fromkeys(("seq", "weight_seq", "intake_seq"), pl.Int64())
)
# Polars reads text and then parses it several times faster than it reads dates.
_AS_TEXT: Final = pl.Schema(RECORD_SCHEMA | {"day": pl.String(), "weighed_at": pl.String()})
_LINES_AT_ONCE: Final = 5_000  # a few megabytes, which the next piece can use again


def parsed_records(diaries: Sequence[Diary]) -> pl.DataFrame:
    """The columns of `RECORD_SCHEMA`, and the diary's place as `customer`. Rows are in no order."""
    by_frame: defaultdict[int, dict[int, Parsed]] = defaultdict(dict)
    for place, diary in enumerate(diaries):
        if diary.parsed:
            by_frame[id(diary.parsed.frame)][place] = diary.parsed
    parts = map(_gathered, by_frame.values())
    return pl.concat([*parts, _from_lines(diaries)], rechunk=True)


def _from_lines(diaries: Sequence[Diary]) -> pl.DataFrame:
    lines = [line for diary in diaries for line in diary.unparsed]
    pieces = (b"\n".join(piece) for piece in shards_of(lines, _LINES_AT_ONCE))
    parts = [pl.read_ndjson(piece, schema=_AS_TEXT) for piece in pieces]
    records = pl.concat([_AS_TEXT.to_frame(), *parts], rechunk=True)
    counts = np.array([len(diary.unparsed) for diary in diaries], np.int64)
    return records.with_columns(
        customer=np.repeat(np.arange(len(diaries)), counts),
        day=pl.col("day").str.to_date("%Y-%m-%d"),
        weighed_at=pl.col("weighed_at").str.to_time("%H:%M:%S%.f"),
    )


def _gathered(by_place: dict[int, Parsed]) -> pl.DataFrame:
    """The records of these customers, all of which lie in one frame of the cache."""
    frame = next(iter(by_place.values())).frame
    owners = np.full(len(frame), -1)
    for place, parsed in by_place.items():
        owners[parsed.rows] = place
    return frame.with_columns(customer=owners).filter(pl.col("customer") >= 0)
