-- The other runs whose first file may be this one, as it was or where it was.
-- ?1 the run, ?2 the file's origin, ?3 that without its last extension, ?4 its hash.
SELECT run_id, hash, size, origin FROM source
WHERE number = 1 AND run_id != ?1 AND (origin = ?2 OR origin = ?3 OR hash = ?4)
