-- The files of a run.
-- ?1 the run.
SELECT path, json_array(format) AS formats, role, matched_by, assumed, lines, lines_used,
       lines - lines_used AS lines_skipped
FROM sources
WHERE run_id = ?1
ORDER BY number
