"""What the days show. Start at `daily`, which adds the estimate to a batch's days.

From those trend days come the weekly `snapshot`, the `projection`, and what is `shown` in charts.
"""
