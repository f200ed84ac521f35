-- Version 3 of the store: an outline tells enough to know one job in the files of several trackers.

ALTER TABLE outline ADD COLUMN tracker INTEGER NOT NULL DEFAULT 0;
ALTER TABLE outline ADD COLUMN unit INTEGER NOT NULL DEFAULT 0;
ALTER TABLE outline ADD COLUMN measurements INTEGER NOT NULL DEFAULT 0;
ALTER TABLE outline ADD COLUMN seconds REAL;
