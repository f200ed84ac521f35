-- The user and host names that a run states, and the 'text' in which a home folder may show more.
-- ?1 the run.
SELECT 'text', origin FROM source WHERE run_id = ?1
UNION ALL
SELECT 'text', text FROM quote WHERE run_id = ?1
UNION ALL
SELECT name, value FROM fact WHERE run_id = ?1 AND name IN ('user', 'account', 'host')
