-- The ids of the runs, by path or worst first.
-- ?1 the ids, as a JSON array; ?2 whether the worst come first.
SELECT id FROM run
WHERE id IN (SELECT value FROM json_each(?1))
ORDER BY CASE WHEN ?2 THEN CASE severity WHEN 'critical' THEN 0 WHEN 'warning' THEN 1
                                         ELSE 2 + (verdict = 'too-little') END END,
         CASE WHEN ?2 THEN -coalesce(lost_seconds, 0) END,
         CASE WHEN ?2 THEN -coalesce(lost_share, 0) END,
         path, id
