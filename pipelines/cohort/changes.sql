-- Each trial beside what happened in the fortnight after it.

WITH observed AS (
    SELECT
        trials.*,
        changed_on + $trial_days AS judged_on,
        count(*) FILTER (is_weighed AND day > changed_on) AS weigh_ins,
        count(intake_kcal) FILTER (day < judged_on) AS nutrition_days,
        round_even(avg(intake_kcal) FILTER (day < judged_on), 0)::BIGINT AS intake_mean_kcal,
        any_value(trend_weight_g) FILTER (day = changed_on) AS first_g,
        any_value(trend_weight_g) FILTER (day = judged_on) AS last_g
    FROM trials
    LEFT JOIN days ON days.customer = place AND day BETWEEN changed_on AND changed_on + $trial_days
    GROUP BY ALL
)

SELECT
    customer,
    revision,
    changed_on,
    before_kcal,
    after_kcal,
    unchanged_rate_bp,
    predicted_rate_bp,
    round_even(10000 * 7 * (last_g - first_g) / ($trial_days * first_g), 0)::BIGINT
        AS observed_rate_bp,
    intake_mean_kcal,
    weigh_ins,
    nutrition_days,
    CASE
        WHEN $as_of < changed_on + days_in_force::INT THEN NULL
        WHEN days_in_force < $trial_days OR nutrition_days < $min_days_known THEN 'too_little_data'
        -- Eating on as before is within 15% of most new targets, so it has a test of its own.
        WHEN abs(intake_mean_kcal - after_kcal) > abs(intake_mean_kcal - before_kcal)
            OR 10000 * abs(intake_mean_kcal - after_kcal) > $adherence_bp * after_kcal
            THEN 'not_followed'
        WHEN weigh_ins < $min_days_known OR predicted_rate_bp IS NULL OR observed_rate_bp IS NULL
            THEN 'too_little_data'
        -- At least half way from the rate of no change to the predicted one.
        WHEN sign(after_kcal - before_kcal)
            * (2 * observed_rate_bp - predicted_rate_bp - unchanged_rate_bp) >= 0
            THEN 'worked'
        ELSE 'no_effect'
    END AS outcome
FROM observed
ORDER BY place, changed_on, revision
