"""Charts as PNG images, which look the same on any machine."""

from datetime import timedelta
from functools import lru_cache
from typing import Final

import polars as pl
import vl_convert

from pipelines.records.adaptive import WeekChart
from workbench.charts import font
from workbench.charts.daily import plain_weight_chart
from workbench.wording.phrases import Phrases

# Small and drawn at three times the size, so that its labels can be read on a phone.
_SIZE: Final = {"width": 380, "height": 190}
_SCALE: Final = 3


@lru_cache(maxsize=64)
def week_chart_png(chart: WeekChart) -> bytes:
    """From the revision alone, so that the customer gets the picture that was approved."""
    days = pl.DataFrame(
        {"sample_g": chart.weights_g, "trend_weight_g": chart.trend_g},
        schema={"sample_g": pl.Int64, "trend_weight_g": pl.Int64},
    )
    last_day = chart.first_day + timedelta(days=len(days) - 1)
    days = days.with_columns(day=pl.date_range(chart.first_day, last_day))
    spec = plain_weight_chart(days, Phrases(chart.language)).to_dict()
    spec.update(
        _SIZE, background="white", padding=14, config=spec["config"] | {"font": font.FAMILY}
    )
    font.load_font()
    return vl_convert.vegalite_to_png(spec, scale=_SCALE, allowed_base_urls=[])
