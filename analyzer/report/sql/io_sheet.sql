-- The rows of the workbook's IO sheet.
-- ?1 the run; ?2 how many samples make one row.
SELECT min(clock), avg(read_bytes_per_s) / 1024, max(task_read_bytes_per_s) / 1024,
       max(wait_percent), max(waiting_tasks), avg(busy_percent), avg(read_latency_ms)
FROM io_samples
WHERE run_id = ?1
GROUP BY (number - 1) / ?2
ORDER BY min(number)
