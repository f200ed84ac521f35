"""The charts' ticks, step numbers and values on hover, and the lines that get no panel."""
import re

import pytest

import logs
from conftest import SAMPLES, report, write


def axes(html):
    """The labels of the first chart: y, x, and the counter."""
    figure = html.split("<figure")[1]
    return [re.findall(r">([^<]+)</span>", axis)
            for axis in re.findall(r'<div class="[xy]">(.*?)</div>', figure)]


def test_ticks_are_round_and_steps_are_numbered():
    path = write("a.log", logs.timer_log(logs.times(extra=lambda step: 0.33 * (step > 200))))
    y, x, steps = axes(report("-f", "html", path))
    assert y == ["0 s", "0.2 s", "0.4 s", "0.6 s"]
    assert x[:-1] == ["0 s", "30 s", "1 min", "1 min 30 s"]
    assert steps == ["100", "300", "400"]


def test_a_pause_has_a_logarithmic_axis_and_shows_its_step_on_hover():
    path = write("a.log", logs.timer_log(logs.times(300, extra=lambda step: 30 * (step == 137))))
    html = report("-f", "html", path)
    assert axes(html)[0] == ["0.1 s", "1 s", "10 s", "1 min"]
    assert re.search(r"<title>30 s at 5\d s, step 137</title>", html)


@pytest.mark.parametrize("sample", [path.name for path in SAMPLES.iterdir() if path.is_dir()])
def test_the_time_axis_ends_at_the_total(sample):
    html = report("-f", "html", SAMPLES / sample)
    total = re.search(r'in all[^<]*</td><td class="number">([^<]+)', html)
    assert not total or axes(html)[1][-1] == total[1]


def test_a_flat_line_gets_no_panel():
    seconds = logs.times(extra=lambda step: 0.3 * (step > 200))
    write("run/train.log", logs.stamped_log(seconds))
    write("run/gpu.csv", logs.gpu_csv(sum(seconds)))
    html = report("-f", "html", "run")
    assert html.count("<svg") == 1 and "GPU clock, MHz: flat at about 1,700." in html
    assert " |##" not in report(write("flat.log", logs.timer_log([0.2] * 50)))
