"""Causes from the host's samples and from stacks. The recordings that the tests write are
simulated; those in samples/ and tests/data/recordings are real."""
import itertools
from datetime import datetime, timedelta

import pytest
from conftest import DATA, SAMPLES, only_fault, only_run, prose, run, serious, write

START = datetime(2026, 3, 2, 10)
HEADING = """stallscan recording, version 1
columns machine cpu swap_in throttled cores memory_available job_cpu
columns process cpu cpu_wait disk_wait read write memory major_faults threads
fact machine_cores 8
fact device CPU
born 10 9 started python train.py
"""
CALM = {"cpu": 99, "wait": 1, "write": 300, "memory": 900, "faults": 0, "swap": 0, "capped": "-",
        "others": 0, "free": 20000, "worker": 30, "worker_disk": 0}
MODEL = "<module> (train.py:90);train (train.py:60);forward (torch/nn/modules/conv.py:553)"


def stamp(seconds):
    return (START + timedelta(seconds=seconds)).isoformat(" ", "milliseconds")


def recording(state=lambda second: {}, paces=None, folder="rec"):
    paces = [0.25] * 480 if paces is None else paces
    text = HEADING + "".join(f"born {11 + w} 10 forked pt_data_worker train.py\n" for w in range(4))
    for second in range(1, int(sum(paces) or 120)):
        now = {**CALM, **state(second)}
        own = now["cpu"] + 4 * now["worker"]
        text += (f"at {stamp(second)}\np 10 {now['cpu']} {now['wait']} 0 0 {now['write']} "
                 f"{now['memory']} {now['faults']} 9\n")
        text += "".join(f"p {11 + w} {now['worker']} 0 {now['worker_disk']} 900000 0 400 0 1\n"
                        for w in range(4))
        text += (f"m 0 {(own + now['others']) / 8} {now['swap']} {now['capped']} 8 {now['free']} "
                 f"{own}\n")
    write(f"{folder}/samples.txt", text)
    write(f"{folder}/output.log", "".join(
        f"{stamp(clock)} step {step} loss 0.5\n"
        for step, clock in enumerate(itertools.accumulate(paces), 1)))
    return folder


def stacks(counts):
    return write("rec/stacks.txt", "".join(f"{stack} {count}\n" for stack, count in counts.items()))


@pytest.mark.parametrize("folder, cause, said", [
    (SAMPLES / "recorded-jpeg-workers", "dataloader", "None of the 2 cores is free"),
    (SAMPLES / "recorded-histograms", "logging", "faults.py:92"),
    (DATA / "recordings" / "spawn", "worker-startup", "worker processes start"),
    (DATA / "recordings" / "save", "checkpoint", "faults.py:89"),
    (DATA / "recordings" / "threads", "threads", "OMP_NUM_THREADS=2"),
    (DATA / "recordings" / "neighbour", "contention", "Other programs use"),
    (DATA / "recordings" / "metric", "own-code", "faults.py:65"),
    (DATA / "recordings" / "leak", "own-code", "faults.py:97"),
], ids=lambda value: getattr(value, "name", ""))
def test_a_real_fault_gets_its_cause(folder, cause, said):
    assert serious(only_run(folder))[0]["cause"] == cause and said in prose(folder)


def test_a_cost_that_only_stacks_show_comes_out_of_the_healthy_time():
    found = only_run(SAMPLES / "recorded-histograms")
    assert found["lost_seconds"] == pytest.approx(0.49 * found["wall_seconds"], rel=0.03)
    assert sum(part["seconds"] for part in found["budget"]) == pytest.approx(found["wall_seconds"])


def test_a_real_healthy_run_gets_no_warning():
    found = only_run(DATA / "recordings" / "none")
    assert found["findings"] == [] and "cpu-wait" in found["ruled_out"]


def test_a_calm_recording_is_one_steady_run_with_its_workers():
    found = only_run(recording())
    assert (found["verdict"], int(found["settings"]["workers"])) == ("steady", 4)


THROUGHOUT = {
    "dataloader": {"cpu": 40, "worker": 99},
    "storage": {"cpu": 30, "worker": 5, "worker_disk": 100},
    "contention": {"cpu": 55, "wait": 45, "others": 600},
    "cpu-limit": {"cpu": 55, "wait": 45, "capped": 90},
    "threads": {"cpu": 650, "wait": 2400},
    "swap": {"cpu": 30, "swap": 3e7, "faults": 900},
}


@pytest.mark.parametrize("cause", THROUGHOUT)
@pytest.mark.parametrize("paces", [None, []], ids=["steady steps", "no step times"])
def test_a_fault_that_lasts_throughout_shows_in_the_samples(cause, paces):
    assert only_fault(recording(lambda _: THROUGHOUT[cause], paces))["cause"] == cause


@pytest.mark.parametrize("cause", [cause for cause in THROUGHOUT if cause != "threads"])
def test_a_fault_that_sets_in_is_one_finding(cause):
    fault = only_fault(recording(lambda second: THROUGHOUT[cause] if second > 60 else {},
                                 [0.25] * 240 + [0.5] * 120))
    assert (fault["pattern"], fault["cause"]) == ("shift", cause)


def test_busy_workers_are_told_how_many_cores_are_free():
    assert "towards 7" in prose(recording(lambda _: THROUGHOUT["dataloader"]))


@pytest.mark.parametrize("state", [{"others": 500}, {"swap": 3e7}, {"capped": 90}, {"worker": 70}])
def test_what_costs_the_job_nothing_is_no_fault(state):
    assert serious(only_run(recording(lambda _: state))) == []


def test_bursts_of_writes_are_checkpoints():
    paces = ([0.25] * 79 + [3.25]) * 6
    folder = recording(lambda second: {"write": 2e8} if second % 23 in (21, 22, 0) else {}, paces)
    assert only_fault(folder)["cause"] == "checkpoint"


@pytest.mark.parametrize("free, causes", [(1500, ["memory-growth"]), (90000, [])])
def test_climbing_memory_matters_near_the_limit(free, causes):
    folder = recording(lambda second: {"memory": 900 + 10 * second, "free": free - 10 * second})
    assert [fault["cause"] for fault in serious(only_run(folder))] == causes


@pytest.mark.parametrize("frames, cause", [
    ("log (wandb/sdk/wandb_run.py:1800)", "logging"),
    ("save (torch/serialization.py:900)", "checkpoint"),
    ("__next__ (torch/utils/data/dataloader.py:700);load (data.py:12)", "dataloader"),
    ("score (metrics.py:7)", "own-code")])
def test_stacks_are_known_by_their_packages(frames, cause):
    stacks({MODEL: 400, f"<module> (train.py:90);train (train.py:66);{frames}": 600})
    fault = only_fault(recording())
    assert (fault["cause"], round(fault["share"], 1)) == (cause, 0.6)


@pytest.mark.parametrize("counts", [
    {"<module> (train.py:90);attend (train.py:30)": 1000},
    {MODEL: 300, "<module> (train.py:2);_find_and_load (<frozen importlib._bootstrap>:1360)": 700},
    {MODEL: 300, "_worker_loop (torch/utils/data/_utils/worker.py:358);load (data.py:12)": 700},
], ids=["a model without modules", "imports", "workers"])
def test_other_stacks_are_no_hot_spot(counts):
    recording()
    stacks(counts)
    assert serious(only_run("rec")) == []


def test_without_gpu_samples_a_line_of_the_script_is_only_a_note():
    (note,) = only_run(stacks({MODEL: 300, "<module> (a.py:9);train (a.py:6)": 700}))["findings"]
    assert (note["cause"], note["severity"]) == ("own-code", "info")


def test_a_busy_gpu_makes_the_line_that_waits_for_it_no_hot_spot():
    recording()
    stacks({MODEL: 300, "<module> (train.py:90);train (train.py:66)": 700})
    write("rec/gpu.csv", "timestamp, utilization.gpu [%]\n" + "".join(
        f"{stamp(second).replace('-', '/')}, 97 %\n" for second in range(120)))
    assert serious(only_run("rec")) == []


def test_the_slowest_node_speaks_for_the_job():
    recording(folder="rec/node-0")
    recording(lambda _: THROUGHOUT["contention"], folder="rec/node-1")
    assert only_fault("rec")["cause"] == "contention"


def test_a_newer_format_is_refused():
    newer = write("samples.txt", HEADING.replace("version 1", "version 2"))
    assert "newer stallscan" in run(newer, status=2).stderr


@pytest.mark.parametrize("tool", ["top", "pidstat", "vmstat"])
@pytest.mark.parametrize("blank", [" ", "\u00a0"], ids=["as written", "from a forum"])
def test_a_real_capture_of_a_busy_machine_is_read(tool, blank):
    text = (DATA / "host" / f"{tool}.txt").read_text()
    found = only_run(write("a.txt", text.replace(" ", blank)))
    figures = found["figures"]
    assert found["sources"][0]["formats"] == [tool] and found["verdict"] != "steady"
    assert figures.get("machine_cpu", 0) > 90 or figures["job_cores"] > 1.5


def test_iostats_cpu_lines_are_read():
    poll = ("avg-cpu:  %user   %nice %system %iowait  %steal   %idle\n"
            " 60.0 0.0 10.0 5.0 0.0 25.0\n\n"
            "Device r/s rkB/s r_await %util\nsda 10.0 80.0 0.2 3.0\n\n")
    figures = only_run(write("run.io", poll * 30))["figures"]
    assert (figures["machine_cpu"], figures["machine_io_wait"]) == (70, 5)
