-- Version 2 of the store: telemetry becomes tracks, every stretch of one pace is kept, and a run
-- may have shares without seconds.

CREATE TABLE entity (
    run_id INTEGER NOT NULL, number INTEGER NOT NULL,
    kind TEXT NOT NULL, host TEXT NOT NULL, name TEXT NOT NULL, label TEXT,
    clock_kind INTEGER NOT NULL, aligned INTEGER NOT NULL,
    PRIMARY KEY (run_id, number)
) WITHOUT ROWID;

CREATE TABLE track (
    run_id INTEGER NOT NULL, entity INTEGER NOT NULL,
    place INTEGER NOT NULL,  -- in each of the entity's samples
    measure TEXT NOT NULL, unit TEXT NOT NULL,
    PRIMARY KEY (run_id, entity, place)
) WITHOUT ROWID;

-- `samples` is a JSON array of [number, clock, measure...], with the measures of the entity's kind
-- in the order of parsers/model/measures.h. Nulls at the end may be left out.
CREATE TABLE sample_chunk (
    run_id INTEGER NOT NULL, entity INTEGER NOT NULL, first INTEGER NOT NULL, samples TEXT NOT NULL,
    UNIQUE (run_id, entity, first)
);

CREATE TABLE stretch (
    run_id INTEGER NOT NULL, number INTEGER NOT NULL, attempt INTEGER NOT NULL,
    first_step INTEGER NOT NULL, last_step INTEGER NOT NULL, step_seconds REAL, kind TEXT NOT NULL,
    PRIMARY KEY (run_id, number)
) WITHOUT ROWID;

-- The samples of version 1. Its storage is entity 1, and GPU n is entity n + 2.

INSERT INTO entity
SELECT id, 1, 'storage', '', '', NULL, clock_kind, io_aligned
FROM run WHERE id IN (SELECT run_id FROM io_sample);

INSERT INTO entity
SELECT DISTINCT id, gpu + 2, 'gpu', '', gpu, NULL, clock_kind, gpu_aligned
FROM gpu_sample JOIN run ON id = run_id;

INSERT INTO sample_chunk
SELECT run_id, 1, min(number), json_group_array(json_array(
    number, clock, read, task_read, wait, waiters, waiter_wait, waiter_read, busy, latency))
FROM (SELECT * FROM io_sample ORDER BY run_id, number) GROUP BY run_id, number / 1024;

INSERT INTO sample_chunk
SELECT run_id, gpu + 2, min(number), json_group_array(json_array(
    number, clock, util, memory_used, memory_total, temperature, power, power_limit, sm_clock,
    sm_clock_max, reasons))
FROM (SELECT * FROM gpu_sample ORDER BY run_id, gpu, number) GROUP BY run_id, gpu, number / 1024;

WITH measure (kind, place, name, unit) AS (VALUES
    ('gpu', 2, 'util', '%'), ('gpu', 3, 'memory_used', 'MiB'), ('gpu', 4, 'memory_total', 'MiB'),
    ('gpu', 5, 'temperature', 'C'), ('gpu', 6, 'power', 'W'), ('gpu', 7, 'power_limit', 'W'),
    ('gpu', 8, 'sm_clock', 'MHz'), ('gpu', 9, 'sm_clock_max', 'MHz'), ('gpu', 10, 'reasons', 'mask'),
    ('storage', 2, 'read', 'B/s'), ('storage', 3, 'top_task_read', 'B/s'),
    ('storage', 4, 'top_task_wait', '%'), ('storage', 5, 'waiters', 'tasks'),
    ('storage', 6, 'waiter_wait', '%'), ('storage', 7, 'waiter_read', 'B/s'),
    ('storage', 8, 'top_disk_busy', '%'), ('storage', 9, 'top_disk_latency', 'ms'))
INSERT INTO track
SELECT e.run_id, e.number, place, measure.name, unit FROM entity e JOIN measure USING (kind)
WHERE EXISTS (SELECT 1 FROM sample_chunk c, json_each(c.samples)
              WHERE c.run_id = e.run_id AND c.entity = e.number
                AND json_extract(value, '$[' || place || ']') IS NOT NULL);

DROP TRIGGER run_deleted;
DROP VIEW gpu_samples;
DROP VIEW io_samples;
DROP TABLE gpu_sample;
DROP TABLE io_sample;

-- A file of no known size is new, so it is hashed while it is parsed and not before.
ALTER TABLE outline ADD COLUMN bytes INTEGER;
CREATE INDEX outline_by_bytes ON outline (bytes);

-- Shares of the wall time, for the runs whose seconds are not known.
ALTER TABLE budget_part ADD COLUMN share REAL;
ALTER TABLE pattern ADD COLUMN lost_share REAL;  -- null unless it is a part of the budget
UPDATE budget_part SET share = seconds / (SELECT wall_seconds FROM runs WHERE id = run_id);
UPDATE pattern SET lost_share =
    json_extract(figures, '$.lost_seconds') / (SELECT wall_seconds FROM runs WHERE id = run_id);

CREATE TRIGGER run_deleted AFTER DELETE ON run BEGIN
    DELETE FROM source WHERE run_id = old.id;
    DELETE FROM fact WHERE run_id = old.id;
    DELETE FROM interval_chunk WHERE run_id = old.id;
    DELETE FROM mark WHERE run_id = old.id;
    DELETE FROM rank_pace WHERE run_id = old.id;
    DELETE FROM entity WHERE run_id = old.id;
    DELETE FROM track WHERE run_id = old.id;
    DELETE FROM sample_chunk WHERE run_id = old.id;
    DELETE FROM stretch WHERE run_id = old.id;
    DELETE FROM pattern WHERE run_id = old.id;
    DELETE FROM finding WHERE run_id = old.id;
    DELETE FROM budget_part WHERE run_id = old.id;
    DELETE FROM quote WHERE run_id = old.id;
    DELETE FROM chart WHERE run_id = old.id;
END;

DROP VIEW runs;
CREATE VIEW runs AS SELECT
    id, name, path, job, coalesce(started, modified) AS date, started, verdict, severity,
    CASE unit WHEN 0 THEN 'step' WHEN 1 THEN 'epoch' WHEN 2 THEN 'sample' WHEN 3 THEN 'line'
              WHEN 4 THEN 'token' WHEN 5 THEN 'episode' WHEN 6 THEN 'round' END AS unit,
    json_extract(figures, '$.steps') AS steps,
    json_extract(figures, '$.step_seconds') AS step_seconds,
    json_extract(figures, '$.mean_seconds') AS mean_seconds,
    json_extract(figures, '$.mean_error') AS mean_error,
    json_extract(figures, '$.wall_seconds') AS wall_seconds,
    lost_seconds, lost_share,
    json_extract(figures, '$.gpu_count') AS gpu_count,
    json_extract(figures, '$.util_mean') AS util_mean,
    analysis, figures,
    json_extract(figures, '$.reading') AS reading,
    json_extract(figures, '$.epoch_seconds') AS epoch_seconds,
    json_extract(figures, '$.throughput') AS throughput,
    json_extract(figures, '$.throughput_unit') AS throughput_unit
FROM run;

-- In a log of throughputs, an interval's "seconds" are its steps over its throughput.
DROP VIEW steps;
CREATE VIEW steps AS SELECT
    run_id, phase, first + key AS number,
    json_extract(value, '$[3]') AS epoch,
    json_extract(value, '$[0]') AS step,
    json_extract(value, '$[1]') AS steps,
    CASE WHEN run.basis != 8 THEN json_extract(value, '$[2]') END AS seconds,
    json_extract(value, '$[5]') AS data_seconds,
    json_extract(value, '$[6]') AS timer_seconds,
    json_extract(value, '$[7]') AS clock,
    CASE WHEN run.basis = 8 THEN 1.0 * json_extract(value, '$[1]') / json_extract(value, '$[2]')
         END AS throughput
FROM interval_chunk JOIN run ON run.id = run_id, json_each(intervals);

DROP VIEW budget;
CREATE VIEW budget AS
    SELECT run_id, part, seconds, share FROM budget_part WHERE share > 0
    UNION ALL
    SELECT run_id, name, json_extract(figures, '$.lost_seconds'), lost_share FROM pattern
    WHERE lost_share IS NOT NULL;

CREATE VIEW tracks AS
SELECT e.run_id, host, kind, name AS entity, label, measure, unit, aligned
FROM entity e JOIN track t ON t.run_id = e.run_id AND t.entity = e.number;

CREATE VIEW samples AS SELECT
    e.run_id, host, kind, name AS entity, measure,
    json_extract(s.value, '$[0]') AS number,
    json_extract(s.value, '$[1]') AS clock,
    json_extract(s.value, '$[' || place || ']') AS value
FROM entity e JOIN track t ON t.run_id = e.run_id AND t.entity = e.number
    JOIN sample_chunk c ON c.run_id = e.run_id AND c.entity = e.number, json_each(c.samples) s
WHERE json_extract(s.value, '$[' || place || ']') IS NOT NULL;

CREATE VIEW gpu_samples AS SELECT
    e.run_id,
    json_extract(value, '$[0]') AS number,
    json_extract(value, '$[1]') AS clock,
    CAST(name AS INTEGER) AS gpu,
    json_extract(value, '$[2]') AS util_percent,
    json_extract(value, '$[3]') AS memory_used_mib,
    json_extract(value, '$[4]') AS memory_total_mib,
    json_extract(value, '$[5]') AS temperature_c,
    json_extract(value, '$[6]') AS power_w,
    json_extract(value, '$[8]') AS sm_clock_mhz,
    CAST(json_extract(value, '$[10]') AS INTEGER) AS reasons,
    host
FROM entity e JOIN sample_chunk c ON c.run_id = e.run_id AND c.entity = e.number, json_each(samples)
WHERE kind = 'gpu';

CREATE VIEW io_samples AS SELECT
    e.run_id,
    json_extract(value, '$[0]') AS number,
    json_extract(value, '$[1]') AS clock,
    json_extract(value, '$[2]') AS read_bytes_per_s,
    json_extract(value, '$[3]') AS task_read_bytes_per_s,
    json_extract(value, '$[4]') AS wait_percent,
    json_extract(value, '$[5]') AS waiting_tasks,
    json_extract(value, '$[8]') AS busy_percent,
    json_extract(value, '$[9]') AS read_latency_ms,
    host
FROM entity e JOIN sample_chunk c ON c.run_id = e.run_id AND c.entity = e.number, json_each(samples)
WHERE kind = 'storage';

CREATE VIEW stretches AS
SELECT run_id, number, attempt, first_step, last_step, step_seconds, kind FROM stretch;
