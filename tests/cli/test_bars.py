"""Which of a log's progress bars is the training, and what it counts."""
import csv
import io

import logs
import pytest
from conftest import only_run, report, run, serious, write

EPOCHS = range(1, 9)


def bar(count, pace, label="", seed=1):
    return logs.tqdm_log(logs.times(count, pace, seed=seed), "new", label) + "\n"


def closed(count, pace, label="", postfix=""):
    """Only the closing frame, as a notebook keeps it."""
    clock = logs.mm_ss(count * pace)
    return f"{label}100%|##| {count}/{count} [{clock}<00:00, {1 / pace:.2f}it/s{postfix}]\n"


def endless(count, rate):
    """A bar with no total."""
    return "".join(f"\r{i}it [00:{i // rate:02d}, {rate}.00it/s]" for i in range(count + 1)) + "\n"


def keras(count, seconds, tail=" - loss: 0.31", unit="step"):
    pace = seconds / count
    shown = f"{pace * 1e3:.0f}ms" if pace >= 1e-3 else f"{pace * 1e6:.0f}us"
    return f"{count}/{count} [==========] - {seconds}s {shown}/{unit}{tail}\n"


def fit(count, seconds, **options):
    return "".join(f"Epoch {epoch}/8\n" + keras(count, seconds, **options) for epoch in EPOCHS)


def read(text):
    return only_run(write("a.log", text))


def assert_pace(text, seconds, attempts=1):
    found = read(text)
    assert found["step_seconds"] == pytest.approx(seconds, rel=0.05)
    assert found["figures"]["attempts"] == attempts
    assert serious(found) == []
    return found


@pytest.mark.parametrize("epoch", [
    pytest.param(bar(100, 0.5) + bar(300, 0.08) * 5, id="five evaluations outlast it"),
    pytest.param(bar(100, 0.5) + bar(20, 4), id="a slow evaluation"),
    pytest.param(bar(100, 0.5) + bar(100, 0.15), id="the training set is evaluated"),
    pytest.param(bar(100, 0.5, "loss 0.4: ") + closed(1000, 0.9), id="long sampling"),
    pytest.param(endless(100, 2) + endless(20, 10), id="no totals"),
    pytest.param(bar(20, 0.2) + bar(100, 0.5), id="an evaluation comes first"),
    pytest.param(bar(100, 0.5, "loss 0.4: ") + bar(30, 0.1, "loss 0.5: "), id="both show a loss"),
])
def test_of_bars_that_take_turns_one_trains(epoch):
    assert assert_pace(epoch * 8, 0.5)["steps"] == 800


def test_a_long_preparation_yields_to_the_bar_of_each_epoch():
    epochs = "".join(f"Epoch {epoch}\n" + bar(100, 0.5) for epoch in EPOCHS)
    assert_pace(closed(90000, 0.02) + epochs, 0.5)


def test_a_long_preparation_yields_to_training_lines():
    assert_pace(closed(90000, 0.004) + logs.timer_log(logs.times()), 0.2)


def test_a_preparation_yields_to_a_bar_of_epochs():
    assert read(closed(9000, 0.01) + bar(40, 30, "Epochs: "))["unit"] == "epoch"


def test_a_bar_whose_label_keeps_up_with_its_count_counts_epochs():
    frames = enumerate(bar(40, 30).split("\r")[1:])
    found = read("".join(f"\rEpoch {count}, loss 0.4: {frame}" for count, frame in frames))
    assert found["unit"] == "epoch"


@pytest.mark.parametrize("text, reading", [
    (bar(300, 0.5, "Epoch 1: "), "confirmed"),
    ("".join(f"Epoch {epoch}\n" + bar(100, 0.5) for epoch in EPOCHS), "confirmed"),
    (fit(500, 50).replace(" 100ms/step", ""), "described"),
    (bar(300, 0.5), "guessed"),
], ids=["labelled", "announced", "one clock", "bare"])
def test_how_sure_the_reading_is(text, reading):
    assert read(text)["reading"] == reading


def test_keras_evaluate_and_predict_are_no_training():
    after = keras(80, 2) + keras(500, 9) + keras(80, 2, tail="")
    assert assert_pace(fit(500, 50) + after, 0.1)["steps"] == 4000


def test_a_second_fit_is_a_restart():
    assert read(fit(500, 50) + fit(500, 100))["figures"]["attempts"] == 2


def test_a_loop_of_one_epoch_fits_is_no_restart():
    assert_pace(("Epoch 1/1\n" + keras(500, 50)) * 20, 0.1)


def test_a_line_that_names_the_best_epoch_is_no_restart():
    assert_pace("".join(bar(100, 0.5) + f"Epoch {epoch}: loss 0.3\n"
                        + f"best so far: epoch {epoch - 2}\n" * (epoch % 4 == 0)
                        for epoch in EPOCHS), 0.5)


def test_an_epoch_of_another_length_is_no_restart():
    assert_pace("".join(bar(50 + 20 * epoch, 0.5, f"Epoch {epoch}: ") for epoch in EPOCHS), 0.5)


def test_an_epoch_begun_again_is_a_restart():
    died = "\r".join(bar(100, 0.5, "Epoch 1: ").split("\r")[:30]) + "Killed\n"
    assert_pace(died + "".join(bar(100, 0.5, f"Epoch {epoch}: ") for epoch in EPOCHS), 0.5, 2)


def test_a_search_over_batch_sizes_keeps_every_run():
    search = "".join(bar(count, 0.5, f"Epoch {epoch}: ")
                     for count in (100, 50, 100, 50) for epoch in EPOCHS)
    assert assert_pace(search, 0.5, attempts=4)["steps"] == 2400


@pytest.mark.parametrize("count, unit", [(6000, "sample"), (600000, "step")])
def test_keras_samples_are_no_steps(count, unit):
    found = read(fit(count, 30, unit=unit))
    assert (found["step_seconds"], found["epoch_seconds"]) == (None, pytest.approx(30, rel=0.02))


def test_keras_says_how_many_samples_it_trains_on():
    assert read("Train on 600 samples, validate on 60\n" + fit(600, 15))["unit"] == "sample"


def test_the_steps_after_the_last_useful_eta_are_counted():
    frames = "".join(f"\r{i}/300 [=>..] - ETA: {(300 - i) // 10}s - loss: 0.1"
                     for i in range(1, 300))
    epoch = frames + "\r" + keras(300, 33, " - loss: 0.1 - val_loss: 0.2")
    found = read("".join(f"Epoch: {number}/8\n{epoch}" for number in EPOCHS))
    assert (found["steps"], found["wall_seconds"]) == (2400, pytest.approx(264, rel=0.03))
    assert found["epoch_seconds"] == pytest.approx(33, rel=0.02)


def test_a_bar_of_epochs_that_starts_over_is_no_epoch():
    found = read("".join(
        f"\nEpoch num {n}| train loss 0.{n + 10}\n"
        f"{n * 2.5:3.0f}%|#| {n}/40 [{n // 2:02}:{n % 2 * 30:02}<10:00, 30.00s/it]"
        for n in [*range(1, 17), *range(3, 41)]))
    assert (found["step_seconds"], found["epoch_seconds"]) == (None, pytest.approx(30, rel=0.02))


@pytest.mark.parametrize("pace", [0.3, 2])
@pytest.mark.parametrize("smoothing", [0.01, 0.05, 0.1, 0.6, 1])
def test_a_smoothing_that_the_user_set_adds_no_time(smoothing, pace):
    seconds = logs.times(3000, pace, extra=lambda step: 45 * pace * (step % 853 == 0))
    found = read(logs.tqdm_log(seconds, "new", smoothing=smoothing))
    assert found["wall_seconds"] == pytest.approx(sum(seconds), rel=0.01)
    assert found["step_seconds"] == pytest.approx(pace, rel=0.05) and not serious(found)


def test_a_figure_in_a_banner_does_not_outweigh_keras():
    banner = "tensorflow/core/common_runtime/gpu/gpu_device.cc:1097] pci bus id: 0000:84:00.0\n"
    fits = "".join(f"Epoch {epoch}/30\n" + keras(6000, 1) for epoch in range(1, 31))
    assert read((banner + fits) * 10)["epoch_seconds"] == pytest.approx(1, rel=0.02)


def test_samples_become_steps_where_the_counts_give_the_batch_size():
    epoch = "".join(f"\rtrain: 1%|#| {32 * step}/3200 [00:{step // 2:02d}<00:09, 64.00img/s]"
                    for step in range(1, 101))
    assert assert_pace((epoch + "\n") * 3, 0.5)["unit"] == "step"


def test_tokens_are_no_steps():
    assert read(bar(400, 0.5, "train: ").replace("it/s", "tok/s"))["step_seconds"] is None


def test_a_count_written_after_backspaces_joins_its_frame():
    def xlua(count, ms):
        return "".join(f" [=>..]  Step: {ms}ms | Tot: {ms * i // 1000}s{ms * i % 1000}ms | "
                       f"Loss: 1.2 | Acc: 50% (64/128)   " + "\b" * 40 + f" {i + 1}/{count} \r"
                       for i in range(count)) + "\n"
    assert_pace("".join(f"Epoch: {e}\n" + xlua(391, 52) + xlua(100, 17) for e in EPOCHS), 0.052)


def test_a_redirected_rich_bar_is_told_what_to_do():
    frame = "Epoch 4/4  ━━━━━━ 200/200 0:01:40 • 0:00:00 2.00it/s v_num: 0.000\n"
    assert "TQDMProgressBar" in report(write("a.log", frame))


def test_the_bar_that_computes_a_validation_loss_is_no_training():
    lines = "".join(closed(25, 4, "Calculating loss...: ") * (step % 100 == 10)
                    + f"Iter {step}: Train loss 1.2, Learning Rate 1e-05, It/sec 2.000, \n"
                    for step in range(10, 500, 10))
    assert_pace(lines, 0.5)


def test_a_rounded_counter_that_stands_still_at_a_new_epoch_has_not_reset():
    shown = {step: f"{step / 1000:.0f}K" if step > 999 else step for step in range(200, 20001, 200)}
    lines = "".join(f"step:{text} smpl:9K ep:9 epch:{step / 390:.2f} loss:0.1 updt_s:0.490 "
                    "data_s:0.010\n" for step, text in shown.items())
    assert assert_pace(lines, 0.5)["steps"] == 20000


@pytest.mark.parametrize("count", range(40, 46))
def test_a_full_frame_need_not_be_the_closing_one(count):
    truth = logs.times(count, 0.2, extra=lambda step: 0.6 * (step == 1))
    table = report("-f", "csv", write("a.log", logs.tqdm_log(truth, "new") + "\n"))
    *_, last = csv.DictReader(io.StringIO(table))
    assert float(last["seconds"]) == pytest.approx(truth[-1], rel=0.1)


def test_a_job_that_died_while_it_prepared_is_refused():
    run(write("a.log", bar(8, 4, "Loading checkpoint shards: ") + closed(2, 0.003)
              + bar(900, 0.01, "Map: ") + "Traceback (most recent call last):\n"), status=2)


@pytest.mark.parametrize("last_frame", ["40/41 [====>.]", "41/41 [======]"])
def test_keras_epochs_that_keep_only_their_last_frames(last_frame):
    log = "Epoch 1/9\n12/4100 [......] - ETA: 1:38 - loss: 2.0\nbatch_size=8\n" + "".join(
        f"Epoch {n}/30\n{last_frame} - ETA: 0s - loss: 0.5\nEpoch {n}: val_acc did not improve\n"
        "41/41 [======] - 1s 24ms/step - loss: 0.5 - val_loss: 0.6\n" for n in range(1, 31))
    assert only_run(write("a.log", log))["step_seconds"] == pytest.approx(0.024, rel=0.05)


def test_ranks_that_draw_one_bar_far_out_of_step_make_one_bar():
    def frame(count, seconds):
        return f"\rtrain: 1%|#| {count}/400 [{seconds // 60:02}:{seconds % 60:02}<09:00, 1.00it/s]"
    log = "".join(frame(second, second) + frame(second * 9 // 10, second) for second in range(401))
    assert assert_pace(log, 1)["wall_seconds"] == pytest.approx(400, rel=0.03)


def test_a_bar_that_keeps_step_with_the_episodes_counts_them():
    log = "".join(f"\rtrain: 1%|#| {n}/50 [00:{n:02}<00:09, 1.00it/s] episode={n + 1} loss=0.1"
                  for n in range(51))
    assert (read(log)["unit"], read(log)["step_seconds"]) == ("episode", None)


def test_an_opening_frame_that_a_warning_kept_hides_no_later_bars():
    log = "  0%| | 0/184 [00:00<?, ?it/s]UserWarning: deprecated\n" + "".join(
        closed(184, 0.25) + f"train loss: 0.3\nepoch time 46 s\nEpoch {n + 1}/8\n" for n in EPOCHS)
    assert assert_pace(log, 0.25)["steps"] == 8 * 184


def test_keras_closes_its_bar_once_though_a_callback_prints_first():
    log = "".join(f"Epoch {n}/8\n61/61 ━━━━ 0s 2s/step - loss: 0.3\nEpoch {n}: did not improve\n"
                  "61/61 ━━━━ 146s 2s/step - loss: 0.3 - val_loss: 0.4\n" for n in EPOCHS)
    assert read(log)["wall_seconds"] == pytest.approx(8 * 146, rel=0.02)


def test_a_fit_that_counts_samples_does_not_blur_one_that_counts_steps():
    found = read(fit(1800, 9, unit="sample") + fit(36, 18))
    assert (found["step_seconds"], found["epoch_seconds"]) == pytest.approx((0.5, 18), rel=0.03)


def test_each_attempts_epochs_have_their_own_length():
    log = "".join(closed(count, 0.25, f"Ep {n}: ", ", loss=0.3")
                  for count, epochs in ((500, 6), (48, 30)) for n in range(1, epochs + 1))
    assert read(log)["epoch_seconds"] == pytest.approx(12, rel=0.03)


def test_two_slow_epochs_among_long_even_ones_are_found():
    log = "".join(closed(1225, 0.153 if n in (4, 5) else 0.11 + n % 3 / 1000, f"Epoch {n}: ")
                  for n in range(1, 11))
    (stall,) = serious(read(log))
    assert stall["lost_seconds"] == pytest.approx(2 * 1225 * 0.042, rel=0.1)


def test_a_long_bare_bar_before_a_short_fit_only_prepares():
    assert_pace(bar(3000, 1) + fit(100, 2), 0.02)


def test_a_bar_whose_count_is_the_epoch_named_now_and_then_counts_epochs():
    log = "".join(f"Loss: 0.5: {n}%|#| {n}/100 [{n:02}:00<{100 - n:02}:00, 60.00s/it]\nepoch: {n}\n"
                  for n in range(8, 60, 8))
    found = read(log)
    assert (found["step_seconds"], found["epoch_seconds"]) == (None, pytest.approx(60))


def test_a_bare_bar_that_has_only_begun_outweighs_the_preparation_before_it():
    begun = bar(5000, 2).split("\r")[:30]
    assert_pace(bar(9000, 0.04) + "\r".join(begun) + "\n", 2)


def test_a_bar_that_is_labelled_epoch_and_comes_once_in_each_counts_steps():
    assert_pace("".join(f"[LOG] Epoch {n}/8\n" + bar(90, 0.5, "Training Epoch: ") for n in EPOCHS),
                0.5)


def test_each_training_of_a_search_is_an_attempt_though_its_lines_follow_its_bars():
    log = "".join(bar(40, pace, "Training batch: ") + f"[Epoch {n}/8] Loss: 0.5\n"
                  for pace in (0.2, 0.2, 0.2, 0.2) for n in EPOCHS)
    assert_pace(log, 0.2, attempts=4)


def test_a_ratios_minimum_is_no_rate_to_prefer_to_the_bar():
    frames = bar(300, 4.0).split("\r")
    log = "\r".join(
        frame + (f"\r{{'loss': 0.{n}, 'num_tokens': {n * 9173}.0, 'ratio/min': 0.{n % 9 + 10}, "
                 f"'epoch': {n / 900:.2f}}}\n" if n % 10 == 0 else "")
        for n, frame in enumerate(frames))
    assert only_run(write("a.log", log))["step_seconds"] == pytest.approx(4, rel=0.05)


def test_an_evaluation_before_a_bars_first_step_is_no_wait_for_data():
    opening, *steps = logs.tqdm_log(
        logs.times(200, extra=lambda step: 12 * (step == 1)), "new").split("\r")[1:]
    log = (opening + "\n" + bar(120, 0.1) + "\r".join(steps) + "\n") * 3
    assert [finding["cause"] for finding in only_run(write("a.log", log))["findings"]] == [
        "evaluation"]


@pytest.mark.parametrize("unit, step", [("it", 0.25), ("step", 0.25 / 16)])
def test_a_bar_that_moves_by_a_batch_counts_samples_unless_it_says_steps(unit, step):
    log = "".join(f"\r  9%|#| {16 * n}/6400 [{n // 240:02}:{n // 4 % 60:02}<01:00, 64.00{unit}/s]"
                  for n in range(1, 401))
    assert only_run(write("a.log", log))["step_seconds"] == pytest.approx(step, rel=0.05)


def test_a_keras_bar_that_overruns_its_total_does_not_slow_at_the_end():
    def epoch(number):
        frames = (f"{n}/20 [==>...] - ETA: {round((20.9 - n) * 8)}s - loss: 0.5\n"
                  for n in range(1, 21))
        return (f"Epoch {number}/8\n{''.join(frames)}"
                "21/20 [======] - 170s 8s/step - loss: 0.5 - val_loss: 0.6\n")
    found = only_run(write("a.log", "".join(map(epoch, EPOCHS))))
    assert serious(found) == []
    assert found["step_seconds"] == pytest.approx(8, rel=0.1)


def test_a_validation_within_a_bars_last_step_is_an_evaluation():
    def epoch(number):
        seconds = logs.times(100, extra=lambda step: 4 * (step == 100), seed=number)
        *frames, last = logs.tqdm_log(seconds, "new", f"Epoch {number}:").split("\r")
        return "\r".join([*frames, last.replace("]", ", val loss=0.38]")]) + "\n"
    assert serious(only_run(write("a.log", "".join(map(epoch, EPOCHS))))) == []


def test_a_bar_of_epochs_times_them_with_their_validation():
    text = "".join(bar(100, 0.5, "Training: ", epoch) + bar(50, 0.3, "Validating: ")
                   + f"Epochs: {epoch}0%|#| {epoch}/10 [{epoch * 65 // 60 + 4 * (epoch > 4):02}:"
                   f"{epoch * 65 % 60:02}<03:00, 65.00s/it]\n" for epoch in EPOCHS)
    assert only_run(write("a.log", text))["epoch_seconds"] == pytest.approx(65, rel=0.03)
