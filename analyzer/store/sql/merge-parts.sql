-- A script that copies the arriving runs' rows, in every table that belongs to a run.
SELECT group_concat(printf('INSERT INTO main.%s SELECT * FROM shard.%s WHERE run_id IN arriving',
                           t.name, t.name), ';') AS script
FROM main.sqlite_master t, pragma_table_info(t.name, 'main') c
WHERE t.type = 'table' AND c.name = 'run_id' AND t.name IN (SELECT name FROM shard.sqlite_master)
