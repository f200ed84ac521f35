-- The stored run of the same files, or of the same log with more beside it; the best comes last.
-- ?1 the first file's hash, ?2 the analysis, ?3 all the files' hashes, ?4 the first file's origin.
SELECT id FROM source JOIN run ON id = run_id
WHERE hash = ?1 AND analysis = ?2
  AND NOT EXISTS (SELECT 1 FROM json_each(?3)
                  WHERE value NOT IN (SELECT hash FROM source WHERE run_id = run.id))
  AND (origin = ?4 OR json_array_length(?3) = (SELECT count(*) FROM source WHERE run_id = run.id))
ORDER BY origin = ?4, id DESC
