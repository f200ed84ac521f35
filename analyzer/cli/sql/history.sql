-- The runs that pass the filters, each beside the earlier runs of its job.
-- ?1 name, ?2 since, ?3 until, ?4 pattern, ?5 cause, ?6 least severity, ?7 order.
WITH dated AS (
    SELECT *, avg(mean_seconds) OVER earlier AS usual_seconds,
              max(mean_seconds + 2 * coalesce(mean_error, 0)) OVER earlier AS slowest_before
    FROM runs
    WINDOW earlier AS (PARTITION BY job, unit ORDER BY date, path
                       ROWS BETWEEN 5 PRECEDING AND 1 PRECEDING)
)
SELECT id, date, name, path, verdict, severity, unit, mean_seconds, wall_seconds, lost_seconds,
       lost_share,
       (SELECT pattern || coalesce(': ' || nullif(cause, 'unknown'), '') FROM findings
        WHERE run_id = id AND severity != 'info' ORDER BY number) AS main_finding,
       CASE WHEN mean_seconds > 1.2 * usual_seconds AND verdict != 'too-little'
             AND mean_seconds - 2 * coalesce(mean_error, 0) > slowest_before
            THEN mean_seconds / usual_seconds END AS slower_than_before
FROM dated
WHERE (?1 IS NULL OR instr(lower(path), lower(?1)) OR path GLOB ?1 OR name GLOB ?1)
  AND (?2 IS NULL OR date >= ?2)
  AND (?3 IS NULL OR substr(date, 1, length(?3)) <= ?3)
  AND (coalesce(?4, ?5, ?6) IS NULL OR EXISTS (
        SELECT 1 FROM findings f WHERE run_id = id
        AND f.pattern = coalesce(?4, f.pattern) AND f.cause = coalesce(?5, f.cause)
        AND (coalesce(?6, 'info') = 'info' OR f.severity IN (?6, 'critical'))))
ORDER BY CASE ?7 WHEN 'name' THEN path WHEN 'lost' THEN -coalesce(lost_seconds, 0)
                 WHEN 'share' THEN -coalesce(lost_share, 0)
                 WHEN 'pace' THEN -coalesce(mean_seconds, 0) ELSE date END, path, id
