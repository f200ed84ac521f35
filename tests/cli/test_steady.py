"""The page of a run without a fault, and what a report may rule out."""
import random

from conftest import only_fault, only_run, prose, report, write
from logs import gpu_csv, stamped_log, timer_log, times, tqdm_log

OF_THE_PACE = {"periodic", "slowdown", "boundary", "stall"}


def with_data_time(seconds):
    return "".join(f"step {step} loss 0.5 time: {took:.4f} data_time: {seconds:.4f}\n"
                   for step, took in enumerate(times(), 1))


def test_a_steady_page_is_short_and_leads_on():
    page = report(write("a.log", timer_log(times()))).split("<details>")[0]
    assert len(page.splitlines()) <= 25
    assert all(words in page for words in ("loader", "logger", "threads", "py-spy"))


def test_it_gives_the_mfu_past_the_warm_up():
    log = "".join(f"iter {step}: loss 3.1, time {took * 1000:.2f}ms, "
                  f"mfu {31 if step > 5 else -100:.2f}%\n" for step, took in enumerate(times()))
    assert "(MFU) at 31%" in prose(write("a.log", log))


def test_data_time_clears_the_loader_only_if_it_is_small():
    small, larger = write("a.log", with_data_time(0.004)), write("b.log", with_data_time(0.02))
    assert "data takes 2" in prose(small) and "The loader cannot" not in prose(small)
    assert "data-wait" in only_run(small)["ruled_out"]
    assert "The loader cannot" in prose(larger)
    assert "data-wait" not in only_run(larger)["ruled_out"]


def test_it_points_out_an_evaluation_that_takes_much_of_the_run():
    def log(batches):
        return "".join(tqdm_log(times(100), "new", f"Epoch {epoch}:") + "\n" +
                       tqdm_log(times(batches), "new", "Validation:") + "\n" for epoch in (1, 2, 3))
    assert "Evaluation takes 67% of the run" in prose(write("a.log", log(200)))
    assert "Evaluation takes" not in prose(write("b.log", log(20)))


def test_a_busy_gpu_clears_the_host():
    said = prose(write("a.log", stamped_log(times())), write("a.csv", gpu_csv(80)))
    assert "fallback kernel" in said and "torch.profiler" in said and "threads" not in said


def test_one_sample_of_low_use_has_candidates():
    assert "too small" in prose(write("a.csv", gpu_csv(2, lambda *_: {"util": 30})))


def test_a_run_on_a_cpu_gets_nothing_about_gpus():
    for extra in lambda step: 0, lambda step: step / 1000, lambda step: 0.4 * (step > 200):
        seconds = times(extra=extra)
        page = report(write("a.log", "device: cpu\n" + timer_log(seconds))).split("<details>")[0]
        assert "GPU" not in page and "nvidia-smi" not in page


def test_one_part_on_the_cpu_is_no_run_on_a_cpu():
    for line in "offload_optimizer=Config(device='cpu')", "node on /task:0/device:CPU:0":
        log = write("a.log", f"{line}\n{timer_log(times())}")
        assert "cpu_only" not in only_run(log)["figures"]


def test_the_epochs_of_a_disabled_feature_are_not_the_runs():
    banner = "config {'sampling': {'enabled': False, 'num_epochs': 1000}}\n"
    assert "unfinished" not in prose(write("a.log", banner + stamped_log(times())))


def test_only_what_would_have_been_found_is_ruled_out():
    assert OF_THE_PACE <= set(only_run(write("a.log", stamped_log(times())))["ruled_out"])
    generator = random.Random(1)
    noisy = [0.2 * generator.lognormvariate(0, 0.3) for _ in range(40)]
    assert OF_THE_PACE <= set(only_run(write("b.log", stamped_log(noisy)))["unchecked"])


def test_a_long_run_is_checked_too():
    assert "periodic" in only_run(write("a.log", timer_log(times(9000))))["ruled_out"]


def test_a_starved_loader_stays_in_the_data_share():
    log = "".join(f"step {step} loss 0.5 time: {0.2 + (step % 4 == 0):.3f} "
                  f"data_time: {0.001 + (step % 4 == 0):.3f}\n" for step in range(1, 200))
    assert only_fault(write("a.log", log))
    assert only_run("a.log")["figures"]["data_wait_share"] > 0.5


def test_an_unfinished_run_is_called_so():
    frames = tqdm_log(times(), "new", "train").split("\r")
    assert "unfinished" not in prose(write("a.log", "\r".join(frames)))
    assert "stops 250 steps short" in prose(write("b.log", "\r".join(frames[:152])))
    assert "unfinished" not in prose(write("c.log", "epochs: 4\n" + stamped_log(times())))
    assert "stops in epoch 4 of 90" in prose(write("d.log", "epochs: 90\n" + stamped_log(times())))
