-- A run's own fields. Its figures gain those that the store keeps as columns.
-- ?1 the run.
SELECT runs.name, runs.path, runs.started, runs.verdict, runs.severity, reading, runs.unit,
       step_seconds, epoch_seconds, mean_seconds, mean_error, wall_seconds, runs.lost_seconds,
       runs.lost_share, steps,
       json_set(runs.figures,
                '$.has_clock', clock_kind > 0,
                '$.gpu_aligned', gpu_aligned,
                '$.io_aligned', io_aligned,
                '$.zone_shift', nullif(abs(zone_shift), 0)) AS figures
FROM runs JOIN run USING (id)
WHERE id = ?1
