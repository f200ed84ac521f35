"""What a page can do with no change to the C."""
import json
import re
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import logs
import pytest
from conftest import BINARY, ROOT, SAMPLES, only_run, run, runs, write

LOG = logs.timer_log(logs.times())


def built_with(old, new):
    """A copy of the program with other text in an embedded page, as a rebuild would give it."""
    program = Path(BINARY).read_bytes()
    assert old.encode() in program and len(new) <= len(old)
    copy = write("rebuilt", program.replace(old.encode(), new.ljust(len(old)).encode()))
    copy.chmod(0o755)
    return copy.resolve()


def rule(query, patterns="run", evidence="Seen."):
    return (f"# Mine\n\n- patterns: {patterns}\n\n```sql\n{query}\n```\n\n"
            f"## Evidence\n\n- {evidence}\n")


def evidence_of(found, name):
    (finding,) = [finding for finding in found["findings"] if finding["rule"] == name]
    return finding["evidence"]


@pytest.mark.parametrize("old, new", [("# Darknet", "# Darkest"),
                                      ("# How each framework", "# How any framework")])
def test_a_changed_built_in_page_redoes_stored_runs(old, new):
    def stored_verdict(program):
        done = subprocess.run([program, "--db", "runs.db", "-f", "json", "a.log"], check=True,
                              capture_output=True)
        return json.loads(done.stdout)["runs"][0]["verdict"]

    write("a.log", LOG)
    assert stored_verdict(BINARY) == "steady"
    with closing(sqlite3.connect("runs.db")) as store:
        store.executescript("UPDATE run SET verdict = 'stale'")
    assert stored_verdict(BINARY) == "stale"
    assert stored_verdict(built_with(old, new)) == "steady"


@pytest.mark.parametrize("view", ["steps", "events", "gpu_samples", "io_samples"])
def test_a_rule_sees_every_view_without_a_store(view):
    write("rules/mine.md", rule(f"SELECT count(*) AS n FROM {view} WHERE run_id = :run",
                                evidence="{{n}}"))
    counts = [[evidence_of(found, "mine") for found in runs("--rules", "rules", SAMPLES, *store)]
              for store in ([], ["--db", "runs.db"])]
    assert counts[0] == counts[1]
    assert any(count != ["0"] for count in counts[0])


def test_the_built_in_pages_name_nothing_unknown():
    pages = ["--rules", ROOT / "rules" / "pages", "--templates", ROOT / "templates"]
    assert run(*pages, write("a.log", LOG)).stderr == ""


def warnings_of(*arguments):
    """The place and the name in each warning."""
    return re.findall(r"stallscan: (\S+): warning: no .* is called '(.*)'", run(*arguments).stderr)


@pytest.mark.parametrize("patterns, query, evidence, warnings", [
    ("stall", "SELECT 1 AS own", "{{own}} {{wait_seconds:time}} {{torch_line}} {{no_logger}}", []),
    ("stall", "SELECT 1", "a wait of {{wait_secnds:time}}", [("11", "wait_secnds")]),
    ("stall", "SELECT 1", "{{! a note }}\n{{^hung}}{{/hung}}", [("12", "hung")]),
    ("stall", "SELECT 1", "{{>gpu-use}}", [("11", "gpu-use")]),
    ("stall", "SELECT 1", "{{wall_seconds}}", [("11", "wall_seconds")]),
    ("run", "SELECT 1", "{{wait_seconds}}", [("11", "wait_seconds")]),
    ("run", "SELECT json_extract(figures, '$.stride'),\njson_extract(figures, '$.strid') FROM this",
     "Seen.", [("7", "strid")]),
])
def test_a_rule_is_warned_of_names_that_it_cannot_see(patterns, query, evidence, warnings):
    write("rules/mine.md", rule(query, patterns, evidence))
    assert warnings_of("--rules", "rules", write("a.log", LOG)) == [
        (f"rules/mine.md:{line}", name) for line, name in warnings]


def test_a_template_with_unknown_names_is_warned_of_and_used():
    write("own/run.md", "{{&verdict}} {{settings.torch}}{{>signed}}\n{{figures.strid}}{{>sined}}\n")
    write("own/signed.md", "by us{{#wibble}}{{/}}")
    arguments = ["--templates", "own", write("a.log", LOG)]
    assert warnings_of(*arguments) == [("own/run.md:2", "strid"), ("own/run.md:2", "sined"),
                                       ("own/signed.md:1", "wibble")]
    assert run(*arguments).stdout.startswith("steady by us")


def test_a_users_words_add_to_the_built_in_ones():
    def log(label):
        return write("a.log", "".join(f"step {i} loss 0.{i} {label} 0.2{i % 3}\n"
                                      for i in range(1, 30)))

    write("formats/german.md", "# German\n\n```words\nduration  dauer\n```\n")
    run(log("dauer"), status=2)
    for label in ("dauer", "took"):
        assert only_run("--formats", "formats", log(label))["step_seconds"] == pytest.approx(0.21)
