-- Version 4 of the store: a file's first bytes find it again after it has both grown and moved.

ALTER TABLE outline ADD COLUMN opening INTEGER;
CREATE INDEX outline_by_opening ON outline (opening, bytes);
