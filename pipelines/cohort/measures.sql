-- How each customer is doing. The week's figures are the snapshot's, so they match the review card.

WITH history AS (
    SELECT
        customer,
        max(day) FILTER (is_recorded) AS last_recorded_on,
        count(*) FILTER (is_recorded AND day BETWEEN $as_of - 14 AND $as_of - 8)
            AS earlier_coverage_days,
        bool_or(away OR ill) FILTER (day >= $as_of - 7) AS is_excused,
        bool_or(is_in_gap) FILTER (day = $as_of) AS is_a_guess,
        bool_or(is_in_gap) FILTER (day >= $as_of - $pace_days) AS has_a_gap,
        any_value(trend_weight_g) FILTER (day = $as_of - $pace_days) AS earlier_trend_g,
        arg_min(trend_weight_g, day) FILTER (day >= starts_on AND NOT is_in_gap) AS first_trend_g
    FROM days
    JOIN (SELECT place AS customer, starts_on FROM customers) USING (customer)
    GROUP BY customer
),

last_outcomes AS (
    SELECT customer, arg_max(outcome, changed_on) AS last_outcome FROM changes GROUP BY customer
),

measured AS (
    SELECT
        *,
        CASE WHEN NOT has_a_gap THEN round_even(
            10000 * 7 * (trend_weight_g - earlier_trend_g) / ($pace_days * earlier_trend_g), 0
        )::BIGINT END AS pace_bp,
        -- How far a rate lies outside the goal band: above it is positive.
        rate_bp - least(greatest(rate_bp, goal_low_bp), goal_high_bp) AS rate_outside_bp,
        pace_bp - least(greatest(pace_bp, goal_low_bp), goal_high_bp) AS pace_outside_bp,
        coalesce(last_recorded_on, starts_on) <= $as_of - $silent_days AS is_silent
    FROM customers
    JOIN (SELECT * RENAME (customer AS place) FROM history) USING (place)
    JOIN candidates USING (customer)
    LEFT JOIN snapshots USING (customer)
    LEFT JOIN last_outcomes USING (customer)
)

SELECT
    customer,
    name,
    program_day,
    CASE
        WHEN NOT is_active THEN 'inactive'
        WHEN decision = 'human_review' THEN 'needs_review'
        WHEN NOT is_excused AND (is_silent OR coverage_days <= earlier_coverage_days - $fall_days)
            THEN 'dropping_out'
        WHEN list_contains(reasons, 'on_track') THEN 'on_track'
        WHEN decision = 'adjust_energy' OR list_contains(reasons, 'low_adherence') THEN 'drifting'
        WHEN abs(pace_outside_bp) <= $leeway_bp AND goal_low_bp IS NOT NULL THEN 'on_track'
        WHEN pace_outside_bp * rate_outside_bp > 0 THEN 'drifting'
        ELSE 'watching'
    END AS standing,
    decision,
    reasons[1] AS reason,
    CASE WHEN NOT is_a_guess THEN trend_weight_g END AS trend_weight_g,
    CASE WHEN NOT is_a_guess THEN trend_weight_g - first_trend_g END AS change_g,
    rate_bp,
    pace_bp,
    goal_low_bp,
    goal_high_bp,
    round_even(rate_bp - (goal_low_bp + goal_high_bp) / 2, 0)::BIGINT AS off_goal_bp,
    intake_ratio_bp,
    coverage_days,
    earlier_coverage_days,
    last_recorded_on,
    last_outcome
FROM measured
ORDER BY place
