"""Simulated runs in the layouts of much-copied training scripts."""
import itertools
import json
import random
from datetime import timedelta

import pytest

import logs
from conftest import only_fault, only_run, run, serious, write
from logs import loss, mm_ss

PACE, EPOCH, EPOCHS = 0.5, 400, 8
STEPS = EPOCH * EPOCHS
SECONDS = logs.times(STEPS, pace=PACE)
CLOCK = [0, *itertools.accumulate(SECONDS)]


def lines(line, every=20, after_epoch=lambda epoch: ""):
    """`line` gets the step in all, the epoch from 1, and the step in that epoch."""
    text = ""
    for step in range(1, STEPS + 1):
        epoch, within = divmod(step - 1, EPOCH)
        text += line(step, epoch + 1, within + 1) + "\n" if step % every == 0 else ""
        text += after_epoch(epoch + 1) if step % EPOCH == 0 else ""
    return text


def mean(step, steps):
    return (CLOCK[step] - CLOCK[step - steps]) / steps


def at(step, later=0):
    return logs.stamp(CLOCK[step] + later)


def hms(seconds):
    return timedelta(seconds=int(seconds))


def minutes_and_seconds(seconds):
    return "%dm %ds" % divmod(seconds, 60)


LAYOUTS = {
    "HiFi-GAN": lines(
        lambda s, e, i: f"Steps : {s}, Gen Loss Total : {loss(s)}, Mel-Spec. Error : {loss(s + 1)}"
        f", s/b : {SECONDS[s - 1]:.3f}", 5,
        lambda e: f"Time taken for epoch {e} is {mean(e * EPOCH, EPOCH) * EPOCH:.0f} sec\n\n"
        f"Epoch: {e + 1}\n"),
    "MiniMind": lines(
        lambda s, e, i: f"Epoch:[{e}/{EPOCHS}]({i}/{EPOCH}) loss:{loss(s)} lr:0.000550 "
        f"epoch_Time:{mean(s, i) * (EPOCH - i) / 60:.2f}min:", 10),
    "OpenCLIP": "  batch_size: 128\n" + lines(
        lambda s, e, i: f"{at(s - 19)[:19].replace(' ', ',')} | INFO | Train Epoch: {e - 1} "
        f"[{(i - 19) * 1024:>6}/{EPOCH * 1024} ({i // 4 - 5}%)] Data (t): 0.002 "
        f"Batch (t): {mean(s, 20):.3f}, 2048.00/s, 256.000/s/gpu LR: 0.000100 Loss: {loss(s)}"),
    "PyTorch's translation tutorial": lines(
        lambda s, e, i: f"{minutes_and_seconds(CLOCK[s])} "
        f"(- {minutes_and_seconds(mean(s, s) * (STEPS - s))}) ({s} {s * 100 // STEPS}%) {loss(s)}",
        100),
    "PyTorch's name tutorial": lines(
        lambda s, e, i: f"{s} {s * 100 // STEPS}% ({minutes_and_seconds(CLOCK[s])}) {loss(s)} "
        f"{random.Random(s).choice(['Abe / Japanese', 'Kim / Korean', 'Bell / Irish'])}", 100),
    "WeNet": lines(
        lambda s, e, i: f"{at(s)} DEBUG TRAIN Batch {e - 1}/{i} loss {loss(s)} "
        f"loss_att {loss(s + 1)} lr 0.00100000 rank 0", 50,
        lambda e: f"{at(e * EPOCH)} DEBUG CV Batch {e - 1}/0 loss 1.5 history loss 1.4 rank 0\n"),
    "CatBoost": lines(
        lambda s, e, i: f"{s - 1}:\tlearn: {loss(s)}\ttest: {loss(s + 1)}\tbest: 0.1 ({s - 1})\t"
        f"total: {minutes_and_seconds(CLOCK[s])}\t"
        f"remaining: {minutes_and_seconds(mean(s, s) * (STEPS - s))}", 50),
    "CenterNet": lines(
        lambda s, e, i: f"ctdet/default |####   | train: [{e}][{i - 1}/{EPOCH}]|Tot: "
        f"{hms(mean(s, i) * i)} |ETA: {hms(PACE * (EPOCH - i))} |loss {loss(s)} "
        f"|Data 0.003s(0.004s) |Net {mean(s, i):.3f}s", 1),
    "PySOT": lines(
        lambda s, e, i: f"[{at(s)}-rk0-train.py#240] Epoch: [{e}][{i % EPOCH}/{EPOCH}] lr: 0.005\n"
        f"\tbatch_time: {SECONDS[s - 1]:.6f} ({mean(s, 20):.6f})\tdata_time: 0.000300 (0.000310)\n"
        f"\ttotal_loss: {loss(s)} ({loss(s + 1)})\n"
        f"[{at(s)}-rk0-log_helper.py#102] Progress: {s} / {STEPS} [{s * 100 // STEPS}%], "
        f"Speed: {mean(s, 20):.3f} s/iter, ETA 0:00:{(STEPS - s) // 120:02d} (D:H:M)\n", 20,
        lambda e: f"[{at(e * EPOCH)}-rk0-train.py#186] epoch: {e + 1}\n"),
    "TransUNet": f"[10:00:00.000] {EPOCH} iterations per epoch. {STEPS} max iterations\n" + lines(
        lambda s, e, i: f"[{at(s)[11:]}] iteration {s} : loss : {loss(s)}", 1),
    "OpenPCDet": lines(
        lambda s, e, i: f"{at(s)} INFO Train: {e:4}/80 ({round(e * 1.25):3}%) [{i - 1:4}/{EPOCH} "
        f"({i // 4:3}%)]  Loss: {loss(s)}  Acc_iter {s}", 50),
    "Lightning 1.6": lines(
        lambda s, e, i: f"\rEpoch {e - 1}: {i // 4}%|#| {i}/{EPOCH} [{mm_ss(CLOCK[s])}<"
        f"{mm_ss(CLOCK[s] / i * (EPOCH - i))}, {CLOCK[s] / i:.2f}s/it, v_num=0]", 25,
        lambda e: f"\rEpoch {e}: 100%|#| {EPOCH}/{EPOCH} [{mm_ss(CLOCK[e * EPOCH])}<00:00, "
        f"{CLOCK[e * EPOCH] / EPOCH:.2f}s/it, v_num=0]"),
    "Monodepth2": "".join(
        f"epoch {(s - 1) // EPOCH:>3} | batch {(s - 1) % EPOCH:>6} | examples/s: "
        f"{12 / SECONDS[s - 1]:5.1f} | loss: {loss(s)} | time elapsed: "
        "%02dh%02dm%02ds | time left: 00h10m00s\n" % (0, *divmod(CLOCK[s], 60))
        for s in range(1, STEPS, 150)),
}
NO_EPOCHS = {"PyTorch's translation tutorial", "PyTorch's name tutorial", "CatBoost"}


@pytest.mark.parametrize("script", LAYOUTS)
def test_a_steady_run_gets_its_times_and_no_alarm(script):
    found = only_run(write("a.log", LAYOUTS[script]))
    assert found["step_seconds"] == pytest.approx(PACE, rel=0.05)
    assert found["epoch_seconds"] == (
        None if script in NO_EPOCHS else pytest.approx(PACE * EPOCH, rel=0.06))
    assert serious(found) == []


def test_neither_a_rate_nor_a_percentage_counts_steps():
    text = lines(lambda s, e, i: f"{at(s)} : INFO : EPOCH {e} - PROGRESS: at {i / 4:.2f}% "
                 f"examples, {470000 + 30 * i + s % 7} words/s, in_qsize 5, out_qsize 0", 4)
    found = only_run(write("a.log", text))
    assert found["step_seconds"] is None
    assert found["epoch_seconds"] == pytest.approx(PACE * EPOCH, rel=0.06)


def test_an_accuracy_is_no_gpu_reading():
    text = "".join(f"Epoch {epoch} of 30 took {took:.3f}s\n  training loss:\t\t{loss(epoch)}\n"
                   f"  validation accuracy:\t\t{10 + epoch / 9:.2f} %\n"
                   for epoch, took in enumerate(logs.times(30, pace=12), 1))
    found = only_run(write("a.log", text))
    assert (found["gpu"]["count"], found["findings"]) == (None, [])


@pytest.mark.parametrize("result", ["[lfw][{}]Accuracy-Flip: 0.59800+-0.01100",
                                    "Loss: 0.254, MeanIU:  0.6500, Best_mIoU:  0.6612",
                                    "main.py - train - 【best acc】0.59800"])
def test_a_score_announces_its_evaluation(result):
    seconds = logs.times(2000, pace=PACE, extra=lambda step: 90 * (step % 500 == 251))
    text = logs.stamped_log(seconds, 2000, lambda step: step % 500 == 251 and result.format(step))
    text = "".join(line[24:] if "0.59800" in line or "MeanIU" in line else line
                   for line in text.splitlines(True))
    assert serious(only_run(write("a.log", text))) == []


@pytest.mark.parametrize("saved_after, lost", [(9, [7 * 41]), (50, [])])
def test_only_the_wait_after_a_save_belongs_to_the_next_epoch(saved_after, lost):
    def later(epoch):
        return 50 * (epoch - 1)

    text = lines(
        lambda s, e, i: f"{at(s, later(e))} epoch {e} - iter {i}/{EPOCH} - loss {loss(s)}", 40,
        lambda e: f"{at(e * EPOCH, later(e) + 8)} DEV : loss 0.25 - score 0.81\n"
        f"{at(e * EPOCH, later(e) + saved_after)} saved best model\n")
    assert [(fault["pattern"], fault["lost_seconds"]) for fault in serious(only_run(
        write("a.log", text)))] == [("boundary", pytest.approx(cost, rel=0.1)) for cost in lost]


def test_a_clock_printed_to_three_digits_has_no_stalls():
    clock = itertools.accumulate(logs.times(900, pace=3.3))
    text = "".join(f"-----\n| nupdates | {n} |\n| policy_loss | {loss(n)} |\n"
                   f"| time_elapsed | {elapsed:.3g} |\n-----\n"
                   for n, elapsed in enumerate(clock, 1))
    found = only_run(write("a.log", text))
    assert found["step_seconds"] == pytest.approx(3.3, rel=0.05)
    assert serious(found) == []


def test_a_counter_is_not_its_own_clock():
    text = lines(lambda s, e, i: f"runtime.step={s}, runtime.steptime={mean(s, 50):.4f}, "
                 f"loss.cls_loss={loss(s)}", 50)
    assert only_run(write("a.log", text))["step_seconds"] == pytest.approx(PACE, rel=0.05)


def test_slow_steps_in_a_sample_are_not_steady():
    slow = set(random.Random(1).sample(range(50, 20000, 50), 50))
    seconds = logs.times(20000, extra=lambda step: 0.2 * (step in slow))
    assert only_run(write("a.log", logs.timer_log(seconds, 50)))["verdict"] != "steady"


def test_a_pair_that_stands_still_is_the_step_of_each_epochs_line():
    text = "".join(f"[{epoch}/100][319/320]\tLoss_D: {loss(epoch)}\nTime: {took:.3f} minutes\n"
                   for epoch, took in enumerate(logs.times(40, pace=38), 1))
    found = only_run(write("a.log", text))
    assert (found["unit"], found["epoch_seconds"]) == ("epoch", pytest.approx(2280, rel=0.03))


def test_the_steps_after_an_epochs_last_line_are_no_wait():
    text = "".join(f"{hms(CLOCK[s + 1])} - Epoch: [{s // 100}][{s % 100}]\tLoss {loss(s)}\n"
                   for s in range(0, STEPS, 50))
    text = "".join(f"elapsed {line}" for line in text.splitlines(True))
    assert serious(only_run(write("a.log", text))) == []


def test_hours_in_one_of_several_starts_are_no_warm_up():
    clock = itertools.accumulate(logs.times(30, 900, lambda epoch: 18000 * (epoch == 22)))
    text = "".join(f"{logs.stamp(end)} - Epoch {line % 10} loss = {loss(line)}\n"
                   for line, end in enumerate(clock))
    assert only_fault(write("a.log", text))["pattern"] == "stall"


def test_a_notebooks_cells_are_not_compared():
    cells = [{"outputs": [{"text": f"500/500 [====] - {ms // 2}s {ms}ms/step - loss: 1.08"}]}
             for ms in (6, 10, 8, 56, 58, 54)]
    found = only_run(write("a.ipynb", json.dumps({"cells": cells})))
    assert (found["figures"]["attempts"], found["findings"]) == (6, [])


def test_epochs_that_are_named_only_now_and_then_are_counted_once():
    text = lines(lambda s, e, i: f"{at(s)} step {i}/{EPOCH} loss {loss(s)}", 50,
                 lambda e: f"Model saved at epoch {e}\n" * (e % 3 == 0))
    found = only_run(write("a.log", text))
    assert (found["figures"]["last_step"], serious(found)) == (STEPS, [])


def test_days_between_two_passes_of_a_bare_counter_are_no_stall():
    text = lines(lambda s, e, i: f"{at(s, 200000 * (e > 4))} batch {i} loss {loss(s)}")
    assert serious(only_run(write("a.log", text))) == []


def test_a_slow_first_evaluation_is_no_stall():
    def later(epoch):
        return 10 * (epoch - 1) + 300 * (epoch > 1)

    text = lines(lambda s, e, i: f"{at(s, later(e))} epoch {e} step {i}/{EPOCH} loss {loss(s)}", 20,
                 lambda e: f"Validation loss {loss(e)}\n")
    assert serious(only_run(write("a.log", text))) == []


def test_a_ratio_is_no_time():
    text = "".join(f"Epoch {n} loss {loss(n)}\nRatio :: ({loss(n + 1)}:1.05:49.09:49.09)\n"
                   for n in range(40))
    assert "no step times" in run(write("a.log", text), status=2).stderr


def test_a_bare_counter_that_often_stops_short_has_no_epochs():
    text = "".join(f"{at(step, 900 * start)} batch {step} loss {loss(step)}\n"
                   for start, last in enumerate([300, 300, 300, 40, 300, 90, 20, 300, 150, 60, 70])
                   for step in range(5, last + 1, 5))
    found = only_run(write("a.log", text))
    assert (found["epoch_seconds"], serious(found)) == (None, [])


def test_a_data_timer_that_runs_through_an_evaluation_is_no_wait_for_data():
    def line(step, *_):
        paused = 300 * ((step - 1) // 800)
        data = 0.004 + paused / step
        return (f"{at(step, paused)} iter: {step}  loss: {loss(step)}  time: {mean(step, 20):.4f} "
                f"({mean(step, step) + data:.4f})  data: 0.0040 ({data:.4f})"
                + "\nStart evaluation" * (step % 800 == 0))

    assert only_run(write("a.log", lines(line, 100)))["figures"]["mean_data_seconds"] < 0.01


def test_data_time_that_is_logged_only_for_first_batches_is_a_wait_at_the_start():
    text = "".join(f"{logs.stamp(end)} Epoch: [{epoch}][0/13]\tTime 4.500 (4.500)\t"
                   f"Data 2.900 (2.900)\tLoss {loss(epoch)}\n" for epoch, end
                   in enumerate(itertools.accumulate(logs.times(40, pace=27))))
    assert only_fault(write("a.log", text))["pattern"] == "boundary"


def test_a_short_log_that_ends_in_an_evaluation_has_not_slowed():
    text = "".join(f"{at(step, 60 * (step == 700))} step {step} loss {loss(step)}\n"
                   + "Eval iter: 0\n" * (step == 600) for step in range(100, 800, 100))
    assert serious(only_run(write("a.log", text))) == []


def test_spells_under_multi_scale_training_are_work():
    draw = random.Random(1)
    sizes = [draw.choice([576, 608] if block // 80 % 3 == 2 else [416, 448])
             for block in range(800)]
    text = ""
    for step, took in enumerate(logs.times(8000, pace=PACE)):
        size = sizes[step // 10]
        text += f"Resizing\n{size}\n" * (step % 10 == 0)
        text += (f"{step + 1}: {loss(step)}, {loss(step)} avg, 0.001000 rate, "
                 f"{took * size / 500:.6f} seconds, {64 * step + 64} images\n")
    found = only_run(write("a.log", text))
    assert ([finding["cause"] for finding in found["findings"]], serious(found)) == (
        ["schedule"], [])


def test_a_running_mean_gives_the_data_time_between_the_lines():
    def line(step, epoch, within):
        return (f"{at(step)} Train: {epoch}/80 [{within}/{EPOCH}] Loss: {loss(step)} Time cost: "
                f"{mm_ss(mean(step, within) * within)}/{mm_ss(PACE * (EPOCH - within) + 200)} "
                f"Data time: {step % 7 / 100:.2f}(0.20) Batch time: 0.30({mean(step, within):.2f})")

    fault = only_fault(write("a.log", lines(line, 50)))
    assert (fault["pattern"], fault["share"]) == ("data-wait", pytest.approx(0.4, rel=0.1))


def test_the_hours_after_a_day_left_are_no_time_of_day():
    def left(step):
        return timedelta(seconds=(120000 - step) * PACE * (1 + random.Random(step).random() / 5)
                         + (63000 + 9000 * (step - 700)) * (step in (700, 701)))

    text = lines(lambda s, e, i: f"[Epoch {e}/300] [Batch {i}/{EPOCH}] [Loss: {loss(s)}] "
                 f"Time_left: {left(s)}", 1)
    assert only_run(write("a.log", text))["step_seconds"] == pytest.approx(1.1 * PACE, rel=0.05)


def test_memory_in_use_counts_no_steps():
    text = "".join(f"Epoch {epoch}\n" + "".join(
        f"  After a training step: {9000 + 100 * n} MiB\n" for n in range(10))
        + f"Training loss {loss(epoch)}, took {took:.1f} s\n"
        for epoch, took in enumerate(logs.times(12, pace=60)))
    found = only_run(write("a.log", text))
    assert (found["step_seconds"], found["epoch_seconds"]) == (None, pytest.approx(60, rel=0.05))


def test_a_longer_kind_of_evaluation_is_no_stall():
    seconds = logs.times(6000, extra=lambda step: 1.5 * (step % 100 == 1) + 40 * (step % 500 == 1))
    text = logs.stamped_log(seconds, 6000, lambda step: step % 100 == 1 and (
        "Generating sample texts" if step % 500 == 1 else "Evaluating"))
    assert serious(only_run(write("a.log", text))) == []


def test_an_epoch_that_is_run_again_from_0_is_no_stall():
    def line(step, epoch, later=0):
        return f"{at(step, later)} Epoch: [{epoch}][{step % EPOCH}/{EPOCH}] loss {loss(step)}\n"

    text = "".join(line(step, step // EPOCH) for step in range(0, 3 * EPOCH, 10))
    text += "".join(line(step, step // EPOCH, 2000) for step in range(2 * EPOCH, STEPS, 10))
    assert serious(only_run(write("a.log", text))) == []


def test_sizes_that_change_at_every_step_explain_no_spells():
    seconds = logs.times(8000, extra=lambda step: 0.15 * (step // 800 % 3 == 2))
    text = logs.stamped_log(seconds, 8000, suffix=lambda step: f" bsz={60 + step * step % 13}")
    assert only_fault(write("a.log", text))["pattern"] == "shift"


def test_a_first_evaluation_that_takes_most_of_the_run_is_a_stall():
    seconds = logs.times(4000, extra=lambda step: 10 * (step % 500 == 251) + 3000 * (step == 251))
    text = logs.stamped_log(seconds, 4000, lambda step: step % 500 == 251 and "Evaluating")
    assert only_fault(write("a.log", text))["pattern"] == "stall"
