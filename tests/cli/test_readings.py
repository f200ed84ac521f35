"""What a run says of its reading, in the store and the workbook. The logs are simulated."""
import contextlib
import sqlite3

import openpyxl
import pytest

import logs
from conftest import only_run, prose, run, write

BASIS_THROUGHPUT = 8


def execute(statement):
    with contextlib.closing(sqlite3.connect("runs.db")) as store, store:
        return store.execute(statement).fetchall()


def sheet(name):
    heading, *rows = openpyxl.load_workbook("out.xlsx")[name].values
    return [dict(zip(heading, row)) for row in rows]


def test_the_epoch_time_is_in_every_format():
    log = write("a.log", logs.stamped_log(logs.times(400, pace=0.2), epoch=100))
    found = only_run("--db", "runs.db", log)
    assert found["epoch_seconds"] == pytest.approx(20, rel=0.03)
    assert "the usual epoch 20 s" in prose(log)
    stated = (found["reading"], pytest.approx(found["epoch_seconds"]))
    assert execute("SELECT reading, epoch_seconds FROM runs") == [stated]
    run("-o", "out.xlsx", log)
    assert [(row["Reading"], row["Usual epoch (s)"]) for row in sheet("Summary")] == [stated]


def test_telemetry_alone_has_no_reading():
    assert only_run(write("gpu.csv", logs.gpu_csv(20)))["reading"] is None


def test_a_workbook_of_throughputs_has_no_seconds():
    seconds = logs.times(extra=lambda step: 0.2 * (step > 200))
    run("--db", "runs.db", write("a.log", logs.timer_log(seconds)))
    execute(f"UPDATE run SET basis = {BASIS_THROUGHPUT}")
    run("reanalyse", "--db", "runs.db")
    run("report", "--db", "runs.db", "-o", "out.xlsx")
    for name in ("Summary", "Findings", "Epochs", "Steps", "Chart data"):
        assert [heading for row in sheet(name) for heading, value in row.items()
                if "(s" in heading and "(steps)" not in heading and value is not None] == []
    assert sheet("Steps")[0]["Throughput"] == pytest.approx(5, rel=0.1)
    assert sheet("Summary")[0]["Share lost"] == pytest.approx(1 / 3, rel=0.1)
