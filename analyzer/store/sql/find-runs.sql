-- The runs that ?1 picks out: as a name, a path, the start of an id, or a folder.
SELECT id FROM run
WHERE ?1 IN (name, path)
   OR (length(?1) >= 4 AND substr(id, 1, length(?1)) = ?1)
   OR substr(path, 1, length(rtrim(?1, '/')) + 1) = rtrim(?1, '/') || '/'
ORDER BY path, id
