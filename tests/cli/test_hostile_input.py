"""Input that must not crash, hang or exhaust the program, tried under caps on memory and time."""
import os
import resource
import subprocess
import zlib

import logs
import pytest
from conftest import BINARY, DATA, SAMPLES, only_run, run, write

MEGABYTE = 1 << 20


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (400 * MEGABYTE, 400 * MEGABYTE))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def refusal(path):
    return run("-j1", path, status=2, preexec_fn=capped).stderr


def repeat(block, megabytes):
    with open("big.log", "wb") as file:
        for _ in range(megabytes):
            file.write(block * MEGABYTE)
    return "big.log"


@pytest.mark.unsanitized
def test_a_gigabyte_line():
    assert "longer than 16 MiB" in refusal(repeat(b"7", 1024))
    os.remove("big.log")


@pytest.mark.unsanitized
def test_only_carriage_returns():
    assert "empty" in refusal(repeat(b"\r", 100))
    os.remove("big.log")


@pytest.mark.unsanitized
def test_a_decompression_bomb():
    packer = zlib.compressobj(9, wbits=31)
    member = packer.compress(b"\n" * 16 * MEGABYTE) + packer.flush()
    assert "expands more than" in refusal(write("bomb.gz", member * 640))


def test_a_pattern_that_backtracks():
    path = write("a.log", ("step 1 " + "a" * 60 + "!\n") * 5000)
    assert "backtracks" in run("--pattern", r"(?<step>\d+) (a+)+$", path, status=2).stderr


def test_too_many_gpus():
    path = write("gpu.csv", "index, utilization.gpu [%]\n0, 5 %\n99999999999, 5 %\n")
    assert "more than 1024 GPUs" in run(path, status=2).stderr


@pytest.mark.parametrize("step, took", [
    ("9" * 30, "0.2"), ("2147483647", "0.2"), ("3", "0.2"), ("401", "nan"), ("401", "-5.0"),
    ("401", "1e999"), ("401", "inf"), ("401", "0.0000"),
])
def test_absurd_numbers_leave_the_pace_alone(step, took):
    log = logs.timer_log(logs.times())
    found = only_run(write("a.log", f"{log}iter {step} || Timer: {took} sec.\n"))
    assert found["verdict"] == "steady"
    assert found["wall_seconds"] == pytest.approx(80, rel=0.02)


def test_a_closed_pipe_is_quiet():
    reading, writing = os.pipe()
    os.close(reading)
    assert run(SAMPLES, stdout=writing, status=2).stderr == ""


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux")
def test_a_full_standard_output_is_an_error():
    with open("/dev/full", "w") as full:
        assert "No space" in run(SAMPLES, stdout=full, status=2).stderr


@pytest.mark.parametrize("path", sorted((DATA / "fuzz").glob("*")), ids=lambda path: path.name)
def test_what_the_fuzzers_found(path):
    write("pages/run.md", path.read_bytes())
    option = {"page": "--rules", "template": "--templates"}.get(path.name.split("-")[0])
    arguments = [option, "pages", SAMPLES / "logger-on"] if option else [path]
    assert subprocess.run([BINARY, *arguments], capture_output=True).returncode in (0, 2)
