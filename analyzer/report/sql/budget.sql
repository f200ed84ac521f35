-- Where a run's time went: start-up, healthy steps and evaluation, each pattern, then the rest.
-- ?1 the run.
WITH parts AS (
    SELECT part, seconds, error, NULL AS pattern_number,
           instr('startup healthy evaluation', part) + 1000 * (part = 'unaccounted') AS place
    FROM budget_part
    WHERE run_id = ?1 AND (seconds != 0 OR part = 'healthy')
    UNION ALL
    SELECT pattern, lost_seconds, json_extract(figures, '$.lost_error'), number, 100 + number
    FROM patterns
    WHERE run_id = ?1 AND lost_seconds IS NOT NULL
)
SELECT part, seconds, seconds / wall_seconds AS share, seconds / steps AS seconds_per_step,
       error AS error_per_step, pattern_number
FROM parts, runs
WHERE id = ?1
ORDER BY place
