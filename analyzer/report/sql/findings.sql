-- A run's findings, most severe first. The columns are the fields of the JSON report, in order.
-- ?1 the run.
SELECT v.rule, pattern, v.cause, v.severity, v.confidence, first_step, last_step, period_steps,
       lost_seconds, share, speedup, v.is_work, v.title, NULL AS summary, evidence, candidates,
       confirm, fix, will_not_help, pattern_number,
       (SELECT figures FROM pattern WHERE run_id = ?1 AND number = pattern_number) AS figures
FROM findings v JOIN finding USING (run_id, number)
WHERE run_id = ?1
ORDER BY v.severity = 'info', v.severity = 'warning', number
