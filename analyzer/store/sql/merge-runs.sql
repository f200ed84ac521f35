-- Copies the runs that main lacks from the attached shard, and lists them in `arriving`.
BEGIN;
UPDATE main.run SET id = id WHERE 0;  -- locks this store, and not the shard

INSERT OR IGNORE INTO main.superseded SELECT * FROM shard.superseded;
INSERT OR IGNORE INTO main.outline SELECT * FROM shard.outline;

-- Of two copies of one log, a single scan keeps the path that sorts first; so does this.
-- A diagnosis that the shard has redone replaces this store's, unless an older program made it.
DELETE FROM main.run
WHERE id IN main.superseded
   OR id IN (SELECT id FROM shard.run s JOIN main.run m USING (id)
             WHERE CASE WHEN s.analysis = m.analysis THEN s.path < m.path
                        ELSE cast(s.analysis AS INTEGER) >= cast(m.analysis AS INTEGER) END);

CREATE TEMP TABLE arriving AS
SELECT id FROM shard.run WHERE id NOT IN main.superseded AND id NOT IN (SELECT id FROM main.run);

INSERT INTO main.run SELECT * FROM shard.run WHERE id IN arriving;
