-- Version 1 of the store. A released file never changes: a later version adds schema-2.sql.

CREATE TABLE run (
    id INTEGER PRIMARY KEY,  -- from the files' content, so the same in every store
    name TEXT NOT NULL,
    path TEXT NOT NULL,      -- of the first source
    job TEXT NOT NULL,       -- equal for runs that should be equally fast
    started TEXT,            -- by the log's clock, if that has a date
    modified TEXT,           -- of the file
    analysis TEXT NOT NULL,  -- the version and options that produced the findings
    unit INTEGER NOT NULL,
    basis INTEGER NOT NULL,
    clock_kind INTEGER NOT NULL,
    startup_seconds REAL NOT NULL,
    gpu_aligned INTEGER NOT NULL,
    io_aligned INTEGER NOT NULL,
    zone_shift REAL NOT NULL,
    figures TEXT NOT NULL,   -- JSON
    verdict TEXT,
    severity TEXT,
    lost_seconds REAL,
    lost_share REAL
);

CREATE TABLE source (
    run_id INTEGER NOT NULL, number INTEGER NOT NULL,
    path TEXT NOT NULL, origin TEXT NOT NULL, hash TEXT NOT NULL, size INTEGER NOT NULL,
    role TEXT NOT NULL, format TEXT NOT NULL, matched_by TEXT, assumed TEXT,
    lines INTEGER NOT NULL, lines_used INTEGER NOT NULL,
    PRIMARY KEY (run_id, number)
) WITHOUT ROWID;
CREATE INDEX source_by_hash ON source (hash);
CREATE INDEX source_by_origin ON source (origin);

CREATE TABLE fact (
    run_id INTEGER NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, line INTEGER,
    PRIMARY KEY (run_id, name)
) WITHOUT ROWID;

-- A row for each interval would take longer to insert than the whole analysis. `intervals` is a
-- JSON array of [step, steps, seconds, epoch, epoch_step, data, timer, clock, resolution, record,
-- flags], which the `steps` view unpacks.
CREATE TABLE interval_chunk (
    run_id INTEGER NOT NULL, phase TEXT NOT NULL, first INTEGER NOT NULL, intervals TEXT NOT NULL,
    UNIQUE (run_id, phase, first)
);

CREATE TABLE mark (
    run_id INTEGER NOT NULL, number INTEGER NOT NULL,
    name TEXT NOT NULL, record INTEGER NOT NULL, line INTEGER NOT NULL, time_of_day REAL,
    message INTEGER NOT NULL, concludes INTEGER NOT NULL,
    PRIMARY KEY (run_id, number)
) WITHOUT ROWID;

CREATE TABLE rank_pace (
    run_id INTEGER NOT NULL, number INTEGER NOT NULL,
    rank INTEGER NOT NULL, count INTEGER NOT NULL, seconds REAL, data_seconds REAL,
    PRIMARY KEY (run_id, number)
) WITHOUT ROWID;

CREATE TABLE gpu_sample (
    run_id INTEGER NOT NULL, number INTEGER NOT NULL, clock REAL, gpu INTEGER NOT NULL,
    reasons INTEGER, util REAL, memory_used REAL, memory_total REAL, temperature REAL, power REAL,
    power_limit REAL, sm_clock REAL, sm_clock_max REAL,
    PRIMARY KEY (run_id, number)
) WITHOUT ROWID;

CREATE TABLE io_sample (
    run_id INTEGER NOT NULL, number INTEGER NOT NULL, clock REAL,
    read REAL, task_read REAL, wait REAL, waiters REAL, waiter_wait REAL, waiter_read REAL,
    busy REAL, latency REAL,
    PRIMARY KEY (run_id, number)
) WITHOUT ROWID;

CREATE TABLE pattern (
    run_id INTEGER NOT NULL, number INTEGER NOT NULL,
    name TEXT NOT NULL, share REAL, figures TEXT NOT NULL,
    PRIMARY KEY (run_id, number)
) WITHOUT ROWID;

CREATE TABLE finding (
    run_id INTEGER NOT NULL, number INTEGER NOT NULL, pattern_number INTEGER,
    rule TEXT NOT NULL, cause TEXT NOT NULL, severity TEXT NOT NULL, confidence TEXT NOT NULL,
    is_work INTEGER NOT NULL, title TEXT, evidence TEXT NOT NULL, candidates TEXT NOT NULL,
    confirm TEXT, fix TEXT, will_not_help TEXT,
    UNIQUE (run_id, number)
);

CREATE TABLE budget_part (
    run_id INTEGER NOT NULL, part TEXT NOT NULL, seconds REAL, error REAL,
    PRIMARY KEY (run_id, part)
) WITHOUT ROWID;

-- In these two, pattern 0 is the run itself.
CREATE TABLE quote (
    run_id INTEGER NOT NULL, pattern_number INTEGER NOT NULL, record INTEGER NOT NULL,
    line INTEGER NOT NULL, text TEXT NOT NULL,
    PRIMARY KEY (run_id, pattern_number, record)
) WITHOUT ROWID;

CREATE TABLE chart (
    run_id INTEGER NOT NULL, pattern_number INTEGER NOT NULL, name TEXT NOT NULL,
    points BLOB NOT NULL,  -- little-endian: x as a double, then mean and peak as floats
    UNIQUE (run_id, pattern_number, name)
);

-- What each file turned out to be, so that a later scan need not read it.
CREATE TABLE outline (
    hash TEXT NOT NULL, analysis TEXT NOT NULL, kind INTEGER NOT NULL, clock_kind INTEGER NOT NULL,
    first_clock REAL, last_clock REAL, first_step INTEGER NOT NULL, last_step INTEGER NOT NULL,
    reason TEXT,
    PRIMARY KEY (hash, analysis)
) WITHOUT ROWID;

-- Runs whose log has since grown, so that merging an old shard does not bring them back.
CREATE TABLE superseded (id INTEGER PRIMARY KEY);

CREATE TRIGGER run_deleted AFTER DELETE ON run BEGIN
    DELETE FROM source WHERE run_id = old.id;
    DELETE FROM fact WHERE run_id = old.id;
    DELETE FROM interval_chunk WHERE run_id = old.id;
    DELETE FROM mark WHERE run_id = old.id;
    DELETE FROM rank_pace WHERE run_id = old.id;
    DELETE FROM gpu_sample WHERE run_id = old.id;
    DELETE FROM io_sample WHERE run_id = old.id;
    DELETE FROM pattern WHERE run_id = old.id;
    DELETE FROM finding WHERE run_id = old.id;
    DELETE FROM budget_part WHERE run_id = old.id;
    DELETE FROM quote WHERE run_id = old.id;
    DELETE FROM chart WHERE run_id = old.id;
END;

-- The views are the public interface; docs/store.md describes them.

CREATE VIEW runs AS SELECT
    id, name, path, job, coalesce(started, modified) AS date, started, verdict, severity,
    CASE unit WHEN 0 THEN 'step' WHEN 1 THEN 'epoch' ELSE 'sample' END AS unit,
    json_extract(figures, '$.steps') AS steps,
    json_extract(figures, '$.step_seconds') AS step_seconds,
    json_extract(figures, '$.mean_seconds') AS mean_seconds,
    json_extract(figures, '$.mean_error') AS mean_error,
    json_extract(figures, '$.wall_seconds') AS wall_seconds,
    lost_seconds, lost_share,
    json_extract(figures, '$.gpu_count') AS gpu_count,
    json_extract(figures, '$.util_mean') AS util_mean,
    analysis, figures
FROM run;

CREATE VIEW sources AS SELECT
    run_id, number, path, role, format, matched_by, assumed, lines, lines_used, size, hash
FROM source;

CREATE VIEW facts AS SELECT run_id, name, value, line FROM fact;

CREATE VIEW steps AS SELECT
    run_id, phase, first + key AS number,
    json_extract(value, '$[3]') AS epoch,
    json_extract(value, '$[0]') AS step,
    json_extract(value, '$[1]') AS steps,
    json_extract(value, '$[2]') AS seconds,
    json_extract(value, '$[5]') AS data_seconds,
    json_extract(value, '$[6]') AS timer_seconds,
    json_extract(value, '$[7]') AS clock
FROM interval_chunk, json_each(intervals);

CREATE VIEW events AS SELECT run_id, name, line, message AS is_message FROM mark;

CREATE VIEW gpu_samples AS SELECT
    run_id, number, clock, gpu, util AS util_percent, memory_used AS memory_used_mib,
    memory_total AS memory_total_mib, temperature AS temperature_c, power AS power_w,
    sm_clock AS sm_clock_mhz, reasons
FROM gpu_sample;

CREATE VIEW io_samples AS SELECT
    run_id, number, clock, read AS read_bytes_per_s, task_read AS task_read_bytes_per_s,
    wait AS wait_percent, waiters AS waiting_tasks, busy AS busy_percent, latency AS read_latency_ms
FROM io_sample;

CREATE VIEW patterns AS SELECT
    run_id, number, name AS pattern, share,
    json_extract(figures, '$.lost_seconds') AS lost_seconds,
    json_extract(figures, '$.first_step') AS first_step,
    json_extract(figures, '$.last_step') AS last_step,
    json_extract(figures, '$.period_steps') AS period_steps,
    json_extract(figures, '$.count') AS count,
    json_extract(figures, '$.ratio') AS ratio,
    json_extract(figures, '$.workers') AS workers,
    json_extract(figures, '$.data_share') AS data_share,
    json_extract(figures, '$.announced') AS announced,
    json_extract(figures, '$.message') AS message,
    json_extract(figures, '$.aligned') AS aligned,
    json_extract(figures, '$.gpu_idle') AS gpu_idle,
    json_extract(figures, '$.throttled') AS throttled,
    json_extract(figures, '$.throttled_before') AS throttled_before,
    json_extract(figures, '$.memory') AS memory,
    json_extract(figures, '$.memory_before') AS memory_before,
    json_extract(figures, '$.memory_total') AS memory_total,
    json_extract(figures, '$.memory_jump') AS memory_jump,
    json_extract(figures, '$.disk_wait') AS disk_wait,
    json_extract(figures, '$.disk_wait_before') AS disk_wait_before,
    figures
FROM pattern;

CREATE VIEW findings AS SELECT
    f.run_id, f.number, rule, coalesce(p.pattern, 'run') AS pattern, cause, severity, confidence,
    first_step, last_step, period_steps, lost_seconds, share,
    json_extract(figures, '$.speedup') AS speedup, is_work, title
FROM finding f LEFT JOIN patterns p ON p.run_id = f.run_id AND p.number = f.pattern_number;

CREATE VIEW budget AS
    SELECT run_id, part, seconds FROM budget_part WHERE seconds > 0
    UNION ALL
    SELECT run_id, name, json_extract(figures, '$.lost_seconds') FROM pattern
    WHERE json_extract(figures, '$.lost_seconds') IS NOT NULL;
