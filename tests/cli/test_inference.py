"""Logs that no page describes, one for each way of misreading them. All are simulated: 2,000
steps of about 0.25 s, in epochs of 500, unless a case says otherwise."""
import datetime
import itertools
import json
import random
import re

import pytest

import logs
from conftest import only_fault, only_run, prose, run, write
from logs import loss

PACE, EPOCH = 0.25, 500
SECONDS = logs.times(2000, pace=PACE)
CLOCK = [0, *itertools.accumulate(SECONDS)]


def lines(line, every=10, after_epoch=lambda epoch: ""):
    """`line` gets the step in all, the epoch, and the step in that epoch."""
    text = ""
    for step in range(every, len(CLOCK), every):
        epoch, within = divmod(step - 1, EPOCH)
        text += line(step, epoch + 1, within + 1) + "\n"
        text += after_epoch(epoch + 1) if step % EPOCH == 0 else ""
    return text


def since(step, steps=10):
    return CLOCK[step] - CLOCK[step - steps]


def at(step):
    return logs.stamp(CLOCK[step])


def left(step):
    return round(CLOCK[step] / step * (len(CLOCK) - step))


def validation(epoch):
    return "".join(f"valid ep {epoch} it {n} loss 0.{n + 100} took 0.0{n % 7 + 2} s\n"
                   for n in range(1, 200))


def shuffled(seed, **record):
    keys = sorted(record, key=lambda key: random.Random(f"{seed}{key}").random())
    return json.dumps({key: record[key] for key in keys})


def table(heading, row):
    return heading + "\n" + lines(lambda s, e, i: row(s))


def upside_down(text):
    heading, *rows = text.splitlines()
    return "\n".join([heading, *reversed(rows)]) + "\n"


STEPS = {
    "more validation lines than training lines": lines(
        lambda s, e, i: f"train ep {e} it {i} loss {loss(s)} dt {SECONDS[s - 1]:.3f} s",
        after_epoch=validation),
    "a page knows only the lines that extract features": lines(
        lambda s, e, i: f"Epoch: [{e}][{i}/500] Time {SECONDS[s - 1]:.3f} ({CLOCK[s] / s:.3f})",
        after_epoch=lambda e: "".join(f"Extract: [{n}/90] Time 0.02{n % 9} (0.024)\n"
                                      for n in range(1, 91))),
    "two values an epoch": lines(
        lambda s, e, i: f"{at(s)} [{e}, {i}] loss: {loss(s)}", every=250),
    "unlabelled pairs": lines(
        lambda s, e, i: f"{e}/4 {i}/500 loss {loss(s)} time {SECONDS[s - 1]:.3f}"),
    "an epoch that is called an iteration": lines(
        lambda s, e, i: f"{at(s)} Epoch and iter {e} {i} Loss {loss(s)}"),
    "lines rarer than epochs": lines(
        lambda s, e, i: f"{at(s)} iteration:{s // 29 + 1} step:{s % 29}/29, loss: {loss(s)}",
        every=100),
    "a bare count of a total": lines(
        lambda s, e, i: f"({i}/500) Batch: {SECONDS[s - 1]:.3f}s | Loss: {loss(s)}", every=125),
    "an epoch's length of time, written as a clock": lines(
        lambda s, e, i: f"Iteration: {s:07}, Loss : {loss(s)}" + (s % 200 == 0)
        * f"\nTime Elapsed for This Epoch: 00:00:{since(s, 200):02.0f}"),
    "a logger that is named train": lines(
        lambda s, e, i: f"{at(s)} train: INFO - step {s} loss {loss(s)}", every=100,
        after_epoch=lambda e: "".join(f"{logs.stamp(CLOCK[e * EPOCH] + n / 100)} train: INFO - "
                                      f"Test: step {n} loss 0.{n}\n" for n in range(1, 60))),
    "lines printed onto an inner bar": lines(
        lambda s, e, i: f"\rValidation: | | 0/? [00:00<?, ?it/s]\x1b[A{at(s)} step {s} loss 0.5"),
    "a launcher's list of processes": "".join(
        f"{logs.stamp(n / 1000)} process {4000 + n} spawned: --model opt-350m --lr 0.1\n"
        for n in range(8)) + lines(lambda s, e, i: f"{at(s)} step {s} loss {loss(s)}"),
    "a bare bar that tests between sampled lines": lines(
        lambda s, e, i: f"Epoch {e}[{i}/500]: loss:{loss(s)}, batch time:{SECONDS[s - 1]:.4f}",
        every=100, after_epoch=lambda e: "100%|####| 310/310 [00:31<00:00,  9.72it/s]\n"),
    "a counter in thousands": lines(
        lambda s, e, i: f"{at(s)} step {(s + 5000) / 1000:.2f}k loss {loss(s)}"),
    "a counter with a point": table("step,loss,timestamp", lambda s: f"{s}.0,{loss(s)},{at(s)}"),
    "a quoted counter": table("step,loss,elapsed", lambda s: f'"{s:,}",{loss(s)},{CLOCK[s]:.1f}'),
    "a counter with points for thousands": table(
        "step;loss;elapsed",
        lambda s: f"{s:_};{loss(s)};{CLOCK[s]:_.1f}".replace(".", ",").replace("_", ".")),
    "a counter that runs on across epochs": lines(
        lambda s, e, i: f"{at(s)} epoch {e} step {s} loss {loss(s)}"),
    "one line an epoch, with a rate": lines(
        lambda s, e, i: f"{at(s)} (step={s:07}) loss: {loss(s)}, steps/sec: {1 / PACE:.2f}",
        every=EPOCH, after_epoch=lambda e: f"{at(e * EPOCH)} Beginning epoch {e + 1}...\n"),
    "a timer of all the steps, by the clock": lines(
        lambda s, e, i: f"{at(s)[:19]} it {s} loss {loss(s)} time {since(s):.2f}"),
    "a timer of all the steps, by the epoch's total": lines(
        lambda s, e, i: f"epoch {e} it {i} loss {loss(s)} time {since(s):.2f}",
        after_epoch=lambda e: f"epoch {e} done, epoch time {since(e * EPOCH, EPOCH):.1f} s\n"),
    "a timer of one step, by the epoch's total": lines(
        lambda s, e, i: f"epoch {e} it {i} loss {loss(s)} time {SECONDS[s - 1]:.3f}",
        after_epoch=lambda e: f"epoch {e} done, epoch time {since(e * EPOCH, EPOCH):.1f} s\n"),
    "a clock that began long before": lines(
        lambda s, e, i: f"updates={s}, loss={loss(s)}, wall={CLOCK[s] + 9000:.0f}", every=100),
    "a countdown named time": lines(
        lambda s, e, i: f"iter {s}/2000 loss {loss(s)} time: {left(s)}s"),
    "a countdown made from single steps": lines(
        lambda s, e, i: f"[Epoch {e}/4] [Batch {i}/500] [loss: {loss(s)}] ETA: "
                        f"{datetime.timedelta(seconds=SECONDS[s - 1] * (2000 - s))}", every=1),
    "samples counted beside a timer of batches": lines(
        lambda s, e, i: f"Epoch {e}[{(i - 9) * 16}/8000]: loss:{loss(s)}, "
                        f"batch time:{SECONDS[s - 1]:.4f}"),
    "a timestamp's comma below a line with one": "sizes: small, large\n" + lines(
        lambda s, e, i: f"{at(s).replace('.', ',')} - Batch {i}/500 | Perplexity: {loss(s)}",
        after_epoch=lambda e: f"{at(e * EPOCH).replace('.', ',')} - Epoch {e + 1}/4\n"),
    "a flood of errors before the first step": "".join(
        f"ERROR: cannot parse train/{n}.png ${n % 70}{'s' * (n == 5)}\n" for n in range(40000))
    + lines(lambda s, e, i: f"{at(s)} step {s} loss {loss(s)}"),
    "an epoch's time beside untimed batches": lines(
        lambda s, e, i: f"| epoch {e} | {i}/500 batches |",
        after_epoch=lambda e: f"[{e}/4][500]\n Loss_D: {loss(e)} "
                              f"Time: {since(e * EPOCH, EPOCH):.2f}s\n"),
    "a resumed job": lines(
        lambda s, e, i: "Resume model from output/iter_1000\n" * (s == 1010)
        + f"{logs.stamp(CLOCK[s] + 5000 * (s > 1000))} step {s} loss {loss(s)}"),
    "an evaluation that only gives its score": lines(
        lambda s, e, i: f"{logs.stamp(CLOCK[s] + (s - 1) // 200 * 20)} step {s} loss {loss(s)}"
        + "\ncur metric, acc: 0.38" * (s % 200 == 0)),
    "a warm-up of two lines": lines(
        lambda s, e, i: f"iter {s} loss {loss(s)} "
                        f"sec/iter {since(s, 20) / 20 * (9 if s < 50 else 1)}",
        every=20),
    "a comma in the time left, below a line with one": "a warning, with a comma\n" + lines(
        lambda s, e, i: f"[{at(s)}] iter: {s} loss: {loss(s)} eta: 2 days, 5:29:07"),
    "a rate for step 0 that is reckoned for a hundred": f"{at(0)} iter 0 138.3 iters/s loss 2.0\n"
    + lines(lambda s, e, i: f"{at(s)} iter {s} {100 / since(s, 100):.2f} iters/s loss {loss(s)}",
            every=100),
    "Unix time that is called elapsed": lines(
        lambda s, e, i: f"Epoch {e}, {i}/500; ppl: {loss(s)}; {1.5e9 + CLOCK[s]:.0f} s elapsed"),
    "a derivative that ends in dt": lines(
        lambda s, e, i: f"{at(s)} Iters: {s}/2000 || Loss: {loss(s)} || dr/dt: 0.1{s % 7}"),
    "a first line before any step": "iter 0 loss 2.0 step time 0.004 s\n" + lines(
        lambda s, e, i: f"iter {s} loss {loss(s)} step time {SECONDS[s - 1]:.3f} s", every=50),
    "a batch size that is one card's, beside an epoch's time": "batch_size=256\n" + lines(
        lambda s, e, i: f"Epoch[{e}] Batch [{i}]\tSpeed: {2048 / SECONDS[s - 1]:.1f} samples/sec",
        after_epoch=lambda e: f"[Epoch {e}] speed: 8190 samples/sec\t"
                              f"time cost: {since(e * EPOCH, EPOCH):.2f}\n"),
    "a countdown in parts": lines(
        lambda s, e, i: f"batch: {s} / 2000  loss: {loss(s)}  hr: 0  min: {left(s) // 60}  "
                        f"sec: {left(s) % 60}"),
    "a running mean to two places": lines(
        lambda s, e, i: f"Epoch: [{e}/4] Iter:[{i}/500], Time: {PACE + 2 / i:.2f}, "
                        f"Loss: {loss(s)}"),
    "a constant and a word that holds eta": lines(
        lambda s, e, i: f"{at(s)} step {s} loss {loss(s)} beta 0.9 timeout 30 theta {s / 7:.1f}"),
    "a throughput beside a clock": lines(
        lambda s, e, i: f"{at(s)} step {s} loss {loss(s)} Tokens/sec: {4096 / SECONDS[s - 1]:.0f}"),
    "a loss named duration": lines(
        lambda s, e, i: f"--> STEP: {s}\n | > loss_duration: {loss(s)}\n"
                        f" | > step_time: {SECONDS[s - 1]:.4f}"),
    "a length of time on its own line": lines(
        lambda s, e, i: f"iter {s}: loss={loss(s)}"
        + f"\n{datetime.timedelta(seconds=since(s, 100))}" * (s % 100 == 0)),
    "a sum of two times": lines(
        lambda s, e, i: f"step {s} [L1: {loss(s)}] took {since(s) - 0.4:.1f}+0.4s"),
    "sub-timers alone": lines(
        lambda s, e, i: f"step {s} loss {loss(s)} load time {SECONDS[s - 1] / 25:.3f} forward time "
                        f"{SECONDS[s - 1] * 0.46:.3f} backward time {SECONDS[s - 1] / 2:.3f}"),
    "sub-timers of all the steps": lines(
        lambda s, e, i: f"iter: {s:06} - train loss: {loss(s)} - load time: 0.20 - "
                        f"gpu time: {since(s, 100) - 0.2:.2f}", every=100),
    "a block with a figure a line": lines(
        lambda s, e, i: f"| run/  |  |\n|  iteration | {s} |\n|  elapsed | {CLOCK[s]:.0f} |\n"
                        f"|  loss | {loss(s)} |\n-----", every=50),
    "keys in any order": lines(
        lambda s, e, i: shuffled(s, step=s, loss=float(loss(s)), lr=0.1, elapsed=CLOCK[s])),
    "a bare NaN": lines(
        lambda s, e, i: json.dumps(dict(step=s, loss=float("nan" if s > 600 else loss(s)),
                                        timestamp=1.77e9 + CLOCK[s]))),
    "Unix time in nanoseconds": table(
        "step,loss,time", lambda s: f"{s},{loss(s)},{int((1.77e9 + CLOCK[s]) * 1e9)}"),
    "a spreadsheet's dates": table(
        "step,loss,date", lambda s: f"{s},{loss(s)},{46000 + CLOCK[s] / 86400:.8f}"),
    "the newest row first": upside_down(
        table("step,loss,timestamp", lambda s: f"{s},{loss(s)},{at(s)}")),
    "a total row": table("step,loss,step_time", lambda s: f"{s},{loss(s)},{SECONDS[s - 1]:.3f}")
    + f"Total,,{CLOCK[-1]:.1f}\n",
    "holes that two jobs left at the ends of lines": lines(
        lambda s, e, i: f"{at(s)} step {s} loss {loss(s)}" + "\0" * 100 * (s % 30 == 0)),
    "instances counted, and a batch size": "batch size: 10\n" + lines(
        lambda s, e, i: f"Instance: {i * 10}; Time: {since(s, 50):.2f}s; loss: {loss(s)}", every=50,
        after_epoch=lambda e: f"Epoch: {e} finished. Time: {since(e * EPOCH, EPOCH):.2f}s\n"),
    "a validation that takes as long as a line's steps": lines(
        lambda s, e, i: f"it {i} loss {loss(s)} time {since(s, 2):.2f}s", every=2,
        after_epoch=lambda e: f"Epoch: {e} finished. Time: {since(e * EPOCH, EPOCH):.2f}s\n"
                              f"Dev: time: 0.5{e}s, acc: 0.9\n"),
    "updates beside samples": lines(
        lambda s, e, i: f"{at(s)} - Sample {s * 20}, up {s}, pi loss {loss(s)}"),
    "a few bare numbers in each epoch": lines(
        lambda s, e, i: f"{at(s - 1)} train_adv {i - 100:03} {loss(s)} 25.781250", every=100,
        after_epoch=lambda e: f"{at(e * EPOCH)} epoch {e} lr 1.000000e-02\n"),
    "a stride that changes, and few lines an epoch": "".join(
        f"{at(start + i)} Step [{i}/200] Loss: {loss(start + i)}\n"
        for start in range(0, 2000, 200) for i in range(0, 200, 50 if start < 800 else 80)),
    "lines printed onto a bar of epochs": "".join(
        f"\r{s // 20}%|#| {s // 20}/100 [{s // 240:02}:{s // 4 % 60:02}<01:00, 5.00s/it]"
        * (s % 20 == 0 or s == 16) + f"{at(s)} iteration {s} : loss : {loss(s)}\n"
        for s in range(2000)),
    "a data label with no data time": lines(
        lambda s, e, i: f"{at(s)} it {s} loss {loss(s)} time (data): {SECONDS[s - 1]:.3f}"),
    "a running clock beside a sample of the fast steps": lines(
        lambda s, e, i: f"epoch[{e}/4] batch[{i}/500] |Tot: 0:{since(s, i) // 60:02.0f}:"
                        f"{since(s, i) % 60:04.1f} |loss {loss(s)} |Batch took 0.{s % 7 + 31}s"),
    "an evaluation between all lines": "".join(
        f"{logs.stamp(epoch * 31)[:19]} - mmengine - INFO - Epoch(train) [{epoch}][100/100]  "
        f"lr: 1.0e-04  time: 0.25{epoch % 3}0  data_time: 0.0010  loss: {loss(epoch)}\n"
        f"{logs.stamp(epoch * 31 + 5)[:19]} - mmengine - INFO - Epoch(val) [{epoch}][9/9]  "
        "accuracy/top1: 81.0\n" for epoch in range(1, 41)),
    "a data time that copies the step's": lines(
        lambda s, e, i: f"it {s} loss {loss(s)} dt: {since(s, 1):.5f} dt_data: {since(s, 1):.5f}"),
    "an update's duration beside a validation's": lines(
        lambda s, e, i: f"Epoch {e} Update {s} Cost {loss(s)} UD {SECONDS[s - 1]:.6f}",
        after_epoch=lambda e: f"validation use time: {60 + e}.5\n"),
    "a summary with no total between the epochs": "".join(
        "".join(f"Train | Epoch {e} | {i}/401 | 4.0{e % 7} it/sec | Loss {loss(e * i)} | R 0.2\n"
                for i in range(100, 401, 100))
        + f"Train Summary | Epoch {e} | Loss={loss(e)} | R=0.2\n" for e in range(1, 21)),
    "NUL bytes": lines(
        lambda s, e, i: "\0" * 300 * (s % 700 == 0) + f"{at(s)} step {s} loss {loss(s)}"),
}


@pytest.mark.parametrize("case", STEPS)
def test_the_step_time_is_found(case):
    found = only_run(write("a.log", STEPS[case]))
    assert found["step_seconds"] == pytest.approx(PACE, rel=0.07)
    assert found["verdict"] != "slow"


def epochs(line):
    return "".join(line(n, 80 + n * 7 % 3) + "\n" for n in range(1, 41))


EPOCHS = {
    "a summary": epochs(lambda n, took: f"Epoch {n} loss {loss(n)} time {took:.1f}s"),
    "minutes and seconds": epochs(lambda n, took: f"Epoch: {n:02} | Time: 1m {took - 60}s"),
    "training and its tests": epochs(
        lambda n, took: f"Epoch: {n}\n TRAIN\n Time: {took - 5}.25\n Loss: {loss(n)}\n"
                        f" DEV\n Time: 2.{n}\n TEST\n Time: 2.{n + 3}"),
    "times that settle as the data is cached": epochs(
        lambda n, took: f"Train Epoch: {n}/40\n loss: {loss(n)} "
                        f"time: 1m {21 + 9 * (n in (3, 5))}s"),
    "a best epoch that is named after each": epochs(
        lambda n, took: f"{logs.stamp(n * 81)}: Epoch {n}\ncurrent best miou: 0.8 at epoch: 1\n"
                        f"{logs.stamp(n * 81 + 80)}: Epoch time: 80.{n} s"),
    "scoring outside the epoch's timer": epochs(
        lambda n, took: f"{logs.stamp(n * 81)}: Epoch {n}\n{logs.stamp(n * 81 + 45)}: "
                        f"Epoch time: 45.{n} s\nmiou: 74.47%"),
    "a result for each data set": epochs(
        lambda n, took: "\n".join(
            f"{logs.stamp(n * 81)} Epoch {n} | Dataset {k} | ACC {loss(n + k)}" for k in (0, 1))),
    "a score that looks like a counter": epochs(
        lambda n, took: f"Epoch {n} - train accuracy: 65% - test accuracy: 66% "
                        f"({round(9000 - 5000 / n)}/10000) - time: 00:01:{took - 60}.12"),
    "a month before the job is resumed": epochs(
        lambda n, took: f"{logs.stamp(n * 81 + 30 * 86400 * (n > 20))} epoch {n} loss {loss(n)}"),
    "an epoch begun again after a night": epochs(
        lambda n, took: f"{logs.stamp(n * 81)} Training epoch: {n}\n" * (n == 20)
                        + f"{logs.stamp(n * 81 + 40000 * (n >= 20))} Training epoch: {n}"),
    "a long list of results before each epoch's line": epochs(
        lambda n, took: "".join(f"{name}: 0.5\n" for name in "abcdefghij")
                        + f"{logs.stamp(n * 81)} Epoch: {n} | loss: {loss(n)}"),
    "a table behind timestamps": f"[{logs.stamp(0)[:19]}] - Epoch  Seconds  Train Loss\n" + epochs(
        lambda n, took: f"[{logs.stamp(n * 81)[:19]}] - {n:5}  {took:7.1f}  {loss(n):>10}"),
    "each of eight ranks' own total": epochs(
        lambda n, took: f"epoch: {n} loss is {loss(n)}\nTrain epoch time: {took}.{n} s\n" * 8),
    "two jobs in one file": epochs(
        lambda n, took: f"Finish epoch {n + 1}, time elapsed {took}.5\n"
                        f"Finish epoch {n}, time elapsed {took}.1"),
    "samples of an unknown batch": epochs(
        lambda n, took: f"[Epoch {n}]\n" + "\n".join(
            f"[{k * 1600}/16000]\t[L1: {loss(n * k)}]\t{took / 10 - 0.2:.1f}+0.2s"
            for k in range(1, 11)) + f"\nEvaluation:\nTotal: 5.{n}s"),
}


@pytest.mark.parametrize("case", EPOCHS)
def test_the_epoch_time_is_found_and_no_step_is_claimed(case):
    found = only_run(write("a.log", EPOCHS[case]))
    assert found["epoch_seconds"] == pytest.approx(81, rel=0.05)
    assert (found["step_seconds"], found["verdict"]) == (None, "steady")


def test_an_epoch_includes_the_validation_that_its_timer_leaves_out():
    log = epochs(lambda n, _: (
        f"[{logs.stamp(n * 18.5)[:19]}] epoch {n} | time: 15.{n * 7 % 10}s | loss {loss(n)}\n"
        f"[{logs.stamp(n * 18.5 + 3)[:19]}] epoch {n} | time: 2.{n * 3 % 10}s | cv accuracy 0.8"))
    assert only_run(write("a.log", log))["epoch_seconds"] == pytest.approx(18.5, abs=0.6)


def test_an_eta_counts_down_to_the_end_of_each_of_two_trainings():
    def line(step, epoch, within):
        eta = datetime.timedelta(seconds=SECONDS[step - 1] * (1 + step * 7 % 5 / 8) * (2000 - step))
        return f"[Epoch {epoch}/4] [batch {within}/500] [loss {loss(step)}] ETA: {eta}"
    found = only_run(write("a.log", lines(line, every=11) * 2))
    assert (found["step_seconds"], found["verdict"]) == (pytest.approx(0.31, rel=0.1), "steady")


def test_data_time_after_a_save_at_each_epochs_end_is_the_loaders():
    def line(step, epoch, within):
        data = 20 * (within == 1) + step % 3 / 1e3
        return (f"epoch [{epoch}/4] batch [{within}/500] loss {loss(step)} "
                f"time {SECONDS[step - 1] + data:.3f} data {data:.3f}")
    log = lines(line, every=1, after_epoch=lambda e: f"Checkpoint saved to out/model-{e}.pth\n")
    assert [f["pattern"] for f in only_run(write("a.log", log))["findings"]] == ["boundary"]


def test_a_slow_second_epoch_after_a_slower_first_is_still_warm_up():
    log = epochs(lambda n, _: f"{logs.stamp(n * 0.7 + 17 + 2.4 * (n > 1))} Epoch {n} "
                              f"loss {loss(n)}, Time: {16.9 if n == 1 else 0.5}s")
    assert only_run(write("a.log", log))["verdict"] == "steady"


def test_a_setting_printed_at_each_start_is_no_counter():
    log = "".join(
        f"{logs.stamp(start * 4000)} total_steps: {100000 * (start + 1)} | lr: 0.001\n" + "".join(
            f"{logs.stamp(start * 4000 + line * 4)} loss {loss(line)}\n" for line in range(1, 1000))
        for start in range(4))
    assert only_run(write("a.log", log))["unit"] == "line"


def test_an_epoch_of_stated_length_gives_the_step():
    log = epochs(lambda n, took: f"Epoch: {n} cost time: {took}.2\n"
                                 f"Epoch: {n}, Steps: 162 | Train Loss: {loss(n)}")
    assert only_run(write("a.log", log))["step_seconds"] == pytest.approx(0.5, rel=0.02)


def test_two_clocks_confirm_a_reading_and_one_leaves_a_guess():
    twice = write("a.log", STEPS["a timer of all the steps, by the clock"])
    once = write("b.log", STEPS["unlabelled pairs"])
    assert [only_run(log)["reading"] for log in (twice, once)] == ["confirmed", "guessed"]
    assert "This reading is a guess" in prose(once)[:200]
    assert "guess" not in prose(twice)


def test_a_time_that_could_cover_one_step_or_all_gives_no_totals():
    log = lines(lambda s, e, i: f"it {s} loss {loss(s)} time {since(s) * (1 + (s > 1000)):.2f}")
    found = only_run(write("a.log", log))
    (shift,) = found["findings"]
    assert (found["wall_seconds"], shift["lost_seconds"]) == (None, None)
    assert shift["lost_share"] == pytest.approx(1 / 3, abs=0.03)


def test_a_throughput_alone_is_read_in_its_own_unit():
    log = write("a.log", lines(
        lambda s, e, i: f"step {s} loss {loss(s)} tok/s {4096 / SECONDS[s - 1]:.0f}"))
    assert only_run(log)["step_seconds"] is None
    assert "tokens/s" in prose(log)


def test_uncounted_lines_are_not_called_steps():
    log = write("a.log", lines(lambda s, e, i: f"{at(s)} loss {loss(s)}"))
    assert only_run(log)["step_seconds"] is None
    assert "per line" in prose(log)


def test_a_layout_that_changes_is_followed():
    log = lines(lambda s, e, i: f"{at(s)} step {s} loss {loss(s)}" if s <= 1000 else
                f"[train] iteration={s} objective={loss(s)} sec/iter={since(s) / 10:.3f}")
    assert only_run(write("a.log", log))["wall_seconds"] == pytest.approx(CLOCK[-1], rel=0.03)


def test_the_gap_after_a_finished_training_is_not_charged():
    log = lines(lambda s, e, i: f"{logs.stamp(CLOCK[s] + 5000 * (s > 1000))} step {s} "
                                f"loss {loss(s)}" + "\nTraining completed" * (s == 1000))
    found = only_run(write("a.log", log))
    assert found["findings"] == []
    assert found["wall_seconds"] == pytest.approx(CLOCK[-1], rel=0.03)


def test_a_banner_that_repeats_is_a_restart():
    banner = "".join(f"{word}: on\n" for word in "amp ema crop flip mixup jitter blur tta".split())
    log = lines(lambda s, e, i: banner * (s in (10, 1010))
                + f"{logs.stamp(CLOCK[s] + 5000 * (s > 1000))} step {s} loss {loss(s)}")
    assert only_run(write("a.log", log))["wall_seconds"] == pytest.approx(CLOCK[-1], rel=0.03)


def test_a_long_banner_is_known_again_though_its_first_lines_differ():
    def banner(words):
        return "".join(f"{first}{second}: on\n" for first in words for second in "abcdefgh")
    log = lines(lambda s, e, i: banner("xyz") * (s == 10) + banner("wyz") * (s == 1010)
                + f"{logs.stamp(CLOCK[s] + 5000 * (s > 1000))} step {s} loss {loss(s)}")
    assert only_run(write("a.log", log))["wall_seconds"] == pytest.approx(CLOCK[-1], rel=0.03)


def test_a_sampled_data_time_that_exceeds_the_usual_step_is_still_one_steps():
    log = lines(lambda s, e, i: f"{at(s)} step {s} loss {loss(s)} batch_cost: 0.4{s % 7} sec, "
                                f"reader_cost: 0.3{s % 7 + 2} sec", every=50)
    (wait,) = only_run(write("a.log", log))["findings"]
    assert (wait["pattern"], wait["lost_share"]) == ("data-wait", pytest.approx(0.8, abs=0.05))


def test_a_wait_for_the_first_batch_is_seen_though_the_epochs_length_is_not():
    log = "".join(f"{logs.stamp(e * 15 + (2.5 + i / 2))} epoch {e} train step:{i} loss {loss(e)} "
                  f"batch_cost: {0.5 + 2 * (i == 0):.3f} sec, reader_cost: {2 * (i == 0):.3f} sec\n"
                  for e in range(1, 41) for i in (0, 10, 20))
    (wait,) = only_run(write("a.log", log))["findings"]
    assert (wait["pattern"], wait["lost_seconds"]) == ("boundary", pytest.approx(80, rel=0.1))


def notebook(code, output):
    return write("a.ipynb", json.dumps({"cells": [
        {"cell_type": "code", "source": code, "outputs": [{"text": output}]}]}))


def test_a_notebooks_code_tells_that_its_iterations_are_epochs():
    output = epochs(lambda n, took: f"Iteration {n - 1} [{took}.0 s]: loss = {loss(n)}")
    found = only_run(notebook("num_epochs = 40\nmodel.fit(x, epochs=1)\n", output))
    assert (found["step_seconds"], found["epoch_seconds"]) == (None, 81)


@pytest.mark.parametrize("code, printed, workers", [
    ("DataLoader(a, num_workers=4)  # or num_workers=8", "", "4"),
    ("DataLoader(a, num_workers=4)\nDataLoader(b, num_workers=2)", "", None),
    ("DataLoader(a, num_workers=4)", "Using 8 dataloader workers\n", "8"),
])
def test_a_setting_in_a_notebooks_code_counts_unless_it_is_contradicted(code, printed, workers):
    found = only_run(notebook(code, printed + logs.timer_log(SECONDS)))
    assert found["settings"].get("workers") == workers


def test_a_tuners_iterations_are_no_steps():
    log = epochs(lambda n, took: f"Tuner: Starting iteration {n}/40\nloss {loss(n)} took {took} s")
    assert only_run(write("a.log", log))["unit"] == "round"


def test_a_grid_search_is_no_shift():
    log = "".join(f"epoch {n} loss {loss(n)} time {width + n % 3 / 10:.1f}s\n"
                  for width in (10, 20, 40) for n in range(1, 31))
    assert only_run(write("a.log", log))["verdict"] == "steady"


def test_a_time_per_epoch_is_not_spread_over_the_epochs_between_lines():
    log = "".join(f"[Epoch {n}] - loss: {loss(n)} - ({1.3 + n % 3 / 100:.2f}s/epoch)\n"
                  for n in range(10, 200, 10))
    assert only_run(write("a.log", log))["epoch_seconds"] == pytest.approx(1.31, rel=0.02)


def test_an_epoch_on_its_own_line_of_json_counts():
    log = [{"epoch": step // 50, "main/loss": float(loss(step)), "elapsed_time": CLOCK[step],
            "iteration": step} for step in range(50, 2000, 50)]
    found = only_run(write("log", json.dumps(log, indent=4)))
    assert found["epoch_seconds"] == pytest.approx(50 * PACE, rel=0.02)


def test_a_count_of_tokens_in_the_billions_loses_no_rows():
    log = "time,tokens_processed,batch_number,loss\n" + lines(
        lambda s, e, i: f"{1.7e9 + CLOCK[s]:.3f},{s * 2 ** 22},{s},{loss(s)}")
    for text in (log, re.sub(r",(batch_number|\d+),(?=loss|\d\.)", ",", log)):
        assert only_run(write("a.csv", text))["figures"]["measurements"] >= 198


def test_an_ordinal_names_an_epoch():
    log = "Training 1st epoch\n" + lines(lambda s, e, i: f"{at(s)} Iter: {s}, loss: {loss(s)}",
                                         after_epoch=lambda e: f"Training {e + 1}th epoch\n")
    assert only_run(write("a.log", log))["epoch_seconds"] == pytest.approx(EPOCH * PACE, rel=0.03)


def test_the_process_that_runs_an_iteration_is_no_chore():
    log = lines(lambda s, e, i: f"{at(s)} starting iteration {s} on process 0", every=1)
    assert only_run(write("a.log", log))["step_seconds"] == pytest.approx(PACE, rel=0.03)


def test_a_time_that_never_falls_across_epochs_is_a_clock():
    log = "".join(json.dumps({"epoch": n // 3, "step": 5 * n, "loss": 2.5,
                              "time": 5 + n // 2 + 50 * (n // 3)}) + "\n" for n in range(15))
    assert only_run(write("a.log", log))["epoch_seconds"] == pytest.approx(51.5, rel=0.1)


def test_epochs_that_a_coarse_clock_joins_each_count_for_the_median():
    clock = itertools.accumulate([7] * 40 + [1.6] * 70)
    log = "".join(f"epoch {n} | loss: {loss(n)} | {datetime.timedelta(seconds=int(end))}s\n"
                  for n, end in enumerate(clock))
    assert only_run(write("a.log", log))["epoch_seconds"] < 2.1


def test_a_training_cost_is_a_loss():
    log = "epoch,time,train_cost\n" + "".join(
        f"{n},{CLOCK[20 * n]:.2f},{2254 + n % 3 / 7:.3f}\n" for n in range(1, 40))
    assert only_run(write("a.csv", log))["epoch_seconds"] == pytest.approx(20 * PACE, rel=0.05)


@pytest.mark.parametrize("total, step, patterns", [(1.1, PACE, []), (3, 3 * PACE, ["untimed"])])
def test_an_epoch_s_own_total_shows_what_the_step_timer_leaves_out(total, step, patterns):
    log = lines(lambda s, e, i: f"epoch {e} batch {i}/{EPOCH} step_time {SECONDS[s - 1]:.4f} "
                f"loss {loss(s)}", every=1,
                after_epoch=lambda e: f"epoch_time is {total * since(e * EPOCH, EPOCH):.2f}\n")
    found = only_run("--db", "runs.db", write("a.log", log))
    assert found["epoch_seconds"] == pytest.approx(total * EPOCH * PACE, rel=0.02)
    assert found["step_seconds"] == pytest.approx(step, rel=0.02)
    assert [finding["pattern"] for finding in found["findings"]] == patterns
    run("reanalyse", "--db", "runs.db")
    (again,) = json.loads(run("report", "--db", "runs.db", "-f", "json").stdout)["runs"]
    assert again["epoch_seconds"] == pytest.approx(found["epoch_seconds"])


@pytest.mark.parametrize("data, patterns", [(42, ["data-wait"]), (0.4, [])])
def test_data_time_beside_an_epoch_s_time_counts_unless_it_is_one_batch_s(data, patterns):
    log = "".join(f"Epoch{n} Time:{170 + n % 3}.1s Data:{data + n % 2 / 10:.1f}s Loss:{loss(n)}\n"
                  for n in range(1, 40))
    found = only_run(write("a.log", log))
    assert [finding["pattern"] for finding in found["findings"]] == patterns
    assert bool(found["figures"].get("has_data_time")) == bool(patterns)


def test_an_hour_before_a_short_training_is_not_its_start_up():
    log = f"{logs.stamp(-3600)} another cell\n" + lines(
        lambda s, e, i: f"{at(s)} step {s} loss {loss(s)}")
    assert only_run(write("a.log", log))["wall_seconds"] == pytest.approx(CLOCK[-1], rel=0.02)


def test_blanks_between_thousands_lose_no_steps():
    log = table("step;loss;timestamp", lambda s: ";".join(
        [f"{s:,}".replace(",", "\u00a0"), loss(s).replace(".", ","), at(s)]))
    assert only_run(write("a.csv", log))["figures"]["last_step"] == 2000


NO_LOGS = {
    "a server's log": ("no step times", lines(lambda s, e, i: f"{at(s)} GET /item/{s * 7 % 90}")),
    "a job that died first": ("before its first step", "".join(
        f"\rLoading checkpoint shards: {n * 25}%|#| {n}/4 [00:0{n}<00:03,  1.00s/it]"
        for n in range(5)) + "\nRuntimeError: CUDA out of memory.\n"),
    "losses alone": ("2>&1", lines(lambda s, e, i: f"step {s} loss {loss(s)}")),
    "Lightning's Rich bar": ("TQDMProgressBar", "GPU available: True (cuda), used: True\n"),
    "a README": ("a document", "# Tool\n\n## Use\n\nRun it.\n\nIt prints:\n\n```\n"
                 + "step 1 loss 2.0 time 0.5s\nstep 2 loss 1.9 time 0.6s\n```\n"),
}


@pytest.mark.parametrize("case", NO_LOGS)
def test_what_times_no_training_is_refused_with_advice(case):
    advice, text = NO_LOGS[case]
    message = run(write("a.log", text), status=2).stderr
    assert advice in message
    assert "--pattern" not in message


@pytest.mark.parametrize("form", ["md", "json", "csv", "html"])
def test_our_own_output_is_refused(form):
    output = run("-f", form, write("a.log", logs.timer_log(SECONDS))).stdout
    assert "a stallscan report" in run(write("b.txt", output), status=2).stderr


def test_times_of_one_or_two_ticks_give_the_pace_between_them():
    log = "".join(f"{logs.stamp(epoch * 7.2 + step * 0.032)[11:19]} INFO Epoch: {epoch}, "
                  f"Iter: {step}/188, Loss: {loss(epoch * step)}\n"
                  + f"Epoch: {epoch}, Valid, Loss: {loss(epoch)}\n" * (step == 150)
                  for epoch in range(1, 31) for step in (50, 100, 150))
    assert only_run(write("a.log", log))["step_seconds"] == pytest.approx(0.032, rel=0.04)


def test_validation_lines_that_open_as_the_trainings_do_are_not_taken_for_it():
    def sweep(opening, length, took):
        return "".join(f"Epoch: {opening}[{n}/{length}]\tTime {took + n % 3 / 1000:.3f}\t"
                       f"Data 0.001\tLoss {loss(n)}\n" for n in range(1, length, 10))
    log = "".join(sweep(f"[{epoch}]", 704, 0.12) + sweep("", 79, 0.02) for epoch in range(1, 31))
    assert only_run(write("a.log", log))["step_seconds"] == pytest.approx(0.12, rel=0.05)


@pytest.mark.parametrize("line", ["validation use time: {}.52",
                                  "PTBTokenizer tokenized 8138 tokens at {}.84 tokens per second."])
def test_the_pace_of_other_work_is_not_the_trainings(line):
    log = epochs(lambda n, took: f"Epoch {n} loss {loss(n)}\n{line.format(took)}")
    assert "no step times" in run(write("a.log", log), status=2).stderr


def test_each_of_caffes_solvers_is_an_attempt():
    log = "".join(f"{logs.stamp(stage * 900)} solver.cpp:48] Initializing solver from\n"
                  + "".join(f"{logs.stamp(stage * 900 + step * pace)} solver.cpp:229] "
                            f"Iteration {step}, loss = 0.5\n" for step in range(0, 200, 20))
                  for stage, pace in enumerate([0.14, 1.6, 0.14, 1.6]))
    found = only_run(write("a.log", log))
    assert (found["figures"]["attempts"], found["verdict"]) == (4, "steady")


def test_a_job_that_crashes_twice_at_one_step_has_no_epochs_there():
    log = "".join(f"{logs.stamp(start + CLOCK[step])} iteration {step} : loss : {loss(step)}\n"
                  for start, steps in [(0, 200), (400, 200), (900, 200), (3000, 2000)]
                  for step in range(1, steps + 1))
    found = only_run(write("a.log", log))
    assert (found["figures"]["attempts"], found["verdict"]) == (4, "steady")


def test_a_score_beside_the_steps_number_is_an_evaluation():
    log = lines(lambda s, e, i: f"{logs.stamp(CLOCK[s] + (s - 1) // 200 * 20)} iteration {s} : "
                f"loss : {loss(s)}" + f"\niteration {s} : mean_dice : 0.8" * (s % 200 == 0),
                every=1)
    assert [f["cause"] for f in only_run(write("a.log", log))["findings"]] == ["evaluation"]


def test_the_ends_of_two_jobs_are_not_timed_across_the_steps_between():
    log = "".join(f"{logs.stamp(start + step * PACE)} Iteration {step}, loss = {loss(step)}\n"
                  for start, first in [(0, 1000), (140_000, 60_000)]
                  for step in range(first, first + 200, 20))
    found = only_run(write("a.log", log))
    assert (found["step_seconds"], found["verdict"]) == (pytest.approx(PACE), "steady")


def test_a_clock_that_moves_64_times_a_second_still_times_faster_steps():
    clock = itertools.accumulate(logs.times(1500, 0.0123))
    log = "".join(f"{logs.stamp(end // (1 / 64) / 64)} step {step} loss {loss(step)}\n"
                  for step, end in enumerate(clock, 1))
    assert only_run(write("a.log", log))["step_seconds"] == pytest.approx(0.0123, rel=0.05)


def test_a_time_of_day_that_passes_for_the_time_so_far_is_no_warm_up():
    log = epochs(lambda n, took: f"{logs.stamp(n * 81)} [net][{n}/40][{logs.stamp(n * 81)[11:19]}] "
                                 f"bit:48, train loss:{loss(n)}")
    assert only_run(write("a.log", log))["wall_seconds"] == pytest.approx(40 * 81, rel=0.05)


def test_the_time_so_far_over_the_whole_is_a_clock():
    def short(seconds):
        return f"{seconds / 3600:.1f}h" if seconds >= 3600 else f"{seconds / 60:.0f}m"
    log = "".join(f"epoch {n}, train, loss={loss(n)}\nETA:{short(n * 280)}/7.8h\n"
                  for n in range(1, 101))
    found = only_run(write("a.log", log))
    assert (found["epoch_seconds"], found["verdict"]) == (pytest.approx(280, rel=0.1), "steady")


def test_a_last_quarter_of_slow_epochs_is_a_shift():
    seconds = [39 + 5 * (n % 5 == 0 or n % 7 == 0 or n > 27) + 13 * (n > 38) + n % 3 / 2
               for n in range(1, 50)]
    log = "".join(f"Epoch {n} loss {loss(n)} time {took:.1f}s\n"
                  for n, took in enumerate(seconds, 1))
    assert only_fault(write("a.log", log))["pattern"] in ("shift", "drift")
