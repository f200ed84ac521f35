-- Counts and sums over the runs of a report.
-- ?1 their ids, as a JSON array.
SELECT count(*) AS run_count,
       sum(verdict = 'slow') AS slow_count,
       sum(json_extract(figures, '$.reading') = 'guessed') AS guessed_count,
       nullif(total(lost_seconds), 0) AS lost_seconds,
       sum(json_extract(figures, '$.measurements')) AS measurements,
       sum(json_extract(figures, '$.gpu_samples')) AS gpu_samples,
       sum(json_extract(figures, '$.io_samples')) AS io_samples
FROM run
WHERE id IN (SELECT value FROM json_each(?1))
