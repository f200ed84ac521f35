"""Nothing is lost, stale or half written when files change or the machine fails."""
import gzip
import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import logs
import pytest
from conftest import BINARY, SAMPLES, only_run, report, run, runs, write


def query(sql, store="runs.db"):
    with closing(sqlite3.connect(store)) as connection:
        return connection.execute(sql).fetchall()


def capture(util):
    return "utilization.gpu [%]\n" + f"{util} %\n" * 40


class Job:
    def __init__(self, number):
        self.number, self.steps, self.moves = number, 100, 0
        self.folder = Path(f"logs/job{number}")
        self.save()

    def save(self, name="train.log", pack=bytes):
        for old in self.folder.glob("train.log*"):
            old.unlink()
        lines = logs.timer_log(logs.times(900, seed=self.number)).splitlines(keepends=True)
        write(self.folder / name, pack("".join(lines[:self.steps]).encode()))

    def grow(self):
        if (self.folder / "train.log").exists():
            self.steps += 50
            self.save()

    def grow_and_compress(self):
        self.steps += 50
        self.save("train.log.gz", gzip.compress)

    def move(self):
        self.moves += 1
        self.folder = self.folder.rename(f"logs/job{self.number}-{self.moves}")

    def add_telemetry(self):
        write(self.folder / "gpu.csv", capture(20 + self.number + self.steps // 50))

    def remove_telemetry(self):
        (self.folder / "gpu.csv").unlink(missing_ok=True)


CHANGES = [Job.grow, Job.grow_and_compress, Job.move, Job.add_telemetry, Job.remove_telemetry]


@pytest.mark.parametrize("seed", range(5))
def test_after_any_changes_a_scan_reports_what_a_fresh_one_does(seed):
    chance = random.Random(seed)
    jobs = [Job(number) for number in range(3)]
    for _ in range(12):
        job = chance.choice(jobs)
        for change in chance.choices(CHANGES, k=chance.randint(1, 2)):
            change(job)
        log = next(chance.choice(jobs).folder.glob("train.log*"))
        for inputs in (["logs"], chance.choice([["--one-run", "logs"], ["--workers", "4", log]])):
            assert report("--db", "runs.db", "--full", *inputs) == report("--full", *inputs)
        run("--db", "runs.db", "logs")
        assert query("SELECT path FROM sources ORDER BY 1") == sorted(
            (str(path),) for path in Path("logs").glob("*/*"))


def test_a_log_scanned_alone_keeps_its_stored_telemetry():
    Job(1).add_telemetry()
    run("--db", "runs.db", "logs")
    assert len(only_run("--db", "runs.db", "--workers", "4", "logs/job1/train.log")["sources"]) == 1
    assert query("SELECT gpu_count FROM runs") == [(1,)]


def test_a_log_that_grew_and_is_scanned_alone_does_not_count_twice():
    job = Job(1)
    job.add_telemetry()
    run("--db", "runs.db", "logs")
    job.grow()
    assert only_run("--db", "runs.db", "logs/job1/train.log")["steps"] == 150
    assert query("SELECT gpu_count FROM runs") == [(1,)]


def test_a_log_that_both_grew_and_moved_counts_once():
    job = Job(1)
    run("--db", "runs.db", "logs")
    job.grow()
    job.move()
    run("--db", "runs.db", "logs")
    assert query("SELECT steps FROM runs") == [(150,)]


def test_a_rotated_log_is_found_under_its_new_name():
    write("logs/a.log", logs.timer_log(logs.times(seed=1)))
    run("--db", "runs.db", "logs")
    os.rename("logs/a.log", "logs/old.log")
    write("logs/a.log", logs.timer_log(logs.times(seed=2)))
    assert [found["name"] for found in runs("--db", "runs.db", "logs")] == ["a", "old"]


def test_merge_takes_a_diagnosis_that_the_shard_has_redone():
    Job(1)
    for options in ([], ["--workers", "4"]):
        run("--db", "shard.db", *options, "logs")
        run("merge", "--db", "runs.db", "shard.db")
    assert query("SELECT value FROM facts WHERE name = 'workers'") == [("4",)]


def test_merge_names_a_damaged_shard_and_goes_on():
    run("--db", "bad.db", SAMPLES / "jitter-6-workers")
    run("--db", "good.db", SAMPLES / "logger-on")
    ((page, size),) = query("SELECT rootpage, page_size FROM sqlite_master, pragma_page_size "
                            "WHERE name = 'interval_chunk'", "bad.db")
    with open("bad.db", "r+b") as shard:
        shard.seek((page - 1) * size)
        shard.write(b"\xff" * size)
    assert "bad.db" in run("merge", "--db", "runs.db", "bad.db", "good.db", status=2).stderr
    assert query("SELECT count(*) FROM runs") == [(1,)]


def test_reanalyse_ends_though_a_stored_time_is_missing():
    run("--db", "runs.db", SAMPLES / "jitter-8-workers")
    with closing(sqlite3.connect("runs.db")) as connection, connection:
        for place in range(150, 260, 3):
            connection.execute(f"UPDATE interval_chunk SET intervals = "
                               f"json_replace(intervals, '$[{place}][2]', NULL)")
    assert subprocess.run([BINARY, "reanalyse", "--db", "runs.db"], capture_output=True,
                          timeout=60).returncode in (0, 2)


def test_a_workbook_is_whole_or_absent():
    log = write("a.log", logs.timer_log(logs.times(10000)))
    done = run(log, "-o", "a.xlsx", status=2,
               preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20)))
    assert "a.xlsx" in done.stderr and os.listdir() == ["a.log"]


def test_a_signal_leaves_no_copy_of_a_pipe():
    os.mkdir("spool")
    with subprocess.Popen([BINARY, "-"], stdin=subprocess.PIPE,
                          env={**os.environ, "TMPDIR": "spool"}) as process:
        deadline = time.time() + 60
        while not os.listdir("spool"):
            assert time.time() < deadline
            time.sleep(0.01)
        process.terminate()
        assert process.wait() == -signal.SIGTERM and os.listdir("spool") == []


def test_a_signal_leaves_no_part_of_a_workbook():
    os.mkdir("spool")
    log = write("a.log", logs.timer_log(logs.times(200000)))
    with subprocess.Popen([BINARY, log, "-o", "a.xlsx"],
                          env={**os.environ, "TMPDIR": "spool"}) as process:
        while not os.listdir("spool"):
            assert process.poll() is None
            time.sleep(0.01)
        time.sleep(0.05)
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert (os.listdir("spool"), sorted(os.listdir())) == ([], ["a.log", "spool"])


def test_a_bar_that_matches_nothing_is_told():
    shutil.copytree(SAMPLES / "slows-within-epoch", "logs")
    write("logs/other.log", logs.timer_log(logs.times()))
    assert "train.log: --bar matches none" in run("--bar", "nothing", "logs").stderr


@pytest.mark.skipif(os.getuid() == 0, reason="root reads everything")
def test_an_unreadable_folder_is_called_so():
    os.mkdir("locked", 0)
    assert "Permission denied" in run("locked", status=2).stderr
    os.rmdir("locked")
