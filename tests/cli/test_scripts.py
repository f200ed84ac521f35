"""Simulated runs in the layouts of much-copied training scripts."""
import itertools
import random
from datetime import timedelta

import pytest

import logs
from conftest import only_fault, only_run, serious, write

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


def loss(step):
    return f"{2 / (1 + step / 300) + random.Random(step).random() / 20:.4f}"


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
        lambda s, e, i: f"[{at(s)[11:]}] iteration {s} : loss : {loss(s)}, loss_ce: {loss(-s / 99)}",
        1),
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
                                    "Loss: 0.254, MeanIU:  0.6500, Best_mIoU:  0.6612"])
def test_a_score_announces_its_evaluation(result):
    seconds = logs.times(2000, pace=PACE, extra=lambda step: 90 * (step % 500 == 251))
    text = logs.stamped_log(seconds, 2000, lambda step: step % 500 == 251 and result.format(step))
    text = "".join(line[24:] if "0.59800" in line or "MeanIU" in line else line
                   for line in text.splitlines(True))
    assert serious(only_run(write("a.log", text))) == []


def test_a_wait_after_the_save_belongs_to_the_next_epoch():
    def later(epoch):
        return 50 * (epoch - 1)

    text = lines(
        lambda s, e, i: f"{at(s, later(e))} epoch {e} - iter {i}/{EPOCH} - loss {loss(s)}", 40,
        lambda e: f"{at(e * EPOCH, later(e) + 8)} DEV : loss 0.25 - score 0.81\n"
        f"{at(e * EPOCH, later(e) + 8)} saving best model\n"
        f"{at(e * EPOCH, later(e) + 9)} ----------\n")
    fault = only_fault(write("a.log", text))
    assert fault["pattern"] == "boundary"
    assert fault["lost_seconds"] == pytest.approx(7 * 41, rel=0.1)


def test_a_clock_printed_to_three_digits_has_no_stalls():
    clock = itertools.accumulate(logs.times(900, pace=3.3))
    text = "".join(f"-----\n| nupdates | {n} |\n| policy_loss | {loss(n)} |\n"
                   f"| time_elapsed | {elapsed:.3g} |\n-----\n"
                   for n, elapsed in enumerate(clock, 1))
    found = only_run(write("a.log", text))
    assert found["step_seconds"] == pytest.approx(3.3, rel=0.05)
    assert serious(found) == []
