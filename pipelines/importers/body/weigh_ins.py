"""Orders a day's weigh-ins where a word, such as 아침 or evening, stands for their time."""

from datetime import time
from typing import Final

import polars as pl

from pipelines.importers.layout.table import Table
from pipelines.importers.log import DAY
from pipelines.importers.quoting import rows_note
from pipelines.records.findings import Finding

# These only order the rows. No time that a file does not state is stored.
_PARTS_OF_THE_DAY: Final = {
    r"새벽|아침|오전|기상|공복|조식|morning|breakfast|fasted|^am$": time(7),
    r"점심|낮|중식|noon|lunch": time(13),
    r"오후|운동 ?후|^pm$": time(16),
    r"저녁|밤|취침|자기 ?전|석식|evening|night|dinner|bed": time(21),
}


def with_first_weigh_ins(table: Table, rows: pl.DataFrame) -> tuple[pl.DataFrame, list[Finding]]:
    """A day's weight is its earliest. Without a time to rank them by, later ones are left out."""
    if "weight_g" not in rows or table.columns.keys().isdisjoint(("time", "meal")):
        return rows, []
    label = pl.concat_str(table.text("time"), table.text("meal")).str.to_lowercase()
    part = pl.coalesce(
        pl.when(label.str.contains(words)).then(clock) for words, clock in _PARTS_OF_THE_DAY.items()
    )
    is_weighed = pl.col("weight_g").is_not_null()
    is_untimed = is_weighed & pl.col("time").is_null()
    ranked = rows.with_columns(
        about=pl.when(is_weighed).then(pl.coalesce("time", part)),
        is_worded=is_untimed & part.is_not_null(),
    )
    about, weight = pl.col("about"), pl.col("weight_g")
    is_needed = (pl.col("is_worded").any() & (weight.drop_nulls().n_unique() > 1)).over(DAY)
    is_later = (is_needed & (about > about.min().over(DAY))).fill_null(False)
    is_unread = is_untimed & about.is_null() & table.text("time").str.contains(r"[1-9\p{L}]")
    notes = [
        *rows_note("table_later_weigh_ins", ranked.filter(is_later)),
        *rows_note("table_times_unread", ranked.filter(is_unread)),
    ]
    return ranked.with_columns(weight_g=pl.when(~is_later).then(weight)), notes
