"""FatSecret's report lists days, and indented under each its meals, foods and servings."""

import re
from typing import Final

from pipelines.importers.grids import Grid, delimited
from pipelines.importers.sources import Source

# A line with a year before its numbers is a day's, even if it has gained a space.
_INDENTED: Final = re.compile(r'(?<![^\r\n])"? (?![^\r\n]*(?<![\d,;\t])20\d\d\b)[^\r\n]*')


def day_rows(source: Source) -> Grid:
    """The other lines are emptied as text, since a serving may hold a quote that is no CSV."""
    return delimited(_INDENTED.sub("", source.text()), source.report)
