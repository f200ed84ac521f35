"""Slow steps without a rhythm, and the pace that they are measured against. Logs are simulated."""
import datetime
import itertools
import random

import pytest

import logs
from conftest import only_fault, only_run, prose, serious, write


def timer_log(seconds):
    return write("a.log", logs.timer_log(seconds))


def now_and_then(chance, extra):
    generator = random.Random(4)
    return lambda step: extra(step, generator) if generator.random() < chance else 0


@pytest.mark.parametrize("chance", [0.03, 0.33, 0.6])
def test_irregular_slow_steps_are_found_however_many(chance):
    seconds = logs.times(900, extra=now_and_then(chance, lambda _, dice: dice.uniform(1, 8)))
    fault = only_fault(timer_log(seconds))
    assert fault["pattern"] == "stall"
    assert fault["lost_seconds"] == pytest.approx(sum(seconds) - 900 * 0.2, rel=0.2)


def test_slightly_slow_steps_count_above_a_floor_that_is_held():
    extra = now_and_then(0.5, lambda step, dice: dice.uniform(0.05, 0.2) * (step % 300 < 240))
    dice = random.Random(1)
    seconds = [0.2 * dice.gauss(1, 0.01) + extra(step) for step in range(900)]
    lost = sum(fault["lost_seconds"] for fault in serious(only_run(timer_log(seconds))))
    assert lost == pytest.approx(sum(seconds) - 900 * 0.2, rel=0.25)


def test_batches_of_mixed_lengths_are_steady():
    dice = random.Random(2)
    seconds = [step * dice.choice([1, 1.4, 1.9, 2.5]) for step in logs.times(900)]
    assert only_run(timer_log(seconds))["verdict"] == "steady"


def test_a_pause_after_the_pace_has_settled_is_no_warm_up():
    fault = only_fault(timer_log(logs.times(40, extra=lambda step: 9 * (step in (1, 10)))))
    assert (fault["pattern"], fault["first_step"]) == ("stall", 10)


def test_a_short_fast_start_is_not_the_healthy_pace():
    seconds = logs.times(3000, extra=lambda step: -0.17 * (step <= 40))
    assert only_run(timer_log(seconds))["verdict"] == "steady"


def test_a_slow_stretch_ends_where_most_of_the_speed_is_back():
    seconds = logs.times(900, extra=lambda step: 0.8 * (450 < step <= 650) + 0.08 * (step > 650))
    fault = only_fault(timer_log(seconds))
    assert (fault["first_step"], fault["last_step"]) == (451, 650)


def test_a_clean_step_that_lasts_may_be_planned():
    lasting = prose(timer_log(logs.times(extra=lambda step: 0.2 * (step > 200))))
    passing = prose(timer_log(logs.times(extra=lambda step: 0.2 * (100 < step < 200))))
    assert "was lost, if the change is unplanned.**" in lasting
    assert "unplanned" not in passing


@pytest.mark.parametrize("day, verdict", [((3, 29), "steady"), ((7, 14), "slow")])
def test_an_hour_is_daylight_saving_only_when_clocks_change(day, verdict):
    seconds = logs.times(200, pace=2, extra=lambda step: 3600 * (step == 100))
    log = logs.stamped_log(seconds, epoch=1000, start=datetime.datetime(2026, *day, 1, 57))
    assert only_run(write("a.log", log))["verdict"] == verdict


def test_a_message_after_a_restart_is_no_hang():
    log = (logs.stamped_log(logs.times()) + f"{logs.stamp(4000)} Namespace(lr=0.1)\n"
           f"{logs.stamp(4001)} RuntimeError: CUDA out of memory.\n")
    assert "stall" not in [found["pattern"] for found in only_run(write("a.log", log))["findings"]]


def test_a_paste_that_opens_with_a_long_load_is_about_that_load():
    log = "".join(f"load_data_time: {load}, train_step_time: 0.6{n}\n"
                  for n, load in enumerate([19.2, 0.0002, 0.0003, 0.0002, 0.0002]))
    assert only_fault(write("a.log", log))["lost_seconds"] == pytest.approx(19.2, rel=0.05)


@pytest.mark.parametrize("label, cause", [
    ("optimizer", "optimizer"), ("allreduce", "network"), ("save", "checkpoint")])
def test_a_sub_timer_that_holds_most_of_the_step_is_a_hot_spot(label, cause):
    def log(share):
        return write("a.log", "".join(
            f"step {n} loss 0.5 step time {took:.3f} {label} time {took * share:.3f}\n"
            for n, took in enumerate(logs.times(), 1)))
    fault = only_fault(log(0.8))
    assert (fault["pattern"], fault["cause"]) == ("hot-spot", cause)
    assert fault["lost_seconds"] == pytest.approx(64, rel=0.05)
    assert only_run(log(0.2))["verdict"] == "steady"


def test_a_paste_that_ends_with_a_long_save_is_about_that_save():
    log = (f"{logs.stamp(0)} Epoch[0] Time cost=10.2\n"
           f"{logs.stamp(150)} Saved checkpoint to out/model.params\n")
    fault = only_fault(write("a.log", log))
    assert (fault["cause"], fault["lost_seconds"]) == ("checkpoint", pytest.approx(150))


@pytest.mark.parametrize("size, cause", [
    (lambda step: 64 if step > 200 else 32, "schedule"),
    (lambda step: 32, "unknown"),
    (lambda step: 30 + step * 7 % 5, "unknown")])
def test_a_shift_is_a_schedule_where_the_batch_size_changes_with_it(size, cause):
    log = logs.stamped_log(logs.times(extra=lambda step: 0.2 * (step > 200)),
                           suffix=lambda step: f" batch_size={size(step)}")
    (shift,) = only_run(write("a.log", log))["findings"]
    assert (shift["cause"], shift["severity"] == "info") == (cause, cause == "schedule")


@pytest.mark.parametrize("memory, patterns", [(70, ["gpu-idle"]), (9000, [])])
def test_one_sample_shows_a_card_that_holds_no_model(memory, patterns):
    capture = logs.gpu_csv(1, lambda second, gpu: dict(util=0, memory=memory))
    found = only_run(write("gpu.csv", capture))
    assert [fault["pattern"] for fault in serious(found)] == patterns


def test_a_wait_at_each_epoch_shows_through_lines_of_many_steps():
    log = "".join(f"epoch {n // 2 + 1} step {(n + 1) * 200} loss 0.5 avg step time "
                  f"{0.5 + 0.07 * (n % 2 == 0) + n % 3 / 1000:.3f} "
                  f"data time {0.01 + 0.07 * (n % 2 == 0):.3f}\n" for n in range(60))
    fault = only_fault(write("a.log", log))
    assert fault["lost_seconds"] == pytest.approx(30 * 14, rel=0.1)


def test_a_short_log_with_a_few_costly_spikes_is_not_steady():
    log = timer_log(logs.times(16, extra=lambda step: 0.7 * (step % 4 == 0)))
    assert only_fault(log)["lost_seconds"] == pytest.approx(2.8, rel=0.1)


def test_a_pace_that_varies_widely_without_a_pattern_is_not_called_steady():
    dice = random.Random(3)
    log = write("a.log", logs.timer_log([dice.lognormvariate(0, 0.7) for _ in range(400)]))
    assert only_run(log)["verdict"] == "too-little"
    assert "too uneven to call steady" in prose(log)


def test_a_pace_that_changes_every_ten_steps_is_not_called_steady():
    dice = random.Random(5)
    sizes = [dice.uniform(0, 0.2) for _ in range(141)]
    log = write("a.log", logs.timer_log(logs.times(1400, extra=lambda step: sizes[step // 10])))
    found = only_run(log)
    assert (found["verdict"], found["figures"]["doubt"]) == ("too-little", "wanders")
    assert found["figures"]["fast_seconds"] == pytest.approx(0.25, rel=0.1)
    assert all(words in prose(log) for words in ["an uneven pace", "random resizing", "py-spy"])


def test_sampled_steps_that_are_slow_on_every_fourth_line_do_not_stand_for_the_others():
    seconds = logs.times(800, extra=lambda line: (0.3 + line % 7 / 10) * (line % 12 in (0, 4)))
    places = (divmod(100 * line, 937) for line in range(1, 801))
    log = "".join(f"(epoch: {epoch + 1}, iters: {step}, time: {took:.3f}, data: 0.002) G_L1: 2.5\n"
                  for (epoch, step), took in zip(places, seconds))
    assert serious(only_run(write("a.log", log))) == []


def test_a_brief_spell_that_is_much_faster_than_the_rest_is_not_called_steady():
    log = timer_log(logs.times(2000, extra=lambda step: 0.038 * (not 1000 < step <= 1200)))
    assert only_run(log)["verdict"] != "steady"


def test_a_slow_second_step_is_warm_up_where_timestamps_miss_the_first():
    clock = itertools.accumulate(logs.times(60, extra=lambda step: 9 * (step == 3)))
    log = "".join(f"{logs.stamp(end)} Iteration {step}, loss = 2.3\n"
                  for step, end in enumerate(clock))
    assert serious(only_run(write("a.log", log))) == []


def test_a_dev_pass_is_an_evaluation():
    seconds = logs.times(1200, extra=lambda step: 5 * (step % 100 == 50))
    log = logs.stamped_log(seconds, epoch=1200,
                           before=lambda step: step % 100 == 50 and "[dev] begins")
    assert serious(only_run(write("a.log", log))) == []


def test_the_training_s_own_scores_do_not_hide_an_announced_evaluation():
    seconds = logs.times(100, pace=50, extra=lambda epoch: 290 * (epoch % 5 == 0))
    log = "".join(f"{logs.stamp(end)} epoch {epoch} loss 0.5\naccuracy: 0.61\n"
                  + "---- EVALUATION ----\n" * (epoch % 5 == 4)
                  for epoch, end in enumerate(itertools.accumulate(seconds), 1))
    assert [f["cause"] for f in only_run(write("a.log", log))["findings"]] == ["evaluation"]


def test_a_wait_shows_where_only_the_first_step_of_each_epoch_is_timed():
    firsts = logs.times(40, pace=13)
    clock = itertools.accumulate(first + 5 * 0.6 for first in firsts)
    log = "".join(f"{logs.stamp(end)} Train: [{epoch}/40][0/6]\ttime {first:.3f} ({first:.3f})\t"
                  "loss 0.3 (0.3)\n" for epoch, (first, end) in enumerate(zip(firsts, clock)))
    fault = only_fault(write("a.log", log))
    assert (fault["pattern"], fault["share"]) == ("boundary", pytest.approx(12.4 / 16, abs=0.06))


def test_a_slow_first_epoch_is_no_warm_up():
    seconds = logs.times(1250, extra=lambda step: 0.4 * (step <= 125))
    shift = only_fault(write("a.log", logs.stamped_log(seconds, epoch=125)))
    assert (shift["pattern"], shift["figures"]["first_epoch_only"]) == ("shift", True)


def test_each_slow_stretch_is_given_with_its_end():
    seconds = logs.times(1000, extra=lambda step: 0.2 * (200 < step <= 300 or 600 < step <= 800))
    text = prose(write("a.log", logs.timer_log(seconds)))
    assert "From step 201 to 300, each takes" in text
    assert "From step 601 to 800, each takes" in text


def test_an_evaluation_in_every_epoch_does_not_explain_the_slow_ones():
    log = "".join(f"epoch {n} train loss 0.{n} took {took} s\nvalidation loss: 0.{n}\n"
                  for n, took in enumerate((720, 700, 6600, 710, 730, 705), 1))
    assert only_fault(write("a.log", log))["pattern"] == "stall"


def test_a_shift_in_a_short_log_is_not_hidden_by_its_own_size():
    seconds = [9 + (n % 5 == 3) if n < 15 or n in (35, 36) else 13 + (n % 7 == 0)
               for n in range(50)]
    log = "".join(f"Epoch {n + 1}/50\n2/2 [====] - {took}s 9s/step - loss: 0.3\n"
                  for n, took in enumerate(seconds))
    assert only_fault(write("a.log", log))["pattern"] == "shift"


def test_one_whole_epoch_at_twice_the_pace_is_the_healthy_pace():
    seconds = logs.times(4000, extra=lambda step: 0.2 * (step > 130))
    assert only_fault(write("a.log", logs.stamped_log(seconds)))["first_step"] == 131


def test_many_fast_epochs_are_the_healthy_pace_however_long_the_rest():
    seconds = logs.times(600, pace=350, extra=lambda epoch: 90 * (epoch > 25))
    log = "".join(f"epoch {n} loss 0.5 time {took:.1f}s\n" for n, took in enumerate(seconds, 1))
    assert only_fault(write("a.log", log))["first_step"] == 26


def test_a_pace_that_changes_every_few_epochs_has_its_cost():
    generator = random.Random(3)
    slow = [n % 2 for n in range(30) for _ in range(generator.randrange(16, 32))]
    clock = itertools.accumulate(logs.times(len(slow), pace=50, extra=lambda n: 45 * slow[n - 1]))
    log = write("a.log", "".join(
        f"{logs.stamp(end + generator.uniform(0, 12))} epoch {n // 8} batch {n % 8 * 200}/1600\n"
        for n, end in enumerate(clock)))
    assert only_fault(log)["lost_seconds"] == pytest.approx(45 * sum(slow), rel=0.15)
    assert "it slows down 15 times" in prose(log)


def test_pauses_that_thin_out_name_no_cause_without_data_time():
    generator = random.Random(2)
    log = timer_log(logs.times(
        900, extra=lambda step: 3 * (20 < step < 280 and generator.random() < 0.1)))
    assert only_fault(log)["cause"] == "unknown"
    assert "file cache" in prose(log) and "input shape" in prose(log)


def test_a_climb_shows_in_epochs_of_two_lines_and_unknown_length():
    clock = [0, *itertools.accumulate(logs.times(5400, 0.5, lambda step: step / 18000))]
    log = "".join(f"{logs.stamp(clock[epoch * 90 + batch])} [Epoch {epoch}][Batch {batch}] loss=1\n"
                  for epoch in range(60) for batch in (0, 50))
    assert "drift" in [found["pattern"] for found in only_run(write("a.log", log))["findings"]]


def test_a_few_fast_epochs_at_the_start_are_the_healthy_pace():
    seconds = logs.times(10000, extra=lambda step: 0.2 * (step > 400))
    assert only_fault(write("a.log", logs.stamped_log(seconds)))["first_step"] == 401


def test_spikes_that_give_way_to_an_even_pace_of_the_same_mean_are_no_shift():
    dice = random.Random(1)
    seconds = logs.times(
        3000, extra=lambda step: 0.05 if step > 600 else 0.16 * (dice.random() < 0.25))
    findings = only_run(timer_log(seconds))["findings"]
    assert "shift" not in [finding["pattern"] for finding in findings]


def test_a_gentle_slowdown_that_lasts_is_not_called_steady():
    log = timer_log(logs.times(2000, extra=lambda step: 0.024 * (step > 300)))
    found = only_run(log)
    assert (found["verdict"], found["figures"]["doubt"]) == ("too-little", "slack")
    assert found["figures"]["slack_share"] == pytest.approx(0.093, rel=0.15)
    assert all(words in prose(log) for words in ["small losses add up", "py-spy"])


def test_a_gentle_speeding_up_is_steady():
    log = timer_log(logs.times(2000, extra=lambda step: 0.024 * (step < 1700)))
    assert only_run(log)["verdict"] == "steady"


def test_two_losses_under_a_warning_each_are_not_steady_together():
    seconds = logs.times(2000, extra=lambda step: 0.45 * (step % 50 == 0) + 18 * (step == 777))
    found = only_run(timer_log(seconds))
    assert (serious(found), found["verdict"]) == ([], "too-little")
    assert found["figures"]["slack_share"] == pytest.approx(36 / sum(seconds), rel=0.15)


def test_a_clean_step_of_a_sixth_is_a_shift():
    fault = only_fault(timer_log(logs.times(2000, extra=lambda step: 0.034 * (step > 900))))
    assert (fault["pattern"], fault["first_step"]) == ("shift", pytest.approx(901, abs=5))


def test_many_epochs_that_take_twice_as_long_are_stalls():
    seconds = logs.times(500, 11, now_and_then(0.1, lambda _, dice: dice.uniform(6, 20)))
    log = "".join(f"{logs.stamp(end)} Train epoch {epoch}: Loss: 0.{epoch}\n"
                  for epoch, end in enumerate(itertools.accumulate(seconds), 1))
    fault = only_fault(write("a.log", log))
    assert fault["pattern"] == "stall"
    assert fault["lost_seconds"] == pytest.approx(sum(seconds) - 500 * 11, rel=0.15)


def test_long_spells_in_a_log_without_epochs_are_a_shift():
    seconds = logs.times(8000, extra=lambda step: 0.08 * (step // 800 % 3 == 2))
    fault = only_fault(write("a.log", logs.timer_log(seconds)))
    assert (fault["pattern"], fault["figures"]["count"]) == ("shift", 3)
