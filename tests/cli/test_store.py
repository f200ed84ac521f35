"""The lasting store: history, queries, merging, and surviving accidents."""
import contextlib
import gzip
import json
import os
import pty
import random
import resource
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import logs
import pytest
from conftest import BINARY, DATA, ROOT, SAMPLE_RUNS, SAMPLES, report, run, runs, write

VIEWS = ["sources", "facts", "steps", "events", "gpu_samples", "io_samples", "patterns",
         "findings", "budget", "runs"]


def query(sql, store="runs.db"):
    with closing(sqlite3.connect(store)) as connection:
        return connection.execute(sql).fetchall()


def contents(store):
    return {view: sorted(query(f"SELECT * FROM {view}", store), key=repr) for view in VIEWS}


def scan(*paths, store="runs.db", **options):
    return run("--db", store, *paths, **options)


def history(*options):
    return json.loads(report("history", "--db", "runs.db", "-f", "json", *options))


def write_runs(count, steps):
    for number in range(count):
        write(f"logs/run{number}.log", logs.timer_log(logs.times(steps, seed=number)))


def test_scanning_again_changes_nothing():
    shutil.copytree(SAMPLES, "logs")
    first = scan("logs").stdout
    stored = Path("runs.db").read_bytes()
    assert scan("logs").stdout == first
    assert Path("runs.db").read_bytes() == stored
    write("copy.gz", gzip.compress((SAMPLES / "logger-on/train.log").read_bytes()))
    scan("copy.gz")
    assert query("SELECT count(*) FROM runs") == [(SAMPLE_RUNS,)]


def test_a_grown_log_replaces_itself_but_a_new_one_does_not():
    log = logs.timer_log(logs.times())
    scan(write("a.log", log[:5000]))
    shutil.copy("runs.db", "old.db")
    scan(write("a.log", log))
    run("merge", "--db", "runs.db", "old.db")
    assert query("SELECT steps FROM runs") == [(400,)]
    scan(write("a.log", logs.timer_log(logs.times(500, seed=2))))
    assert query("SELECT steps FROM runs ORDER BY 1") == [(400,), (500,)]


@pytest.mark.parametrize("name", ["md", "html", "json", "csv"])
def test_a_report_is_the_same_when_the_logs_are_gone(name):
    shutil.copytree(SAMPLES, "logs", ignore=shutil.ignore_patterns("*.md"))
    fresh = report("-f", name, "logs")
    scan("logs")
    shutil.rmtree("logs")
    assert report("report", "--db", "runs.db", "-f", name) == fresh
    assert "5.2x slower" in report("compare", "--db", "runs.db", "logs/logger-off",
                                   "logs/logger-on")


def test_an_older_analysis_is_redone():
    shutil.copytree(SAMPLES, "logs")
    scan("logs")
    findings = "SELECT run_id, rule, first_step, round(lost_seconds, 1) FROM findings ORDER BY 1, 2"
    wanted = query(findings)
    for redo in (["logs"], ["reanalyse"]):
        with closing(sqlite3.connect("runs.db")) as connection:
            connection.executescript("UPDATE run SET analysis = '0'; DELETE FROM finding")
        scan(*redo)
        assert query(findings) == wanted
        shutil.rmtree("logs", ignore_errors=True)


def test_history_filters_sorts_and_totals():
    scan(SAMPLES)
    assert len(history()["runs"]) == SAMPLE_RUNS
    assert len(history("--name", "jitter")["runs"]) == 2
    assert len(history("--pattern", "shift")["runs"]) == 2
    assert len(history("--severity", "critical")["runs"]) == 10
    assert history("--until", "2001")["runs"] == []
    (total,) = history("--cause", "storage")["lost_by_cause"]
    assert (total["cause"], round(total["lost_seconds"])) == ("storage", 78)
    lost = [found["lost_seconds"] or 0 for found in history("--sort", "lost")["runs"]]
    assert lost == sorted(lost, reverse=True) and lost[0] > 0
    assert "Time lost, by cause" in report("history", "--db", "runs.db")


def test_history_points_out_a_run_that_got_slower():
    for day, (name, pace) in enumerate([("resnet18-1", 0.2), ("resnet18-2", 0.205),
                                        ("resnet50-1", 0.5), ("resnet18-3", 0.3)]):
        start = logs.START + timedelta(days=day)
        write(f"logs/{name}.log", logs.stamped_log(logs.times(pace=pace), start=start))
    scan("logs")
    assert [row["name"] for row in history()["runs"] if row["slower_than_before"]] == ["resnet18-3"]
    assert len(history("--since", "2026-03-15", "--until", "2026-03-16")["runs"]) == 2


def test_sql_reads_and_only_reads():
    scan(SAMPLES)
    stored = Path("runs.db").read_bytes()
    sql = ["sql", "--db", "runs.db"]
    count = "SELECT count(*) AS n FROM runs"
    assert report(*sql, count).split() == report(*sql, "-f", "csv", count).split()
    assert report(*sql, count).split() == ["n", str(SAMPLE_RUNS)]
    assert json.loads(report(*sql, "-f", "json", count)) == [{"n": SAMPLE_RUNS}]
    for change in ("DELETE FROM run", "ATTACH 'x.db' AS x", "PRAGMA user_version = 9",
                   "VACUUM INTO 'y.db'", "SELECT 1; DROP TABLE run"):
        run(*sql, change, status=2)
    assert Path("runs.db").read_bytes() == stored and os.listdir() == ["runs.db"]


def test_the_manuals_queries_work_in_plain_sqlite():
    scan(SAMPLES)
    examples = (ROOT / "docs/store.md").read_text().split("```sql\n")[1:]
    assert examples
    for example in examples:
        assert query(example.split("```")[0]), example


def test_shards_from_gnu_parallel_merge_into_one_scan():
    folders = sorted(str(folder) for folder in SAMPLES.iterdir() if folder.is_dir())
    subprocess.run(["parallel", BINARY, "--db", "shard{#}.db", "{}", ":::", *folders],
                   check=True, stdout=subprocess.DEVNULL)
    scan(SAMPLES, store="whole.db")
    for _ in range(2):
        run("merge", "--db", "all.db", *Path().glob("shard*.db"))
        assert contents("all.db") == contents("whole.db")


def test_odd_names_loops_and_bad_files_do_not_stop_a_batch():
    write_runs(2, 50)
    write(os.fsdecode(b"logs/-caf\xe9 \n'\".log"), logs.timer_log(logs.times(60)))
    write("logs/model.pt", bytes(range(256)) * 9)
    os.symlink("..", "logs/loop")
    os.symlink("nowhere", "logs/dangling")
    os.mkfifo("logs/pipe")
    assert len(runs("--db", "runs.db", "logs")) == 3


@pytest.mark.unsanitized
def test_a_hundred_thousand_files_with_progress():
    write_runs(3, 50)
    for number in range(100_000):
        with open(f"logs/{number}.txt", "w") as label:
            label.write("a caption\n")
    ours, theirs = pty.openpty()
    process = subprocess.Popen([BINARY, "logs", "-o", "r.json"], stderr=theirs)
    os.close(theirs)
    progress = b""
    try:
        while piece := os.read(ours, 4096):
            progress += piece
    except OSError:
        pass  # Linux ends a terminal's output this way
    assert process.wait() == 0
    result = json.loads(Path("r.json").read_text())
    assert (len(result["runs"]), result["passed_over"]) == (3, 100_000)
    assert b" of 100003" in progress


def assert_whole(steps):
    run("history", "--db", "runs.db")
    assert query("PRAGMA integrity_check") == [("ok",)]
    assert not query(f"""SELECT id FROM run WHERE verdict IS NULL OR {steps} IS NOT (
        SELECT sum(json_array_length(intervals)) FROM interval_chunk WHERE run_id = id)""")
    assert not query("SELECT * FROM interval_chunk WHERE run_id NOT IN (SELECT id FROM run)")


@pytest.mark.unsanitized
def test_fifty_kills_at_random_moments_lose_nothing():
    write_runs(120, 3000)
    start = time.monotonic()
    scan("logs", store="whole.db")
    whole_scan, generator, kills = time.monotonic() - start, random.Random(5), 0
    while kills < 50:
        process = subprocess.Popen([BINARY, "--db", "runs.db", "logs"], stdout=subprocess.DEVNULL)
        time.sleep(generator.uniform(0, whole_scan))
        process.kill()
        kills += process.wait() != 0
        if os.path.exists("runs.db"):
            assert_whole(3000)
            if query("SELECT count(*) FROM runs") == [(120,)]:
                os.remove("runs.db")
    scan("logs")
    assert report("report", "--db", "runs.db") == report("report", "--db", "whole.db")


def test_a_full_disk_loses_nothing():
    write_runs(20, 3000)
    scan("logs/run0.log")
    done = scan("logs", status=2,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6)))
    assert "runs.db: " in done.stderr
    assert_whole(3000)
    assert query("SELECT count(*) FROM runs WHERE name = 'run0'") == [(1,)]
    scan("logs")
    assert query("SELECT count(*) FROM runs") == [(20,)]


def test_scans_at_once_all_succeed():
    write_runs(40, 2000)
    scans = [subprocess.Popen([BINARY, "--db", "runs.db", "logs"], stdout=subprocess.DEVNULL)
             for _ in range(3)]
    assert [process.wait() for process in scans] == [0, 0, 0]
    assert query("SELECT count(*) FROM runs") == [(40,)]
    assert_whole(2000)


def test_a_strangers_file_and_a_newer_store_are_refused_untouched():
    write("text.db", "my notes")
    query("CREATE TABLE theirs (x)", "other.db")
    scan(SAMPLES / "logger-on", store="newer.db")
    query("PRAGMA user_version = 99", "newer.db")
    for name, reason in (("text.db", "not a"), ("other.db", "not a"), ("newer.db", "newer")):
        before = Path(name).read_bytes()
        assert reason in scan(SAMPLES, store=name, status=2).stderr
        assert name in run("merge", "--db", "all.db", name, status=2).stderr
        assert Path(name).read_bytes() == before


def views_of(path, columns):
    with contextlib.closing(sqlite3.connect(path)) as store:
        return {view: sorted(store.execute(f"SELECT {names} FROM {view}"), key=repr)
                for view, names in columns.items()}


def test_a_version_1_store_keeps_every_row_of_every_view():
    shutil.copy(DATA / "store-1-telemetry.db", "runs.db")
    with contextlib.closing(sqlite3.connect("runs.db")) as store:
        views = [name for (name,) in store.execute(
            "SELECT name FROM sqlite_master WHERE type = 'view'")]
        columns = {view: ", ".join(row[1] for row in store.execute(f"PRAGMA table_info({view})"))
                   for view in views}
    before = views_of("runs.db", columns)
    assert before["gpu_samples"] and before["io_samples"]
    run("history", "--db", "runs.db")
    assert query("PRAGMA user_version") == [(4,)]
    assert views_of("runs.db", columns) == before
    run("reanalyse", "--db", "runs.db")
    for view in ("steps", "gpu_samples", "io_samples"):
        redone = views_of("runs.db", columns)[view]
        assert redone == [pytest.approx(row, rel=1e-6) for row in before[view]]


def test_migrated_tracks_are_those_of_a_fresh_scan():
    tracks = ("SELECT DISTINCT kind, measure, unit FROM tracks WHERE kind IN ('gpu', 'storage') "
              "ORDER BY 1, 2")
    shutil.copy(DATA / "store-1-telemetry.db", "runs.db")
    run("history", "--db", "runs.db")
    migrated = query(tracks)
    os.remove("runs.db")
    scan(SAMPLES, DATA / "disk" / "iostat-seeking.txt")
    assert migrated and migrated == query(tracks)


def test_deleting_a_run_leaves_no_row_of_it():
    scan(SAMPLES)
    with contextlib.closing(sqlite3.connect("runs.db")) as store:
        tables = [name for (name,) in store.execute(
            "SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c "
            "WHERE t.type = 'table' AND c.name = 'run_id'")]
        store.execute("DELETE FROM run")
        assert "sample_chunk" in tables
        assert [name for name in tables if store.execute(f"SELECT 1 FROM {name}").fetchone()] == []


def test_the_version_1_store_opens():
    shutil.copy(DATA / "store-1.db", "runs.db")
    stored = {found["path"]: found for found in runs("report", "--db", "runs.db")}
    finding = stored["samples/sudden-slowdown-downclocked/train.log"]["findings"][0]
    assert (finding["cause"], finding["first_step"]) == ("throttle", 15250)
    assert query("SELECT count(*) FROM steps") == [(87,)]
    run("reanalyse", "--db", "runs.db")
    scan(SAMPLES)
    assert query("SELECT count(*) FROM runs") == [(SAMPLE_RUNS,)]


def test_the_version_4_store_opens():
    shutil.copy(DATA / "store-4.db", "runs.db")
    for _ in ("as stored", "redone"):
        (finding,) = runs("report", "--db", "runs.db")[0]["findings"]
        assert (finding["cause"], finding["first_step"]) == ("throttle", 15250)
        run("reanalyse", "--db", "runs.db")
