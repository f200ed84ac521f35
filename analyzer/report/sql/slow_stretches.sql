-- The six longest slow stretches of a run, in order; none if there is only one.
WITH slow AS (SELECT * FROM stretches WHERE run_id = ?1 AND kind = 'slow')
SELECT attempt, first_step, last_step, step_seconds
FROM (SELECT * FROM slow ORDER BY (last_step - first_step + 1) * coalesce(step_seconds, 1) DESC LIMIT 6)
WHERE (SELECT count(*) FROM slow) > 1
ORDER BY number
