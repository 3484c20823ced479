"""What an operator should know about a candidate. A warning never blocks."""

from typing import Final

import polars as pl
from polars import col

from pipelines.candidates.gates import RAPID_BP

_RATE, _MEANS = col("rate_bp"), col("weekly_change_bp")
_FEW_WEIGH_INS: Final = pl.min_horizontal("current_weigh_ins", "prior_weigh_ins") < 3
_NOTICEABLE_BP: Final = 25  # smaller changes have no direction worth comparing
_REPEATED_DAYS: Final = 3

WARNINGS: Final = {
    "low_confidence": col("confidence") == "low",
    "weight_outlier": col("weight_outliers") > 0,
    "intake_outlier": col("intake_outliers") > 0,
    "partial_days": col("partial_days") > 0,
    "macros_mismatch": col("mismatched_days") > 0,
    "fast_change_few_weigh_ins": _FEW_WEIGH_INS
    & ((_RATE.abs() > RAPID_BP) | (_MEANS.abs() > RAPID_BP)),
    "means_disagree": (_RATE * _MEANS < 0) & ((_RATE - _MEANS).abs() >= 2 * _NOTICEABLE_BP),
    "low_protein": col("protein_ratio_bp") < 8_500,
    "steady_offset": (col("long_nutrition_days") >= 14)
    & ~col("long_intake_ratio_bp").is_between(9_200, 10_800),
    "allows_for_offset": col("may_change") & (col("offset_bp") != 0),
    "poor_sleep": col("poor_sleep_days") >= _REPEATED_DAYS,
    "poor_condition": col("poor_condition_days") >= _REPEATED_DAYS,
    "digestive_trouble": col("digestive_trouble_days") >= _REPEATED_DAYS,
    "fast_loss": _RATE < -100,
}
