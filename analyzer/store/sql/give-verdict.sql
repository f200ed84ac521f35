-- Sums a run's findings up. ?1 the run, ?2 whether there is enough to call it steady.
UPDATE run SET (severity, verdict, lost_seconds, lost_share) = (
    SELECT CASE WHEN max(severity = 'critical') THEN 'critical'
                WHEN max(severity = 'warning') THEN 'warning'
                WHEN count(*) THEN 'info' END,
           CASE WHEN max(severity != 'info') THEN 'slow' WHEN ?2 THEN 'steady' ELSE 'too-little' END,
           CASE WHEN json_extract(run.figures, '$.wall_seconds') IS NOT NULL
                THEN total(json_extract(p.figures, '$.lost_seconds') * NOT is_work) END,
           CASE WHEN json_extract(run.figures, '$.steps') IS NOT NULL
                THEN total(p.lost_share * NOT is_work) END
    FROM finding f LEFT JOIN pattern p ON p.run_id = f.run_id AND p.number = f.pattern_number
    WHERE f.run_id = ?1)
WHERE id = ?1
