"""The SQL box: its examples, and a result as text to show."""

from dataclasses import dataclass
from typing import Final, Self

import polars as pl

from workbench.table_files import text_rows

SHOWN_ROWS: Final = 200

# Each is named for its phrase in `[example]`.
EXAMPLES: Final = {
    "slow": """\
SELECT name, rate_bp / 100 AS pct_a_week, intake_ratio_bp / 100 AS pct_of_target, reason
FROM cohort
WHERE standing = 'drifting'
ORDER BY abs(off_goal_bp) DESC""",
    "weekends": """\
SELECT name,
       avg(energy_kcal - days.target_kcal) FILTER (isodow(day) <= 5)::INT AS weekday_kcal_over,
       avg(energy_kcal - days.target_kcal) FILTER (isodow(day) >= 6)::INT AS weekend_kcal_over
FROM days JOIN customers USING (customer)
WHERE NOT partial AND NOT intake_outlier
GROUP BY customer, name
ORDER BY weekend_kcal_over - weekday_kcal_over DESC""",
    "sleep": """\
SELECT sleep_min < 360 AS under_six_hours, count(*) AS days,
       avg(100 * energy_kcal / target_kcal)::INT AS pct_of_target
FROM days JOIN wellbeing USING (customer, day)
WHERE sleep_min IS NOT NULL AND NOT partial AND NOT intake_outlier
GROUP BY ALL""",
    "changes": """\
SELECT outcome, count(*) AS changes, avg(after_kcal - before_kcal)::INT AS mean_step_kcal
FROM changes
GROUP BY outcome
ORDER BY changes DESC""",
}


@dataclass(frozen=True)
class Answer:
    query: str
    row_count: int
    headers: list[str]
    is_number: list[bool]
    rows: list[tuple[str, ...]]

    @classmethod
    def of(cls, query: str, result: pl.DataFrame) -> Self:
        is_number = [dtype.is_numeric() for dtype in result.dtypes]
        return cls(
            query, len(result), result.columns, is_number, text_rows(result.head(SHOWN_ROWS))
        )
