"""Simulated logs and telemetry, from a list of step times."""
import itertools
import random
from datetime import datetime, timedelta

START = datetime(2026, 3, 14, 10, 0, 0)


def times(count=400, pace=0.2, extra=lambda step: 0, seed=1):
    generator = random.Random(seed)
    return [pace * generator.lognormvariate(0, 0.03) + extra(step) for step in range(1, count + 1)]


def timer_log(seconds, every=1, prefix=""):
    return "".join(f"{prefix}iter {step} || Loss: 1.0 || Timer: {took:.4f} sec.\n"
                   for step, took in enumerate(seconds, 1) if step % every == 0)


def loss(step):
    return f"{2 / (1 + step / 300) + random.Random(step).random() / 20:.4f}"


def mm_ss(seconds):
    return "%02d:%02d" % divmod(seconds, 60)


def stamp(seconds, start=START):
    return (start + timedelta(seconds=seconds)).isoformat(" ", "milliseconds")


def stamped_log(seconds, epoch=100, before=lambda step: None, suffix=lambda step: "", start=START):
    """`before` gives a line to print as a step begins."""
    lines = []
    for step, end in enumerate(itertools.accumulate(seconds), 1):
        if before(step):
            lines.append(f"{stamp(end - seconds[step - 1], start)} {before(step)}")
        number, count = divmod(step - 1, epoch)
        lines.append(f"{stamp(end, start)} epoch {number + 1} step {count + 1}/{epoch} "
                     f"loss 0.5{suffix(step)}")
    return "\n".join(lines) + "\n"


def gpu_csv(seconds, state=lambda second, gpu: {}, gpus=1, start=START):
    rows = ["timestamp, index, utilization.gpu [%], memory.used [MiB], memory.total [MiB], "
            "power.draw [W], clocks.current.sm [MHz], clocks_event_reasons.active"]
    for second, gpu in itertools.product(range(int(seconds)), range(gpus)):
        now = dict(util=96, memory=9000, power=330, clock=1700, reasons=4) | state(second, gpu)
        rows.append(f"{stamp(second, start).replace('-', '/')}, {gpu}, {now['util']} %, "
                    f"{now['memory']} MiB, 24576 MiB, {now['power']} W, {now['clock']} MHz, "
                    f"0x{now['reasons']:016X}")
    return "\n".join(rows) + "\n"


def tqdm_log(seconds, model, label="", smoothing=0.3):
    """One bar, with a frame for each step, under one of the three models of the rate."""
    frames = [f"\r{label}  0%| | 0/{len(seconds)} [00:00<?, ?it/s]"]
    weight = average = 0
    for count, elapsed in enumerate(itertools.accumulate(seconds), 1):
        took = seconds[count - 1]
        weight = 1 if model == "old" else smoothing + (1 - smoothing) * weight
        average += (took - average) * (1 if model == "old" and count == 1 else smoothing)
        pace = elapsed / count if model == "mean" else average / weight
        rate = f"{pace:.2f}s/it" if pace > 1 and model != "mean" else f"{1 / pace:.2f}it/s"
        clocks = (mm_ss(t) for t in (elapsed, pace * (len(seconds) - count)))
        frames.append(f"\r{label}  1%|#| {count}/{len(seconds)} [{'<'.join(clocks)}, {rate}]")
    return "".join(frames)
