"""Runs of Weights & Biases. Those that the tests write are simulated."""
import itertools
import json
import os

import logs
import pytest
from conftest import DATA, only_fault, only_run, report, run, serious, write
from trackers import START, field, history, items, output, stats, wandb

PACE = 0.2
CLOCK = [0, *itertools.accumulate(logs.times(400, PACE))]
STEPS = range(1, len(CLOCK))
FOLDER = "wandb/run-20260302_100000-ab12cd34"


def save(records):
    return write(f"{FOLDER}/run-ab12cd34.wandb", wandb(records))


def losses():
    return [history(CLOCK[step], step, loss=0.5) for step in STEPS if step % 5 == 0]


def test_a_recorded_run_has_its_saves_from_the_console():
    fault = only_fault(DATA / "trackers" / "run-saves.wandb")
    assert (fault["period_steps"], fault["cause"]) == (30, "checkpoint")


def test_a_recorded_bar_times_the_steps_where_the_history_has_only_epochs():
    found = only_run(DATA / "trackers" / "run-bar.wandb")
    assert found["sources"][0]["formats"] == ["wandb+tqdm"]
    assert [fault["pattern"] for fault in serious(found)] == ["ramp"]


HISTORIES = {
    "a step that is passed": losses(),
    "two calls a step": [history(CLOCK[step], 2 * step - 2 + call, **{key: 0.5}) for step in STEPS
                         for call, key in enumerate(["loss", "lr"])],
    "a key for the steps": [history(CLOCK[n * 10], n - 1, loss=0.5, **{"train/global_step": n * 10})
                            for n in range(1, 41)],
    "a declared key": [field(12, field(2, "*") + field(4, "tick"))] + [
        history(CLOCK[n * 10], n - 1, loss=float("nan"), tick=n * 10) for n in range(1, 41)],
    "lines in fragments": [output(CLOCK[step], piece) for step in STEPS
                           for piece in (f"step {step}", " loss 0.5", "\n")],
    "a record that spans blocks": [history(0, 0, note="x" * 70000), *losses()],
}


@pytest.mark.parametrize("case", HISTORIES)
def test_the_step_time_is_found(case):
    assert only_run(save(HISTORIES[case]))["step_seconds"] == pytest.approx(PACE, rel=0.03)


def test_a_runs_folder_and_its_link_are_one_run_by_its_own_name():
    save([field(17, field(1, "ab12cd34") + field(8, "misty-sun-3")), *losses()])
    write(f"{FOLDER}/files/output.log", logs.timer_log(logs.times()))
    write("wandb/debug-internal.log", logs.stamped_log(logs.times(90)))
    os.symlink(os.path.basename(FOLDER), "wandb/latest-run")
    assert only_run(".")["name"] == "misty-sun-3"
    assert report(".").startswith("## `misty-sun-3`")


def cards(marked, **by_index):
    """Each card is its use, its memory, and its memory in the first sample."""
    return [stats(second, {
        f"gpu.{prefix}{index[1:]}.{key}": value for index, (use, memory, first) in by_index.items()
        for prefix in ["", "process."][:1 + (index == marked)]
        for key, value in (("gpu", use), ("memoryAllocated", memory if second else first))})
        for second in range(0, 80, 4)]


@pytest.mark.parametrize("records, count, use", [
    (cards(None, g0=(0, 0, 0), g1=(90, 50, 50)), 1, 90),
    (cards("g1", g0=(20, 70, 70), g1=(90, 50, 50), g2=(92, 51, 51)), 2, 91),
    (cards(None, g0=(20, 70, 70), g1=(90, 50, 0)), 1, 90),
])
def test_other_peoples_and_idle_cards_are_left_out(records, count, use):
    assert only_run(save(losses() + records))["gpu"] == {"count": count, "util_mean": use}


def test_memory_that_grows_with_the_step_time_is_the_cause():
    clock = [0, *itertools.accumulate(logs.times(400, extra=lambda step: step / 2000))]
    records = [history(clock[step], step, loss=0.5) for step in STEPS] + [
        stats(second, {"proc.memory.rssMB": 900 + 10 * second}) for second in range(0, 120, 3)]
    assert only_fault(save(records))["cause"] == "memory-growth"


@pytest.mark.parametrize("form", ["md", "json", "html", "csv"])
def test_no_names_arguments_or_keys_reach_a_report(form):
    config = field(4, items(1, {"hub_token": "opensesame", "num_workers": 6}))
    environment = field(5, "--key=opensesame") + field(10, "alice@example.org") + field(13, "alice")
    records = [field(17, config + field(13, "gpubox")), field(26, environment)] + [
        output(CLOCK[step], f"alice on gpubox: step {step} loss 0.5\n") for step in STEPS]
    text = report("-f", form, save(records))
    assert [word for word in ("opensesame", "alice", "gpubox") if word in text] == []
    assert only_run(".")["settings"]["workers"] == "6"


def test_a_damaged_block_is_skipped_and_a_cut_one_is_no_damage():
    data = wandb([history(CLOCK[step], step, loss=0.5, note="x" * 300) for step in STEPS])
    cut = only_run(write("cut.wandb", data[:-50]))
    damaged = only_run(write("damaged.wandb", data[:40000] + b"?" + data[40001:]))
    assert cut["figures"]["last_step"] == 399 and "damaged" not in cut["sources"][0]["assumed"]
    assert damaged["figures"]["last_step"] == 400
    assert "damaged record at byte 39" in damaged["sources"][0]["assumed"]


def test_the_older_json_lines_make_one_run():
    write("old/wandb-history.jsonl", "".join(
        json.dumps({"loss": float("nan"), "_step": step, "_timestamp": START + CLOCK[step]}) + "\n"
        for step in STEPS if step % 5 == 0))
    write("old/wandb-events.jsonl", "".join(
        json.dumps({"system.gpu.0.gpu": 88, "_timestamp": START + n * 10}) + "\n"
        for n in range(8)))
    found = only_run(".")
    assert found["step_seconds"] == pytest.approx(PACE, rel=0.03)
    assert found["gpu"] == {"count": 1, "util_mean": 88}


def chart(axis, key, row):
    twins = [f'"a, b - {key}{end}"' for end in ("", "__MIN", "__MAX")]
    return write("export.csv", f'"{axis}",{",".join(twins)}\n' + "".join(
        '"{0}","{1}","{1}","{1}"\n'.format(*row(step)) for step in STEPS if step % 7 in (0, 3)))


def test_the_web_export_is_read_if_it_has_a_clock():
    found = only_run(chart("Relative Time (Process)", "_step", lambda step: (CLOCK[step], step)))
    assert (found["name"], found["step_seconds"]) == ("a, b", pytest.approx(PACE, rel=0.03))
    assert "no clock" in run(chart("Step", "loss", lambda step: (step, 0.5)), status=2).stderr
