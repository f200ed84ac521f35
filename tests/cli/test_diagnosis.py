"""What the report concludes, from planted faults."""
import json
from datetime import timedelta

import logs
import pytest
from conftest import SAMPLES, only_fault, only_run, prose, report, run, runs, serious, write

SHIFT = logs.times(extra=lambda step: 0.3 * (step > 250))  # at 50 s


@pytest.mark.parametrize("name, pattern, cause, lost, advice", [
    ("jitter-8-workers", "periodic", "dataloader", 46.7, "fewer workers only changes the period"),
    ("jitter-6-workers", "periodic", "storage", 78.7, "equals the number of loader workers"),
    ("slows-within-epoch", "ramp", "unknown", 71.8, "sorted by length"),
    ("sudden-slowdown", "shift", "unknown", 1433, "stallscan record"),
    ("sudden-slowdown-downclocked", "shift", "throttle", 1433, "From step 15250"),
    ("waits-between-epochs", "boundary", "worker-startup", 120.5, "persistent_workers=True"),
    ("logger-on", "untimed", "unknown", 161.2, "every experiment logger off"),
])
def test_the_founding_threads(name, pattern, cause, lost, advice):
    finding = only_fault(SAMPLES / name)
    assert (finding["pattern"], finding["cause"]) == (pattern, cause)
    assert finding["lost_seconds"] == pytest.approx(lost, rel=0.05)
    assert advice in prose(SAMPLES / name)


def test_steady_and_too_little_differ():
    assert only_run(SAMPLES / "logger-off")["verdict"] == "steady"
    assert only_run(write("a.log", logs.timer_log(logs.times(6))))["verdict"] == "too-little"


def test_the_budget_has_each_part_as_written():
    def validates(step):
        return step in (101, 201, 301)

    seconds = logs.times(extra=lambda step: 6 * (step == 2) + 4 * validates(step)
                         + 10 * (step == 77) + 0.3 * (step > 350) + 0.5 * (step == 150))
    log = logs.stamped_log(seconds, before=lambda step: validates(step) and "running validation")
    found = only_run(write("a.log", log))
    # No timestamp comes before the first step, so it is not timed.
    assert found["wall_seconds"] == pytest.approx(sum(seconds[1:]), abs=0.01)
    assert {part["part"]: part["seconds"] for part in found["budget"]} == pytest.approx(
        {"startup": 6, "healthy": sum(logs.times()[1:]), "evaluation": 12, "shift": 15,
         "stall": 10, "unaccounted": 0.5}, abs=0.25)


def test_several_faults_are_told_apart_and_ranked():
    seconds = logs.times(extra=lambda step: 0.2 * (step > 300) + 3 * (step % 30 == 0)
                         + 10 * (step == 77))
    log = logs.stamped_log(seconds, before=lambda step: step % 30 == 0 and "saving checkpoint")
    found = [(finding["pattern"], finding["cause"], round(finding["lost_seconds"]))
             for finding in serious(only_run(write("a.log", log)))]
    assert found == [("periodic", "checkpoint", 39), ("shift", "unknown", 20),
                     ("stall", "unknown", 10)]


def test_evaluation_and_accumulation_are_work():
    seconds = logs.times(extra=lambda step: 8 * (step % 70 == 0) + 0.2 * (step % 4 == 0))
    log = logs.stamped_log(seconds, before=lambda step: step % 70 == 0 and "running validation")
    found = only_run(write("a.log", "gradient_accumulation_steps=4\n" + log))
    assert {f["cause"] for f in found["findings"]} == {"evaluation", "accumulation"}
    assert (found["verdict"], found["lost_seconds"]) == ("steady", 0)


def test_a_sampled_log_aliases_the_period():
    path = write("a.log", logs.timer_log(logs.times(2000, extra=lambda s: s % 8 == 0), every=10))
    unsure, sure = only_fault(path), only_fault("--workers", "8", path)
    assert (unsure["period_steps"], unsure["confidence"]) == (40, "low")
    assert (sure["period_steps"], sure["confidence"]) == (8, "high")
    assert sure["lost_seconds"] == pytest.approx(250, rel=0.05)


def test_data_time():
    log = logs.stamped_log(logs.times(), suffix=lambda step: " data_time 0.120")
    finding = only_fault(write("a.log", log))
    assert (finding["pattern"], finding["cause"]) == ("data-wait", "dataloader")
    assert finding["speedup"] == pytest.approx(2.5, rel=0.05)


def test_a_log_of_epoch_times_alone():
    log = "".join(f"epoch {n} loss 0.5 took {100 + 9 * n + n % 2} s\n" for n in range(1, 25))
    found = only_run(write("a.log", log))
    assert (found["unit"], serious(found)[0]["pattern"]) == ("epoch", "drift")


@pytest.mark.parametrize("slow, cause", [
    (dict(clock=600, reasons=0x20), "throttle"),
    (dict(memory=19000), "contention"),
    (dict(memory=24400, power=120), "memory-spill"),
    ({}, "unknown"),
])
@pytest.mark.parametrize("hours", [0, -8, 5.5])
def test_telemetry_names_the_cause_across_time_zones(slow, cause, hours):
    write("train.log", logs.stamped_log(SHIFT))
    write("gpu.csv", logs.gpu_csv(sum(SHIFT), lambda second, gpu: slow if second > 50 else {},
                                  start=logs.START + timedelta(hours=hours)))
    finding = only_fault(".")
    assert (finding["first_step"], finding["cause"]) == (251, cause)
    assert finding["figures"]["aligned"]


def test_throttling_at_another_time_is_not_the_cause():
    write("train.log", logs.stamped_log(SHIFT))
    write("gpu.csv", logs.gpu_csv(sum(SHIFT), lambda at, gpu: dict(reasons=0x20 * (at < 40))))
    causes = {finding["pattern"]: finding["cause"] for finding in serious(only_run("."))}
    assert causes == {"shift": "unknown", "gpu-throttle": "throttle"}


@pytest.mark.parametrize("state, pattern", [
    (lambda second, gpu: dict(util=0) if second % 4 else {}, "gpu-idle"),
    (lambda second, gpu: dict(reasons=0x40), "gpu-throttle"),
    (lambda second, gpu: dict(memory=24500, power=100) if second > 30 else {}, "gpu-memory"),
    (lambda second, gpu: dict(clock=900) if gpu == 2 else {}, "straggler"),
])
def test_telemetry_alone(state, pattern):
    assert only_fault(write("gpu.csv", logs.gpu_csv(90, state, gpus=4)))["pattern"] == pattern


def test_idle_time_before_and_after_the_job_is_no_fault():
    capture = logs.gpu_csv(200, lambda second, gpu: {} if 60 < second < 120 else dict(util=0))
    assert only_run(write("gpu.csv", capture))["findings"] == []


def test_ranks_form_one_run_and_show_a_straggler():
    for rank in range(4):
        write(f"rank{rank}.log", logs.timer_log(logs.times(pace=0.3 if rank == 2 else 0.2)))
    finding = only_fault(".")
    assert (finding["pattern"], finding["figures"]["rank"]) == ("straggler", 2)


def test_no_run_borrows_anothers_telemetry():
    throttled = logs.gpu_csv(sum(SHIFT), lambda second, gpu: dict(reasons=0x20 * (second > 50)))
    write("run1.log", logs.stamped_log(SHIFT))
    write("run2.log", logs.stamped_log(SHIFT) + "done\n")
    write("run1.csv", throttled)
    write("stray.csv", throttled + "\n")
    causes = {found["name"]: serious(found)[0]["cause"] for found in runs(".")}
    assert causes == {"run1": "throttle", "run2": "unknown", "stray": "throttle"}
    assert len(runs("--one-run", "run2.log", "stray.csv")) == 1


def test_a_capture_from_another_day_stands_alone():
    write("train.log", logs.stamped_log(SHIFT))
    write("train.csv", logs.gpu_csv(100, start=logs.START + timedelta(days=3)))
    assert len(runs(".")) == 2


def test_a_folder_gives_each_run_what_it_gets_alone():
    assert runs(SAMPLES) == sorted((only_run(folder) for folder in SAMPLES.glob("*/")
                                    if folder.is_dir()), key=lambda found: found["path"])


def test_an_error_is_tied_to_its_step_and_dates_a_hang():
    ending = f"{logs.stamp(680)} [Rank 1] Watchdog caught collective operation timeout\n"
    hang, message = only_run(write("a.log", logs.stamped_log(logs.times()) + ending))["findings"]
    assert (hang["pattern"], round(hang["lost_seconds"])) == ("stall", 600)
    assert (message["rule"], message["first_step"]) == ("nccl-timeout", 400)


def test_the_fix_uses_the_frameworks_option():
    log = logs.timer_log(logs.times(extra=lambda step: step % 8 == 0))
    assert "`dataloader_num_workers`" in prose(write("a.log", "***** Running training\n" + log))


def test_fail_on():
    run("--fail-on", "critical", SAMPLES / "logger-on", status=1)
    run("--fail-on", "warning", SAMPLES / "logger-off", status=0)


def compare(before, after):
    text = report("compare", "-f", "json", SAMPLES / before, SAMPLES / after)
    return json.loads(text)["comparison"]


def test_compare_the_logger():
    pace = compare("logger-off", "logger-on")["pace"]
    assert pace["ratio"] > 5 and pace["outside_timer_share"] > 0.99 and pace["margin"] < 0.3
    assert compare("logger-on", "logger-off")["findings"][0]["change"] == "went"
    assert compare("logger-on", "logger-on")["pace"]["verdict"] == "same"


def test_compare_the_workers():
    text = prose("compare", SAMPLES / "jitter-8-workers", SAMPLES / "jitter-6-workers")
    assert "31% slower" in text
    assert "period went from 8 to 6, matching the new worker count" in text
    assert "`workers` | not stated | `6`" in text


def test_compare_goes_by_samples_when_the_batch_size_changes():
    write("old.log", "batch_size=32\n" + logs.timer_log(logs.times(pace=0.2)))
    write("new.log", "batch_size=128\n" + logs.timer_log(logs.times(pace=0.4)))
    assert prose("compare", "old.log", "new.log").startswith("## Per sample, after is 2x faster")


def test_a_change_inside_a_pastes_gap_is_not_dated():
    lines = logs.timer_log(SHIFT, every=10).splitlines(keepends=True)
    text = prose(write("a.log", "".join(lines[:3] + ["...\n"] + lines[-3:])))
    assert "somewhere between steps 30 and 380" in text and "sudden" not in text


def users_rule(query):
    write("mine/long.md", f"# Long\n\n- patterns: run\n\n```sql\n{query}\n```\n\n"
                          "## Headline\n\nit has {{count}} steps\n")
    return ["--rules", "mine", SAMPLES / "logger-off"]


def test_a_users_rule():
    finding = only_fault(*users_rule(
        "SELECT sum(steps) AS count, 'warning' AS severity FROM steps WHERE run_id = :run"))
    assert (finding["rule"], finding["title"]) == ("long", "it has 590 steps")
    assert "Long" in report("rules", "--rules", "mine")
    assert report("rules", "slow-storage").startswith("# The loader waits for the disk")


@pytest.mark.parametrize("query, complaint", [
    ("DELETE FROM run", "needs one SELECT"),
    ("SELECT 1); DROP TABLE run; SELECT (1", "exactly one statement"),
    ("SELECT nonsense FROM this", "no such column"),
    ("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n",
     "stopped after"),
])
def test_a_broken_rule_gets_its_file_and_line(query, complaint):
    message = run(*users_rule(query), status=2).stderr
    assert "mine/long.md:6:" in message and complaint in message


def test_every_change_of_pace_is_kept():
    def extra(step):
        return 0.2 * (100 < step <= 200) + 0.6 * (300 < step <= 350)
    found = only_run(write("a.log", logs.timer_log(logs.times(500, extra=extra))))
    assert [(each["first_step"], each["last_step"], round(each["step_seconds"], 1), each["kind"])
            for each in found["stretches"]] == [
        (1, 100, 0.2, "healthy"), (101, 200, 0.4, "slow"), (201, 300, 0.2, "healthy"),
        (301, 350, 0.8, "slow"), (351, 500, 0.2, "healthy")]
