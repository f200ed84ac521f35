-- A run's findings, most severe first. The columns are the fields of the JSON report, in order.
-- ?1 the run.
SELECT v.rule, pattern, v.cause, v.severity, v.confidence, first_step, last_step, period_steps,
       lost_seconds, p.lost_share, v.share, speedup, v.is_work, v.title, NULL AS summary,
       evidence, candidates, confirm, fix, will_not_help, pattern_number, p.figures
FROM findings v JOIN finding USING (run_id, number)
    LEFT JOIN pattern p ON p.run_id = ?1 AND p.number = pattern_number
WHERE v.run_id = ?1
ORDER BY v.severity = 'info', v.severity = 'warning', v.number
