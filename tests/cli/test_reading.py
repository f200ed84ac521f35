"""Logs as people have them."""
import bz2
import csv
import gzip
import io
import json
import lzma
import os
import shutil
import subprocess

import logs
import pytest
from conftest import DATA, SAMPLES, only_run, prose, report, run, serious, write

EXPECTED = json.loads((DATA / "expected.json").read_text())
LOG = logs.timer_log(logs.times())


@pytest.mark.parametrize("name", EXPECTED)
def test_layout_is_read(name):
    found = only_run(DATA / name)
    got = found | {"format": found["sources"][0]["formats"][0], "gpus": found["gpu"]["count"],
                   "util_mean": found["gpu"]["util_mean"],
                   "read_peak": found["io"]["read_peak_bytes_per_s"],
                   "attempts": found["figures"].get("attempts"),
                   "findings": [finding["pattern"] for finding in serious(found)]}
    for key, wanted in ({"findings": []} | EXPECTED[name]).items():
        is_number = isinstance(wanted, (int, float))
        assert got[key] == (pytest.approx(wanted, rel=0.04) if is_number else wanted), key


@pytest.mark.parametrize("model, tolerance", [("new", 0.02), ("old", 0.02), ("mean", 0.1)])
def test_true_step_times_come_back_from_a_smoothed_rate(model, tolerance):
    truth = logs.times(80, extra=lambda step: 1.5 * (step % 8 == 1))
    table = report("-f", "csv", write("bar.log", logs.tqdm_log(truth, model)))
    error = covered = 0
    for row in csv.DictReader(io.StringIO(table)):
        last, count = int(row["step"]), int(row["steps"])
        error += abs(float(row["seconds"]) - sum(truth[last - count:last]))
        covered += count
    assert covered == 80
    assert error < tolerance * sum(truth)


def test_a_timer_before_the_first_iter_belongs_to_the_next():
    path = write("a.log", "timer: 9.0 sec.\niter 0 || Loss: 2 || timer: 0.1 sec.\n"
                          "iter 10 || Loss: 2 || timer: 0.2 sec.\niter 20 || Loss: 2 || ")
    assert report("-f", "csv", path).split()[1:] == [
        "a,train,,0,1,9,", "a,train,,10,1,0.1,", "a,train,,20,1,0.2,"]


def zstd(data):
    return subprocess.run(["zstd"], input=data, capture_output=True, check=True).stdout


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, zstd])
def test_compression_is_recognised_by_content(compress):
    plain = report(write("train.log", LOG))
    assert report(write("train.log", compress(LOG.encode()))) == plain


def test_standard_input():
    assert only_run("-", input=LOG)["steps"] == 400


def comma_locale():
    """The environment of a locale that writes 0,5. It is built here, as few systems have one."""
    codes = "".join(f"<U{code:04X}> \\x{code:02x}\n" for code in range(128))
    write("ascii", f"<code_set_name> ANSI_X3.4-1968\nCHARMAP\n{codes}END CHARMAP\n")
    write("numbers", 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3\n'
                     "END LC_NUMERIC\n")
    subprocess.run(["localedef", "--force", "-f", "./ascii", "-i", "./numbers", "./comma"],
                   capture_output=True)  # it complains of the categories that are left out
    environment = os.environ | {"LOCPATH": os.getcwd(), "LC_ALL": "comma"}
    assert subprocess.check_output(["printf", "%.1f", "1"], env=environment) == b"1,0"
    return environment


@pytest.mark.skipif(not shutil.which("localedef"), reason="needs glibc's localedef")
@pytest.mark.parametrize("form", ["md", "json", "csv"])
def test_the_locale_and_the_time_zone_change_nothing(form):
    abroad = comma_locale() | {"TZ": "JST-9"}
    at_home = os.environ | {"LC_ALL": "C", "TZ": "UTC0"}
    same = report("-f", form, SAMPLES, env=abroad) == report("-f", form, SAMPLES, env=at_home)
    assert same  # a diff of reports this long would take minutes


def test_the_report_states_what_was_inferred_and_skipped():
    text = prose(write("a.log", "hello\n" + (DATA / "lines/cumulative.log").read_text()))
    assert "12 lines used, 1 skipped" in text
    assert "step from `step`, the time so far from `elapsed`" in text
    assert "Clock trusted: the log's elapsed time" in text


def test_failed_inference_suggests_a_pattern_that_works():
    path = write("a.log", "".join(f"step {i} loss 0.{i} zeit 0.25\n" for i in range(1, 30)))
    message = run(path, status=2).stderr
    assert "loss 0.15 zeit" in message
    pattern = message.split("--pattern '")[1].split("'")[0].replace("LABEL", "zeit")
    assert only_run("--pattern", pattern, path)["step_seconds"] == 0.25


def test_bar_and_steps_per_epoch_correct_a_guess():
    path = write("a.log", logs.tqdm_log(logs.times(30), "new", "Training: ") + "\n"
                 + logs.tqdm_log(logs.times(40, 0.6), "new", "Loading: "))
    assert only_run(path)["steps"] == 30
    assert only_run("--bar", "Loading", path)["steps"] == 40
    assert only_run("--steps-per-epoch", "100", write("b.log", LOG))["figures"]["epochs"] == 4


def test_a_users_format_page():
    write("pages/mine.md", "# Mine\n\n```pattern\n#(?<step>\\d+) ~(?<last_ms>\\d+)\n```\n")
    path = write("a.log", "".join(f"#{i} ~250\n" for i in range(30)))
    assert only_run("--formats", "pages", path)["step_seconds"] == 0.25
    assert "Mine" in report("formats", "--formats", "pages")
    write("pages/mine.md", "# Mine\n\n```pattern\n(?<speed>\\d+)\n```\n")
    assert "pages/mine.md:4: no field" in run("--formats", "pages", path, status=2).stderr


@pytest.mark.parametrize("content, reason", [
    (b"", "empty"),
    (bytes(range(256)) * 40, "binary"),
    (b"Dear diary,\nnothing ran today.\n", "no step times"),
    (b"\x18\0\0\0\0\0\0\0abcd\x09\0\0\0\0\0\0\0\0\x1a\x0dbrain.Event:2", "damaged at byte 0"),
    (b"0, 107.73, 55, 2625, 2\n" * 9, "nvidia-smi --query-gpu"),
    (b"Downloading: 100%|##| 44M/44M [00:04<00:00, 11.0MB/s]\n", "--bar"),
    (b"".join(b"2026-03-14 10:00:%02d GET /page/%d 200\n" % (i, i) for i in range(50)), "no step"),
    (gzip.compress(LOG.encode())[:300], "damaged"),
])
def test_an_unusable_file_gets_one_line_with_its_reason(content, reason):
    done = run(write("bad.txt", content), status=2)
    assert done.stdout == ""
    (line,) = done.stderr.splitlines()
    assert "bad.txt" in line and reason in line


def test_the_other_files_are_still_reported():
    done = run("-f", "json", write("empty.txt", ""), write("good.log", LOG))
    assert json.loads(done.stdout)["skipped"] == [{"path": "empty.txt", "reason": "empty file"}]
    done = run("missing.log", "good.log", status=2)
    assert "missing.log: No such file" in done.stderr and "`good.log`: steady" in done.stdout
