"""Parts of logs, as people paste them, which lack what the whole would show. All are simulated."""
import pytest

import logs
from conftest import only_run, run, serious, write


def read(lines):
    return only_run(write("a.log", "".join(line + "\n" for line in lines)))


def test_a_rounded_counter_does_not_start_over_with_each_epoch():
    found = read(f"INFO {logs.stamp(step / 2)[:19]} train.py:357 step:{round(step / 1000)}K "
                 f"smpl:1M ep:4K epch:{step / 390:.2f} loss:0.024 updt_s:0.490 data_s:0.010"
                 for step in range(40200, 70000, 200))
    assert found["step_seconds"] == pytest.approx(0.5, rel=0.05)
    assert not serious(found)


def test_one_fast_first_step_is_no_healthy_pace():
    found = read(f"[{step}/150] Train loss: 1.7, Elapsed_time: {step * 17 - 16.04:.2f}"
                 for step in (1, 15, 30, 45))
    assert not serious(found)


def test_the_end_of_one_epoch_and_the_start_of_the_next_give_no_epoch_time():
    found = read(f"{logs.stamp(line * 8)} Epoch no: {1 + (line > 7)} | Avg train loss: 2.5{line}"
                 for line in range(40))
    assert found["epoch_seconds"] is None


def test_a_counter_that_moves_with_the_epoch_counts_epochs():
    found = read(f"{logs.stamp(n * 160)} Epoch {n} ({n + 8}/200): train accuracy 0.9{n}"
                 for n in range(87, 120))
    assert (found["step_seconds"], found["epoch_seconds"]) == (None, pytest.approx(160))


def test_steps_that_add_up_to_the_epochs_number_stay_steps():
    found = read(line for epoch in (262, 263, 264) for line in [
        *(f"{logs.stamp(epoch * 45 + step / 2)} Epoch {epoch} iter {step}/90 loss 4.7"
          for step in range(10, 91, 10)),
        f"[Epoch {epoch}] top1 0.4"])
    assert found["step_seconds"] == pytest.approx(0.5)


def test_a_rare_time_on_a_line_of_its_own_is_not_one_steps():
    found = read(f"Global step: {step} - loss: 1.7" + "\nDone - time: 3.12s" * (step % 200 == 0)
                 for step in range(610, 1250, 10))
    assert found["step_seconds"] == pytest.approx(3.12 / 200)


def test_lines_between_two_frames_of_a_bar_of_epochs_time_the_steps():
    def frame(step):
        return f"\r 75%|#| {step // 17}/400 [1:25:{step % 60:02}<28:57, 17.00s/it]"
    found = read(frame(step) * (step % 17 == 0) + f"{logs.stamp(step)} iteration {step} loss 0.02"
                 for step in range(5100, 5160))
    assert found["step_seconds"] == pytest.approx(1)


def test_a_setting_is_no_heading_for_the_lines_below():
    found = read(["    - device: cpu", *(line for n in range(1, 21) for line in [
        f"{logs.stamp(n * 47)}:INFO: Epoch {n}/20",
        f"{logs.stamp(n * 47 + 40)}:INFO: - Train metrics: loss: 0.{n}"])])
    assert (found["step_seconds"], found["epoch_seconds"]) == (None, pytest.approx(47))


def test_one_odd_first_epoch_starts_no_climb():
    found = read(f"Epoch {n} loss 0.{n} time {210 if n == 1 else 480 + n % 3}.5s"
                 for n in range(1, 20))
    assert not serious(found)


def test_a_timer_with_a_small_first_value_is_no_running_clock():
    found = read(f"{logs.stamp(n * 67)[:19]} step {n * 100}/2629 loss 0.{n} "
                 f"time {min(1.09 + n / 100, 1.12) if n else 0.02:.2f}min" for n in range(27))
    assert (found["reading"], serious(found)) == ("confirmed", [])


def test_a_leap_to_a_later_epoch_is_not_timed():
    found = read(f"{logs.stamp(n * 1900 + 70000 * (n > 12))} Training epoch: {n}"
                 for n in [*range(1, 13), *range(17, 22)])
    assert not serious(found)


def test_a_paste_may_open_with_the_test_bar_of_the_same_length():
    found = read(logs.tqdm_log(logs.times(157, [0.03, 0.085][n % 2], seed=n), "new") + "\n"
                 f"Epoch {n // 2} loss: 5.9" for n in range(8))
    assert (found["step_seconds"], serious(found)) == (pytest.approx(0.085, rel=0.05), [])


@pytest.mark.parametrize("text", [
    "".join(f"Epoch:[1/1]({step}/39695), loss: 2.{step % 7}, epoch_time: 33.0min\n"
            for step in range(26110, 26500, 10)),
    "node:2569933:2569933 [1] NCCL INFO Bootstrap : Using eno1:192.0.2.1<0>\n" * 2,
    "".join(f"[{n}/900] loss 0.{n} 46226.0+4797401{n * 37 % 90 + 10}.6s\n" for n in range(1, 10)),
    "".join(f"{logs.stamp(n * n * 900)} config: loss_weight 0.5, lr 0.001\n" for n in range(30)),
    logs.tqdm_log(logs.times(400, 0.01), "new", "Preloading the dataset: "),
], ids=["an estimate", "a network card", "years a step", "settings", "preloading"])
def test_what_times_no_training_is_refused(text):
    assert "a.log: no" in run(write("a.log", text), status=2).stderr
