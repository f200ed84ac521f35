"""`compare`: short logs, throughputs, one-off pauses, and the part of the step that changed."""
import json

import pytest

import logs
from conftest import SAMPLES, prose, report, write


def compare(before, after):
    paths = write("old.log", before), write("new.log", after)
    found = json.loads(report("compare", "-f", "json", *paths))["comparison"]
    return found, prose("compare", *paths)


def keras_epoch(seconds):
    return f"Epoch 1/10\n200/200 [==============================] - {seconds}s - loss: 1.5\n"


@pytest.mark.parametrize("after, verdict", [(60, "slower"), (10, "faster"), (22, "unknown")])
def test_one_line_a_side(after, verdict):
    found, text = compare(keras_epoch(20), keras_epoch(after))
    assert found["pace"]["verdict"] == verdict and found["pace"]["margin"] is None
    assert found["pace"]["ratio"] == pytest.approx(after / 20)
    assert "has no margin" in text and "cannot be compared" not in text
    assert ("What may have made it slower" in text) == (verdict == "slower")


def throughput_log(seconds):
    return "".join(f"step {step} | loss 2.5 | {4000 / took:.0f} tokens/s\n"
                   for step, took in enumerate(seconds, 1))


def test_throughputs():
    found, text = compare(throughput_log(logs.times(40)), throughput_log(logs.times(40, 0.3)))
    assert found["pace"]["ratio"] == pytest.approx(1.5, rel=0.02)
    assert found["pace"]["before"] is None and "tokens/s" in text and "50% slower" in text


def epoch_log(seconds):
    return "".join(f"epoch {number} loss 1.0 epoch time: {took:.4f} s\n"
                   for number, took in enumerate(seconds, 1))


def test_two_outliers_among_ten_are_set_aside():
    after = logs.times(10, 0.4, extra=lambda step: {3: 1.2, 7: 2.0}.get(step, 0))
    found, text = compare(epoch_log(logs.times(10)), epoch_log(after))
    assert found["pace"]["ratio"] == pytest.approx(2, rel=0.1)
    assert found["pace"]["ratio_with_pauses"] == pytest.approx(3.6, rel=0.1)
    assert "One-off pauses are left out" in text


@pytest.mark.parametrize("count", [60, 400])
def test_regular_spikes_count(count):
    after = logs.times(count, extra=lambda step: 0.8 * (step % 4 == 0))
    found, text = compare(logs.timer_log(logs.times(count)), logs.timer_log(after))
    assert found["pace"]["ratio"] == pytest.approx(2, rel=0.1)
    assert found["pace"]["ratio_with_pauses"] is None
    assert "the findings account for most" in text and "What may have" not in text


def test_many_irregular_pauses_count():
    after = logs.times(extra=lambda step: 10 * (step in (31, 77, 90, 161, 230, 251, 333, 389)))
    found, _ = compare(logs.timer_log(logs.times()), logs.timer_log(after))
    assert found["pace"]["ratio"] == pytest.approx(2, rel=0.1)


def timed_parts(**changed):
    parts = dict(data=0.01, forward=0.1, backward=0.2, optimizer=0.05) | changed
    fields = " ".join(f"{name}_time: {seconds:.3f}" for name, seconds in parts.items())
    return "".join(f"step {step} loss: 1.0 step_time: {took:.3f} {fields}\n"
                   for step, took in enumerate(logs.times(60, sum(parts.values())), 1))


@pytest.mark.parametrize("part, words", [("data", "waiting for data"),
                                         ("optimizer", "the optimizer"),
                                         ("backward", "Gradient checkpointing")])
def test_the_part_that_changed_is_named(part, words):
    found, text = compare(timed_parts(), timed_parts(**{part: 0.5}))
    assert found["changed_part"]["part"] == part and found["changed_part"]["share"] > 0.9
    assert "The change is in" in text and words in text


def test_no_part_is_named_when_all_slow_down():
    found, _ = compare(timed_parts(), timed_parts(forward=0.2, backward=0.3, optimizer=0.15))
    assert found["pace"]["verdict"] == "slower" and found["changed_part"] is None


def test_the_margin_is_a_range_with_its_caveat():
    text = prose("compare", SAMPLES / "jitter-8-workers", SAMPLES / "jitter-6-workers")
    assert "anything from" in text and "A busy machine alone moves the pace" in text
