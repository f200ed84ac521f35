-- Where a run's time went: start-up, healthy steps and evaluation, each pattern, then the rest.
-- ?1 the run.
WITH parts AS (
    SELECT part, seconds, share, error, NULL AS pattern_number,
           instr('startup healthy evaluation', part) + 1000 * (part = 'unaccounted') AS place
    FROM budget_part
    WHERE run_id = ?1 AND (share != 0 OR part = 'healthy')
    UNION ALL
    SELECT name, json_extract(figures, '$.lost_seconds'), lost_share,
           json_extract(figures, '$.lost_error'), number, 100 + number
    FROM pattern
    WHERE run_id = ?1 AND lost_share IS NOT NULL
)
SELECT part, seconds, share, seconds / steps AS seconds_per_step,
       error AS error_per_step, pattern_number
FROM parts, runs
WHERE id = ?1
ORDER BY place
