"""MLflow, Trainer's state, one job in several records, and archives. All is simulated but the
database, which a real run left."""
import gzip
import io
import itertools
import json
import os
import sqlite3
import tarfile
import zipfile
from pathlib import Path

import logs
import pytest
from conftest import DATA, only_run, prose, run, runs, serious, write
from trackers import START, events, history, scalar, stats, wandb

SECONDS = logs.times(400)
CLOCK = [0, *itertools.accumulate(SECONDS)]
STEPS = range(1, len(CLOCK))
ID = "0123456789abcdef" * 2


def database():
    return write("mlflow.db", gzip.decompress((DATA / "trackers" / "mlflow.db.gz").read_bytes()))


def test_a_recorded_database_is_read_and_left_as_it_was():
    before = database().read_bytes()
    found = only_run(".")
    assert (found["name"], serious(found)[0]["cause"]) == ("baseline", "checkpoint")
    assert (os.listdir(), Path("mlflow.db").read_bytes()) == (["mlflow.db"], before)


def test_each_run_in_a_database_is_one_unless_it_is_deleted():
    with sqlite3.connect(database()) as db:
        for name, stage in (("second", "active"), ("third", "deleted")):
            db.execute("INSERT INTO runs (run_uuid, name, lifecycle_stage) VALUES (?, ?, ?)",
                       (name, name, stage))
            db.executemany("INSERT INTO metrics VALUES ('loss', 0.5, ?, ?, ?, 0)", [
                (int((START + CLOCK[step]) * 1000), name, step) for step in reversed(STEPS)])
    assert sorted(found["name"] for found in runs("mlflow.db")) == ["baseline", "second"]


def file_store(line):
    write(f"mlruns/1/{ID}/meta.yaml", "status: 3\n")
    write(f"mlruns/1/{ID}/params/num_workers", "6")
    write(f"mlruns/1/{ID}/artifacts/train.log", logs.timer_log(SECONDS))
    write(f"mlruns/1/{ID}/metrics/system/gpu_0_utilization_percentage",
          "".join(f"{(START + n * 10) * 1000:.0f} 80.0 {n}\n" for n in range(9)))
    write(f"mlruns/1/{ID}/metrics/train/loss",
          "".join(line((START + CLOCK[step]) * 1000, step) for step in STEPS))


def test_the_file_store_gives_steps_settings_and_gpus():
    file_store(lambda clock, step: f"{clock:.0f} 0.5 {step}\n")
    found = only_run("mlruns")
    assert (found["name"], found["settings"]["workers"]) == ("01234567", "6")
    assert (found["step_seconds"], found["gpu"]["util_mean"]) == (pytest.approx(0.2, rel=0.03), 80)


def test_values_with_no_step_are_counted_as_lines():
    file_store(lambda clock, step: f"{clock:.0f} 0.5 0\n")
    assert only_run("mlruns")["unit"] == "line"


def test_a_run_that_has_grown_replaces_itself_in_a_store():
    for last in (200, 400):
        file_store(lambda clock, step, last=last: f"{clock:.0f} 0.5 {step}\n" * (step <= last))
        run("--db", "runs.db", "mlruns")
    assert sqlite3.connect("runs.db").execute("SELECT steps FROM runs").fetchall() == [(399,)]


def trainer_state(*entries):
    return write("trainer_state.json", json.dumps(
        {"best_metric": None, "epoch": 2.0, "global_step": 400, "log_history": entries}, indent=2))


def test_trainers_state_gives_what_it_holds():
    whole = trainer_state({"step": 200, "eval_runtime": 20}, {"step": 400, "train_runtime": 100})
    found = only_run(whole)
    assert (found["step_seconds"], found["verdict"]) == (pytest.approx(0.2), "too-little")
    each = trainer_state(*({"step": step, "train_runtime": CLOCK[step]} for step in STEPS))
    assert only_run(each)["verdict"] == "steady"
    assert "no clock" in run(trainer_state({"step": 10, "loss": 2}), status=2).stderr


def test_lightnings_table_is_refused_for_having_no_clock():
    write("version_0/hparams.yaml", "lr: 0.1\n")
    write("version_0/metrics.csv", "epoch,step,train_loss\n" + "".join(
        f"0,{step},0.{step}\n" for step in STEPS))
    assert "metrics.csv: a table with no clock" in run("version_0", status=2).stderr


def leave_records(name="a", later=0):
    start = logs.datetime.utcfromtimestamp(START + later + 3600)  # the console's is local time
    write(f"{name}.log", "num_workers: 6\n" + logs.stamped_log(SECONDS, start=start))
    write(f"runs/{name}/events.out.tfevents.1.box.{ord(name)}.0",
          events(scalar(CLOCK[step] + later, step, "loss") for step in STEPS if step % 10 == 0))
    write(f"wandb/run-1-{name}/run-{name}.wandb", wandb(
        [history(CLOCK[step] + later, step, loss=0.5) for step in STEPS if step % 50 == 0]
        + [stats(later + second, {"gpu.0.gpu": 90}) for second in range(0, 80, 10)]))


def test_one_job_is_one_run_and_the_report_says_which_file_gave_what():
    leave_records()
    found = only_run(".")
    assert [(source["formats"], source["role"]) for source in found["sources"]] == [
        (["inferred"], "log"), (["tensorboard"], "settings"), (["wandb"], "telemetry")]
    assert found["figures"]["gpu_aligned"]
    assert "it gave the system metrics" in prose(".")


def test_jobs_at_other_times_stay_apart_and_those_side_by_side_are_not_mixed():
    leave_records("a")
    leave_records("b", later=500)
    assert [len(found["sources"]) for found in runs(".")] == [3, 3]
    leave_records("b", later=0.5)
    assert len(runs(".")) == 6


def test_a_stored_job_is_grouped_as_a_fresh_one_is():
    leave_records()
    assert runs("--db", "runs.db", ".") == runs("--db", "runs.db", ".")


MEMBERS = {"logs/train.log": logs.timer_log(SECONDS).encode(),
           "../../escape.log": logs.timer_log(SECONDS[:99]).encode(),
           "/runs/base/events.out.tfevents.1.box": events(
               scalar(step, step * 10, "loss") for step in range(30)),
           "model.pt": bytes(9000)}


def pack(name):
    if name.endswith("zip"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, data in MEMBERS.items():
                archive.writestr(member, data)
        return name
    with tarfile.open(name, "w:gz") as archive:
        for member, data in MEMBERS.items():
            entry = tarfile.TarInfo(member)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return name


@pytest.mark.parametrize("name", ["logs.zip", "logs.tar.gz"])
def test_an_archive_is_read_as_a_folder_and_nothing_is_left_behind(name):
    os.makedirs("deep/er/tmp")
    os.chdir("deep/er")
    found = runs(pack(name), env=os.environ | {"TMPDIR": "tmp"})
    assert sorted(each["path"] for each in found) == [
        f"{name}/escape.log", f"{name}/logs/train.log", f"{name}/runs/base"]
    assert [str(path) for path in Path("../..").rglob("*") if path.is_file()] == [
        f"../../deep/er/{name}"]


def test_an_archive_that_is_cut_off_says_so():
    data = Path(pack("logs.tar.gz")).read_bytes()
    done = run(write("cut.tar.gz", data[:-300]), status=2)
    assert "cut.tar.gz" in done.stderr


def test_what_else_a_project_holds_is_passed_over():
    write("train.log", logs.timer_log(SECONDS))
    for other in ("env/lib/old.log", "node_modules/a/b.log", ".git/logs/HEAD"):
        write(other, logs.timer_log(SECONDS[:50]))
    write("env/pyvenv.cfg", "home = /usr/bin\n")
    pack("data.tar.gz")
    with open("weights", "wb") as weights:
        weights.truncate(1 << 40)
    assert only_run(".")["name"] == "train"
