"""What an operator should know about a candidate. A warning never blocks."""

from typing import Final

from polars import col

from pipelines.candidates.gates import FEWER_WEIGH_INS, RAPID_BP, WEIGH_INS_FOR_A_RATE

_RATE, _MEANS = col("rate_bp"), col("weekly_change_bp")
_LOOKS_RAPID: Final = (_RATE.abs() > RAPID_BP) | (_MEANS.abs() > RAPID_BP)
_NOTICEABLE_BP: Final = 25  # smaller changes have no direction worth comparing
_REPEATED_DAYS: Final = 3

WARNINGS: Final = {
    "low_confidence": col("confidence") == "low",
    "weight_outlier": col("weight_outliers") > 0,
    "intake_outlier": col("intake_outliers") > 0,
    "partial_days": col("partial_days") > 0,
    "macros_mismatch": col("mismatched_days") > 0,
    "fast_change_few_weigh_ins": _LOOKS_RAPID & (FEWER_WEIGH_INS < WEIGH_INS_FOR_A_RATE),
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
