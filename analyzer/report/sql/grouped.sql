-- The first runs of a list, with those of one job brought together at the place of its first.
-- ?1 the ids, as a JSON array; ?2 how many.
SELECT value FROM json_each(?1) JOIN run ON run.id = value
WHERE key < ?2
ORDER BY min(key) OVER (PARTITION BY job), key
