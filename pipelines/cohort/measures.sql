-- How each customer is doing. The week's figures are the snapshot's, so they match the review card.

WITH latest AS (
    SELECT
        customer,
        max(day) FILTER (is_recorded) AS last_recorded_on,
        max(day) FILTER (is_weighed) AS last_weighed_on,
        -- Without weigh-ins the trend drifts on, along what the plan should have done.
        CASE WHEN last_weighed_on <= $as_of - $silent_days THEN last_weighed_on ELSE $as_of END
            AS estimated_on
    FROM days
    GROUP BY customer
),

history AS (
    SELECT
        customer AS place,
        last_recorded_on,
        last_weighed_on,
        count(*) FILTER (is_recorded AND day BETWEEN $as_of - 14 AND $as_of - 8)
            AS earlier_coverage_days,
        count(*) FILTER (is_excused AND day BETWEEN $as_of - 7 AND $as_of - 1) AS excused_days,
        $as_of - coalesce(last_recorded_on, starts_on)
            - count(*) FILTER (is_excused AND day > coalesce(last_recorded_on, starts_on))
            AS silent_days,
        bool_or(is_in_gap) FILTER (day >= estimated_on - $pace_days) AS has_a_gap,
        any_value(trend_weight_g) FILTER (day = estimated_on) AS trend_weight_g,
        any_value(rate_bp) FILTER (day = estimated_on) AS rate_bp,
        sum(trend_sd_g * trend_sd_g) FILTER (day IN (estimated_on, estimated_on - 7))
            AS week_variance,
        any_value(trend_weight_g) FILTER (day = estimated_on - $pace_days) AS earlier_trend_g,
        arg_min(trend_weight_g, day) FILTER (day BETWEEN starts_on AND estimated_on AND NOT is_in_gap)
            AS first_trend_g
    FROM (SELECT *, (away OR ill) AND NOT is_recorded AS is_excused FROM days)
    JOIN latest USING (customer)
    JOIN (SELECT place AS customer, starts_on FROM customers) USING (customer)
    GROUP BY customer, last_recorded_on, last_weighed_on, starts_on
),

last_outcomes AS (
    SELECT customer, arg_max(outcome, changed_on) AS last_outcome FROM changes GROUP BY customer
),

measured AS (
    SELECT
        * REPLACE (
            -- Days that give no snapshot are in doubt, and give no figure here either.
            CASE WHEN coverage_days IS NOT NULL THEN trend_weight_g END AS trend_weight_g,
            CASE WHEN coverage_days IS NOT NULL THEN rate_bp END AS rate_bp
        )
    FROM customers
    JOIN history USING (place)
    JOIN candidates USING (customer)
    LEFT JOIN snapshots USING (customer)
    LEFT JOIN last_outcomes USING (customer)
),

explained AS (
    SELECT
        *,
        CASE WHEN NOT has_a_gap THEN round_even(
            10000 * 7 * (trend_weight_g - earlier_trend_g) / ($pace_days * earlier_trend_g), 0
        )::BIGINT END AS pace_bp,
        -- How far a rate lies outside the goal band: above it is positive.
        rate_bp - least(greatest(rate_bp, goal_low_bp), goal_high_bp) AS rate_outside_bp,
        pace_bp - least(greatest(pace_bp, goal_low_bp), goal_high_bp) AS pace_outside_bp,
        CASE
            WHEN NOT is_active THEN 'inactive'
            WHEN decision = 'human_review' THEN 'needs_review'
            WHEN silent_days >= $silent_days THEN 'silent'
            WHEN coverage_days + excused_days <= earlier_coverage_days - $fall_days
                THEN 'fewer_records'
            WHEN list_contains(reasons, 'on_track') THEN CASE
                WHEN abs(rate_outside_bp) <= $leeway_bp THEN 'rate_in_band' ELSE 'plan_fits'
            END
            WHEN decision = 'adjust_energy' THEN 'energy_should_change'
            WHEN list_contains(reasons, 'low_adherence') THEN 'low_adherence'
            WHEN abs(pace_outside_bp) <= $leeway_bp AND goal_low_bp IS NOT NULL THEN 'pace_in_band'
            WHEN pace_outside_bp * rate_outside_bp > 0 THEN 'pace_outside_band'
            ELSE 'watching'
        END AS cause
    FROM measured
)

SELECT
    customer,
    name,
    program_day,
    CASE
        WHEN cause IN ('silent', 'fewer_records') THEN 'dropping_out'
        WHEN cause IN ('rate_in_band', 'plan_fits', 'pace_in_band') THEN 'on_track'
        WHEN cause IN ('energy_should_change', 'low_adherence', 'pace_outside_band') THEN 'drifting'
        ELSE cause
    END AS standing,
    decision,
    reasons[1] AS reason,
    trend_weight_g,
    trend_weight_g - first_trend_g AS change_g,
    rate_bp,
    pace_bp,
    goal_low_bp,
    goal_high_bp,
    round_even(rate_bp - (goal_low_bp + goal_high_bp) / 2, 0)::BIGINT AS off_goal_bp,
    intake_ratio_bp,
    coverage_days,
    earlier_coverage_days,
    last_recorded_on,
    last_outcome,
    cause,
    last_weighed_on,
    CASE WHEN rate_bp IS NOT NULL
        THEN round_even(10000 * sqrt(week_variance) / trend_weight_g, 0)::BIGINT
    END AS rate_sd_bp
FROM explained
ORDER BY place
