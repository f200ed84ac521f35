-- The time that each cause cost, costliest first.
-- ?1 the runs: a JSON array of objects with an "id".
SELECT cause, count(DISTINCT run_id) AS runs, sum(lost_seconds) AS lost_seconds
FROM findings
WHERE run_id IN (SELECT json_extract(value, '$.id') FROM json_each(?1))
  AND NOT is_work AND lost_seconds > 0
GROUP BY cause
ORDER BY 3 DESC, 1
