-- The jobs that were run more than once, costliest first, each with the id of its worst run.
-- ?1 the runs' ids, worst first, as a JSON array.
SELECT value AS id, min(key) AS place, count(*) AS run_count, sum(verdict = 'slow') AS slow_count,
       total(lost_seconds) AS lost_seconds
FROM json_each(?1) JOIN run ON run.id = value
GROUP BY job
HAVING count(*) > 1
ORDER BY 5 DESC, 2
