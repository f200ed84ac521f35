"""Each file is read once, whatever it holds and whatever lies beside it. All logs are simulated."""
import csv
import gzip
import io
import os
from pathlib import Path

import logs
import pytest
from conftest import SAMPLES, only_fault, only_run, report, runs, write

GPU_HEADER = "timestamp, index, utilization.gpu [%], memory.used [MiB], clocks.current.sm [MHz]\n"


def stamp(second):
    return f"2026/07/14 10:{second // 60:02}:{second % 60:02}.000"


def gpu_rows(second, clocks):
    return "".join(f"{stamp(second)}, {index}, 98 %, 9000 MiB, {clock} MHz\n"
                   for index, clock in enumerate(clocks))


def capture(seconds, clocks):
    return GPU_HEADER + "".join(gpu_rows(second, clocks) for second in seconds)


def step_line(second):
    return f"{stamp(second)} step {second} loss 0.{second + 100}\n"


def bytes_read_by(*arguments):
    """Linux adds what a finished child read to its parent's count."""
    def so_far():
        return int(Path("/proc/self/io").read_text().split()[1])
    before = so_far()
    report(*arguments, "-o", "out.md")
    return so_far() - before


@pytest.mark.skipif(not os.path.exists("/proc/self/io"), reason="needs Linux")
@pytest.mark.parametrize("options", [[], ["--db", "runs.db"]])
def test_a_log_beside_its_telemetry_is_read_once(options):
    write("gpu.csv", capture(range(60), [1800]))
    small = write("a/train.log", logs.timer_log(logs.times()))
    large = write("b/train.log", logs.timer_log(logs.times(100_000, extra=lambda s: s % 8 == 1)))
    overhead = bytes_read_by("--one-run", small, "gpu.csv", *options)
    read = bytes_read_by("--one-run", large, "gpu.csv", *options) - overhead
    assert read / large.stat().st_size == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("pack", [
    str.encode, lambda text: gzip.compress(text.encode()), lambda text: text.encode("utf-16"),
    lambda text: text.replace("\n", "\r\n\r\n").encode("utf-8-sig")])
def test_quoted_lines_are_found_again(pack):
    text = logs.timer_log(logs.times(30_000, extra=lambda step: 900 * (step == 23_456)))
    packed = pack(text)
    spacing = 2 if b"\r\n\r\n" in packed[:200] else 1
    quotes = only_fault(write("train.log", packed))["lines"]
    assert len(quotes) == 5 and "900." in quotes[2]["text"]
    for quote in quotes:
        assert text.splitlines()[(quote["line"] - 1) // spacing] == quote["text"]


def test_runs_past_the_memory_budget_come_back_whole():
    for number in range(4):
        pause = 10_000 * (number + 1)
        write(f"logs/{number}.log",
              logs.timer_log(logs.times(200_000, extra=lambda step: 9000 * (step == pause))))
    found = runs("logs", "-j1")
    assert [each["steps"] for each in found] == [200_000] * 4
    assert found[3] == only_run("logs/3.log")


def test_one_file_yields_steps_and_telemetry():
    found = only_run(write("job.out", GPU_HEADER + "".join(
        gpu_rows(second, [1800]) + step_line(second) for second in range(1, 60))))
    assert (found["step_seconds"], found["gpu"]["count"]) == (1, 1)
    assert found["figures"]["gpu_aligned"]


def test_two_nodes_keep_their_own_gpus():
    write("run/train.log", "".join(map(step_line, range(1, 60))))
    write("run/n0.csv", capture(range(60), [1800, 1800]))
    write("run/n1.csv", capture(range(60), [1800, 900]))
    assert only_run("run")["gpu"]["count"] == 4
    finding = only_fault("run")
    assert finding["pattern"] == "straggler" and "GPU 1 of `n1`" in finding["summary"]


def test_captures_that_follow_each_other_are_one_machine():
    write("run/train.log", "".join(map(step_line, range(1, 120))))
    write("run/first.csv", capture(range(60), [1800, 1800]))
    write("run/second.csv", capture(range(60, 120), [1800, 1800]))
    found = only_run("run")
    assert (found["gpu"]["count"], found["figures"]["gpu_samples"]) == (2, 240)


def test_each_task_keeps_its_figures():
    report("--db", "runs.db", SAMPLES / "jitter-6-workers")
    table = report("sql", "--db", "runs.db", "-f", "csv",
                   "SELECT entity, avg(value) AS wait FROM samples "
                   "WHERE kind = 'task' AND measure = 'io_wait' GROUP BY entity HAVING wait > 30")
    assert len(list(csv.DictReader(io.StringIO(table)))) == 6
