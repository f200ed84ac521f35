-- Sums a run's findings up. ?1 the run, ?2 whether there is enough to call it steady.
UPDATE run SET (severity, verdict, lost_seconds, lost_share) = (
    SELECT CASE WHEN max(severity = 'critical') THEN 'critical'
                WHEN max(severity = 'warning') THEN 'warning'
                WHEN count(*) THEN 'info' END,
           CASE WHEN max(severity != 'info') THEN 'slow' WHEN ?2 THEN 'steady' ELSE 'too-little' END,
           CASE WHEN EXISTS (SELECT 1 FROM budget_part WHERE run_id = ?1)
                THEN total(lost_seconds * NOT is_work) END,
           total(lost_seconds * NOT is_work) / json_extract(run.figures, '$.wall_seconds')
    FROM findings WHERE run_id = ?1)
WHERE id = ?1
