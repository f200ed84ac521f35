-- The rows of the workbook's GPU sheet.
-- ?1 the run; ?2 how many samples, of all GPUs together, make one row for each GPU.
SELECT min(clock), gpu, avg(util_percent), avg(memory_used_mib), avg(temperature_c), avg(power_w),
       avg(sm_clock_mhz), max(reasons)
FROM gpu_samples
WHERE run_id = ?1
GROUP BY (number - 1) / ?2, gpu
ORDER BY min(number)
