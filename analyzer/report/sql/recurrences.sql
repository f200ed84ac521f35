-- The steps at which several runs pause or change pace alike, those of the most runs first.
-- ?1 the runs' ids, as a JSON array; ?2 how many steps apart is still the same place; ?3 the least
-- number of runs; ?4 the least share of the runs that have the pattern at all.
WITH placed AS (
    SELECT DISTINCT f.run_id, f.pattern,
           CAST(coalesce(json_extract(p.figures, '$.worst_step'), first_step) AS INTEGER) AS step
    FROM findings f JOIN finding USING (run_id, number)
        JOIN pattern p ON p.run_id = f.run_id AND p.number = pattern_number
    WHERE f.run_id IN (SELECT value FROM json_each(?1)) AND f.pattern IN ('shift', 'stall')
      AND f.cause NOT IN ('throttle', 'contention')  -- these have shown the machine at fault
      AND json_extract(p.figures, '$.unseen_from') IS NULL
), nearby AS (
    SELECT pattern, step, count(*) AS exactly,
           sum(count(*)) OVER (PARTITION BY pattern ORDER BY step
                               RANGE BETWEEN ?2 PRECEDING AND ?2 FOLLOWING) AS near
    FROM placed GROUP BY pattern, step
), common AS (
    SELECT pattern, step, exactly,
           (SELECT count(DISTINCT run_id) FROM placed p
            WHERE p.pattern = n.pattern AND abs(p.step - n.step) <= ?2) AS run_count
    FROM nearby n
    WHERE near >= ?3
      AND near >= ?4 * (SELECT count(DISTINCT run_id) FROM placed p WHERE p.pattern = n.pattern)
)
SELECT pattern, step AS first_step, run_count
FROM common c
WHERE run_count >= ?3 AND NOT EXISTS (
    SELECT 1 FROM common o WHERE o.pattern = c.pattern AND abs(o.step - c.step) <= 2 * ?2
    AND (o.exactly, o.run_count, -o.step) > (c.exactly, c.run_count, -c.step))
ORDER BY run_count DESC, step, pattern
