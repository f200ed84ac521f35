-- The other runs whose first file may be this one: as it was, where it was, or as it began.
-- ?1 the run, ?2 the file's origin, ?3 that without its last extension, ?4 its hash, ?5 its opening.
-- Runs of one script may all open alike, so only some of those are tried.
SELECT run_id, hash, size, origin FROM source
WHERE number = 1 AND run_id != ?1
  AND (origin = ?2 OR origin = ?3 OR hash = ?4
       OR hash IN (SELECT hash FROM outline WHERE opening = ?5 ORDER BY bytes LIMIT 32))
