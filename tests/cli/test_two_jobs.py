"""Two simulated jobs that write to one file at once."""
import itertools

import pytest

import logs
from conftest import only_run, serious, write

PACE, EPOCH = 0.4, 600


def merged(line, steps, every, later):
    """`line` gets the step in its epoch, the seconds in that epoch, and those in the file."""
    lines = []
    for job, start in enumerate((0, later)):
        clock = [0, *itertools.accumulate(logs.times(steps, PACE, seed=job))]
        lines += [(start + clock[step], line(step % EPOCH, clock[step] - clock[step - step % EPOCH],
                                             start + clock[step]))
                  for step in range(0, steps, every)]
    return write("a.log", "".join(text for _, text in sorted(lines)))


@pytest.mark.parametrize("later", [130, 1090])
def test_the_lines_of_one_job_are_followed(later):
    found = only_run(merged(lambda step, _, now: f"{logs.stamp(now)} - Batch {step}/{EPOCH}, "
                            f"Loss: {1 / (1 + now):.4f}\n", 6000, 50, later))
    assert found["step_seconds"] == pytest.approx(PACE, rel=0.03)
    assert found["epoch_seconds"] == pytest.approx(PACE * EPOCH, rel=0.05)
    assert serious(found) == []


def test_the_bar_of_one_job_is_followed():
    def frame(step, seconds, _):
        clock = logs.mm_ss(seconds)
        return f"\rtrain: 1%|#| {step}/{EPOCH} [{clock}<01:00, {1 / PACE:.2f}it/s]"

    found = only_run(merged(frame, 500, 1, 17))
    assert found["step_seconds"] == pytest.approx(PACE, rel=0.03)
    assert (found["figures"]["last_step"] <= 2 * EPOCH, serious(found)) == (True, [])


def test_one_job_whose_bars_end_short_keeps_its_slow_frames():
    text = "".join(f"\rEpoch {epoch}: 1%%|#| {step}/391 [%02d:%02d<01:00, 2.00it/s]"
                   % divmod(step / 2 + 900 * (epoch == 5 and step == 300), 60)
                   for epoch in range(10) for step in range(0, 391, 100))
    assert [fault["pattern"] for fault in serious(only_run(write("a.log", text)))] == ["stall"]


def test_lines_that_fall_anywhere_in_an_epoch_are_one_job():
    text = "".join(f"Epoch {step // 391 + 1}/60\n" * (step % 391 < 200) +
                   f"{logs.stamp(step * PACE)} batch {step % 391} loss {1 / step:.6f}\n"
                   for step in range(200, 23000, 200))
    assert only_run(write("a.log", text))["epoch_seconds"] == pytest.approx(391 * PACE, rel=0.05)
