"""Reports of many runs: jobs, steps that recur, names, shared advice and --brief."""
import itertools
import json
import re
import shutil

import logs
from conftest import SAMPLES, only_run, prose, report, run, runs, write


def shifted(step, seed, by=0.2):
    return logs.timer_log(logs.times(extra=lambda s: by * (s >= step), seed=seed))


def first_column(text):
    table = text.split("\n\n")[1]
    return re.findall(r"^\| `(.*?)`", table, re.MULTILINE)


def test_the_runs_of_a_job_stand_together():
    for seed, name in enumerate(["gpt-1", "vit-1", "gpt-2", "vit-2"]):
        write(f"{name}.log", shifted(100 + 50 * seed, seed))
    text = report("gpt-1.log", "gpt-2.log", "vit-1.log", "vit-2.log")
    assert first_column(text) == ["gpt-1.log", "gpt-2.log", "vit-1.log", "vit-2.log"]
    assert re.search(r"\| `vit-1.log` +\| +2 \| +2 \|", text)
    assert "away from the machine" not in " ".join(text.split())


def test_a_step_that_recurs_is_named_and_changes_no_finding():
    for seed, step in enumerate([200, 200, 202, 204, 120]):
        write(f"logs/run{seed}.log", shifted(step, seed))
    text = prose("logs")
    assert text.count("runs change pace") == 1 and "3 runs change pace at step 200." in text
    assert runs("logs")[0]["findings"] == runs("logs/run0.log")[0]["findings"]


def test_a_pause_that_recurs():
    for seed in range(3):
        write(f"logs/run{seed}.log",
              logs.timer_log(logs.times(extra=lambda s: 30 * (s == 137), seed=seed)))
    assert "3 runs pause at step 137." in prose("logs")


def test_shared_advice_stands_once():
    for seed in range(3):
        write(f"logs/run{seed}.log",
              logs.timer_log(logs.times(extra=lambda s: 2 * (s % 8 == 0), seed=seed)))
    text = prose("logs")
    assert text.count("**Fix:**") == 1 and text.count("holds here too") == 2
    assert text.count("To find the cause") <= 1
    assert all(run["findings"][0]["fix"] for run in runs("logs"))


def test_names_are_shortened_only_where_they_stay_distinct():
    same = "a-long-name-that-both-of-them-share/train.log"
    for seed, name in enumerate([f"old/{same}", f"new/{same}", "quite/another/long/path/x.log"]):
        write(f"logs/{name}", shifted(200, seed))
    text = report("logs")
    assert set(first_column(text)) == {f"old/{same}", f"new/{same}", "another/long/path/x.log"}
    assert len(set(re.findall(r"^## `(.*?)`", text, re.MULTILINE))) == 3


def test_the_overview_and_history_agree_on_the_time_lost():
    seconds = logs.times(extra=lambda s: 0.2 * (s > 200) + 30 * (s == 77))
    write("logs/two.log", logs.timer_log(seconds))
    write("logs/none.log", logs.timer_log(logs.times()))
    row = report("--db", "runs.db", "logs").splitlines()[4]
    lost = row.split("|")[3].strip()
    assert lost.startswith("1 min") and lost in report("history", "--db", "runs.db")


def test_the_demo_fits_two_screens():
    shutil.copytree(SAMPLES, "samples")
    text = report("--brief", "samples")
    assert len(text.splitlines()) <= 70 and max(map(len, text.splitlines())) <= 80
    assert "waits for the disk" in text
    assert all(f"samples/{path.name}/" in text for path in SAMPLES.iterdir() if path.is_dir())


def test_a_later_attempt_keeps_its_evaluations_in_place():
    epoch = (logs.tqdm_log(logs.times(20, 0.5), "new", "Training") + "\n"
             + logs.tqdm_log(logs.times(5, 0.5), "new", "Validation") + "\n")
    paths = [write(name, epoch * 2) for name in ("a.log", "b.log", "c.log")]
    rows = report("-f", "csv", "--one-run", *paths).splitlines()[1:]
    phases = [phase for phase, _ in itertools.groupby(row.split(",")[1] for row in rows)]
    assert phases == ["train", "eval"] * 6


def test_the_error_that_ends_an_attempt_is_not_put_into_the_next():
    crash = '  File "train.py", line 9, in step\n' * 30 + "RuntimeError: CUDA out of memory.\n"
    paths = [write("a.log", logs.timer_log(logs.times(100))),
             write("b.log", logs.timer_log(logs.times(80)) + crash),
             write("c.log", logs.timer_log(logs.times(100)))]
    (finding,) = only_run("--one-run", *paths)["findings"]
    assert finding["first_step"] == 80


def test_one_run_does_not_mix_steps_with_epochs():
    epochs = "".join(f"epoch {n} loss 0.5 time {60 + n % 3}.0s\n" for n in range(1, 40))
    paths = [write("a.log", logs.timer_log(logs.times(100))), write("b.log", epochs)]
    done = run("-f", "json", "--one-run", *paths, status=2)
    assert "b.log: its pace is in another unit" in done.stderr
    assert json.loads(done.stdout)["runs"][0]["steps"] == 100
