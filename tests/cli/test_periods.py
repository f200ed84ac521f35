"""Periods that no threshold shows, and the evidence that a period's cause needs."""
import itertools
import random

import logs
import pytest
from conftest import only_fault, only_run, prose, runs, serious, write


def every(period, wait, count=400, **options):
    return logs.times(count, extra=lambda step: wait * (step % period == 1), **options)


def sparse_log(seconds, stride):
    lines = logs.stamped_log(seconds, epoch=len(seconds)).splitlines(keepends=True)
    return "".join(lines[stride - 1::stride])


def drawn_bar(seconds, least_gap=0.1, drawn=lambda count: True):
    """As tqdm draws it: no frame comes within `least_gap` of the last."""
    frames = [f"\r  0%| | 0/{len(seconds)} [00:00<?, ?it/s]"]
    last_count = last_time = steps = took = 0
    for count, elapsed in enumerate(itertools.accumulate(seconds), 1):
        if elapsed - last_time >= least_gap and drawn(count):
            steps = 0.3 * (count - last_count) + 0.7 * steps
            took = 0.3 * (elapsed - last_time) + 0.7 * took
            rate = f"{took / steps:.2f}s/it" if took > steps else f"{steps / took:.2f}it/s"
            clock = logs.mm_ss(elapsed)
            frames.append(f"\r  1%|#| {count}/{len(seconds)} [{clock}<00:00, {rate}]")
            last_count, last_time = count, elapsed
    return "".join(frames)


def period_and_cause(log):
    finding = only_fault(write("a.log", log))
    assert finding["pattern"] == "periodic"
    return finding["period_steps"], finding["cause"]


@pytest.mark.parametrize("period", [2, 3, 4, 6, 8, 12])
def test_a_period_is_found_at_any_length(period):
    lengths = [100, 1000] + [4096 * multiple + 100 for multiple in (1, 2, 3, 5, 7)]
    found = runs(*(write(f"{count}.log", logs.timer_log(every(period, 1.8, count)))
                   for count in lengths))
    assert len(found) == len(lengths)
    for one in found:
        (finding,) = serious(one)
        assert finding["period_steps"] == period
        assert finding["lost_seconds"] / one["wall_seconds"] == pytest.approx(
            1.8 / (1.8 + 0.2 * period), rel=0.1)


@pytest.mark.parametrize("period", [2, 4, 6])
@pytest.mark.parametrize("seed", range(3))
def test_heavy_noise_merged_frames_and_a_slipping_phase(period, seed):
    generator = random.Random(seed)
    seconds = [0.09 * generator.lognormvariate(0, 0.4)
               + ((step + step // 70) % period == 0) * generator.uniform(0.3, 0.9)
               for step in range(240)]
    assert period_and_cause(drawn_bar(seconds)) == (period, "dataloader")


@pytest.mark.parametrize("seed", range(5))
def test_heavy_noise_alone_has_no_period(seed):
    generator = random.Random(seed)
    seconds = [0.09 * generator.lognormvariate(0, 0.4) for _ in range(240)]
    found = only_run(write("a.log", drawn_bar(seconds)))
    assert "periodic" not in [finding["pattern"] for finding in found["findings"]]


@pytest.mark.parametrize("period, stride, header", [
    (7, 5, ""), (8, 10, "num_workers=8\n"), (30, 5, ""), (40, 10, ""), (20, 10, "")])
def test_lines_every_few_steps(period, stride, header):
    seconds = every(period, 2, 280)
    finding = only_fault(write("a.log", header + sparse_log(seconds, stride)))
    assert finding["period_steps"] == period
    assert finding["lost_seconds"] == pytest.approx(2 * (280 - stride) / period, rel=0.15)


def test_dense_spikes_are_not_taken_for_noise():
    seconds = logs.times(280, extra=lambda step: 1.8 * (step % 40 == 1) + 0.3 * (step % 70 == 1))
    assert period_and_cause(sparse_log(seconds, 10)) == (40, "unknown")


def test_a_bar_whose_every_frame_holds_a_wait():
    generator = random.Random(1)
    seconds = [0.01 + (step % 8 == 0) * generator.uniform(1, 2) for step in range(400)]
    assert period_and_cause(drawn_bar(seconds)) == (8, "dataloader")


@pytest.mark.parametrize("options", [dict(least_gap=1.5), dict(drawn=lambda n: n % 8 == 0)])
def test_a_bar_that_is_drawn_seldom_is_steady(options):
    seconds = logs.times(extra=lambda step: 2 * (step == 1))
    assert only_run(write("a.log", drawn_bar(seconds, **options)))["verdict"] == "steady"


@pytest.mark.parametrize("header, cause", [
    ("", "unknown"),
    ("num_workers: -1\nnum_workers: 10\n", "dataloader"),
    ("UserWarning: This DataLoader will create 10 worker processes in total.\n", "dataloader")])
def test_a_round_period_needs_the_worker_count(header, cause):
    assert period_and_cause(header + logs.timer_log(every(10, 1))) == (10, cause)


def test_another_worker_count_tells_against_the_loader():
    assert period_and_cause("num_workers=8\n" + logs.timer_log(every(6, 1))) == (6, "unknown")


@pytest.mark.parametrize("logged_every, cause", [(40, "logging"), (10, "unknown")])
def test_lines_must_come_with_the_spikes_alone(logged_every, cause):
    log = logs.stamped_log(every(40, 3), epoch=400,
                           before=lambda step: step % logged_every == 1 and "logging to wandb")
    assert period_and_cause(log) == (40, cause)


def test_a_bar_announces_a_save():
    frames = logs.tqdm_log(every(40, 3), "new").split("\r")
    saving = ("\n\rWriting model shards:   0%| | 0/1 [00:00<?, ?it/s]"
              "\rWriting model shards: 100%|#| 1/1 [00:03<00:00,  3.00s/it]\n")
    log = "".join(saving * (count % 40 == 2 and count > 2) + "\r" + frame
                  for count, frame in enumerate(frames))
    assert period_and_cause(log) == (40, "checkpoint")


@pytest.mark.parametrize("period, line", [(4, "epoch {n} loss 0.5 time {took:.3f}s\n"),
                                          (2, "loss 0.{n} tokens per sec: {rate:.1f}\n")])
def test_a_period_that_is_not_in_steps_is_no_worker_count(period, line):
    log = "".join(line.format(n=n, took=took, rate=400 / took)
                  for n, took in enumerate(every(period, 0.4, 80), 1))
    finding = only_fault(write("a.log", log))
    assert (finding["period_steps"], finding["cause"]) == (period, "unknown")


def test_known_epochs_are_no_candidate():
    assert "epoch of 50" not in prose(write("a.log", logs.stamped_log(every(50, 3), epoch=200)))
    assert "epoch of 50" in prose(write("b.log", logs.timer_log(every(50, 3))))


def test_sampled_steps_count_once_unless_the_period_is_known():
    finding = only_fault(write("a.log", logs.timer_log(
        logs.times(2000, extra=lambda step: 2 * (step % 40 == 0)), every=10)))
    assert finding["cause"] == "unknown"
    assert finding["lost_seconds"] == pytest.approx(100, rel=0.05)


def test_a_dump_of_the_settings_is_a_restart():
    settings = "{'eval_interval': 1000, 'seed': 1234, 'epochs': 100}"
    log = logs.stamped_log(logs.times(extra=lambda step: 900 * (step in (130, 150))), epoch=400,
                           before=lambda step: step in (130, 150) and settings)
    assert only_run(write("a.log", log))["findings"] == []


def test_lines_that_come_only_with_the_spikes_are_quoted_and_clear_the_loader():
    seconds = logs.times(600, extra=lambda step: 3 * (step % 12 == 0))
    log = write("a.log", logs.stamped_log(
        seconds, epoch=600, before=lambda step: "won 8, drew 2" if step % 12 == 0 else None))
    fault = only_fault(log)
    assert (fault["period_steps"], fault["cause"]) == (12, "unknown")
    assert all(words in prose(log) for words in ["won 8, drew 2", "The code that prints them"])
