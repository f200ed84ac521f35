"""A simulated project, in which code and documents quote a log."""
import json

import logs
from conftest import only_run, report, write

OTHERS = ["README.md", "README", "docs/Speed.RST", "train.py", "run.sh", "config.yaml",
          "CHANGELOG.txt"]


def test_only_the_logs_of_a_project_become_runs():
    for seed, name in enumerate(OTHERS + ["out/train.log", "out/train.py.o4711", "changes.log"]):
        write(f"project/{name}", logs.timer_log(logs.times(50, seed=seed)))
    found = json.loads(report("-f", "json", "project"))
    assert [run["path"] for run in found["runs"]] == [
        "project/changes.log", "project/out/train.log", "project/out/train.py.o4711"]
    assert (found["passed_over"], found["skipped"]) == (len(OTHERS), [])


def test_a_document_is_read_when_it_is_named():
    assert only_run(write("notes.md", logs.timer_log(logs.times(50))))["steps"] == 50
