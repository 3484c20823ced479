"""How an app's export is recognised, and how it differs from a table that a person made."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from pipelines.importers.columns import Table
from pipelines.importers.grids import Grid
from pipelines.importers.options import DateOrder, WeightUnit
from pipelines.importers.sources import Source


@dataclass(frozen=True)
class App:
    """Its patterns are for keys: cells in lower case, without spaces and punctuation."""

    name: str  # its words are the phrase `format.<name>`

    # It is recognised by one of these.
    signs: str = ""  # patterns, apart by spaces, each of which matches a cell near the top
    sheets: tuple[str, ...] = ()  # the only sheets of its workbook that hold observations
    opening: bytes = b""  # a pattern in the first bytes of a file, which `to_grid` then reads
    never: str = ""  # a pattern for a header that it does not write, and a person's own sheet may

    to_grid: Callable[[Source], Grid] | None = None
    renames: Mapping[str, str] = field(default_factory=dict)  # to a plain header, or to "" for none
    reshape: Callable[[Table], Table] = lambda table: table
    rows_are_meals: bool = False
    weight_unit: WeightUnit | None = None  # that it always writes, without saying so
    date_order: DateOrder | None = None
    is_typed: bool = False  # its cells are people's answers
