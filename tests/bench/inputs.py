"""Simulated logs for the benchmark. They are kept, so that a second run starts at once."""
import itertools
import random
from datetime import datetime, timedelta
from pathlib import Path

EPOCH = 5000


def step_times(seed, faulty, expected_steps):
    """A faulty run has a starved loader, and slows down after 60% of its steps."""
    generator = random.Random(seed)
    for step in itertools.count(1):
        seconds = 0.15 * generator.lognormvariate(0, 0.05)
        if faulty:
            seconds *= 2 if step > 0.6 * expected_steps else 1
            seconds += 1.2 if step % 8 == 0 else 0
        yield step, seconds, generator.uniform(0.5, 3)


def clock(seconds):
    minutes, seconds = divmod(int(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes:02}:{seconds:02}"


def tqdm(steps):
    for step, seconds, loss in steps:
        epoch, count = divmod(step - 1, EPOCH)
        if count == 0:
            elapsed = weight = average = 0
            yield f"\n\rEpoch {epoch + 1}:   0%|          | 0/{EPOCH} [00:00<?, ?it/s]"
        count += 1
        elapsed += seconds
        weight, average = 0.3 + 0.7 * weight, 0.3 * seconds + 0.7 * average
        rate = weight / average
        yield (f"\rEpoch {epoch + 1}: {100 * count // EPOCH:3}%|{'#' * (10 * count // EPOCH):10}| "
               f"{count}/{EPOCH} [{clock(elapsed)}<{clock((EPOCH - count) / rate)}, "
               f"{rate:5.2f}it/s, loss={loss:.3}]")


def timer(steps):
    for step, seconds, loss in steps:
        yield f"iter {step} || Loss: {loss:.4f}, lr: 0.00100|| Timer: {seconds:.4f} sec.\n"


def homemade(steps):
    for step, seconds, loss in steps:
        yield f"[train] step={step} loss={loss:.4f} lr=0.00100 step_time={seconds:.4f}s\n"


LAYOUTS = {"tqdm": (tqdm, 76), "timer": (timer, 63), "homemade": (homemade, 62)}


def write(path, layout, size, faulty, seed):
    lines, bytes_per_step = LAYOUTS[layout]
    partial = path.with_suffix(".partial")
    with open(partial, "w", newline="") as file:
        written = 0
        for line in lines(step_times(seed, faulty, size / bytes_per_step)):
            written += file.write(line)
            if written >= size:
                break
    partial.rename(path)


def one_log(folder, layout, size, faulty):
    path = folder / f"{layout}-{size}-{'faulty' if faulty else 'healthy'}.log"
    folder.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        write(path, layout, size, faulty, seed=0)
    return path


def many_logs(folder, size, count):
    """One run in ten is faulty."""
    folder = folder / f"many-{size}"
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        path = folder / f"run{number:04}.log"
        if not path.exists():
            write(path, "timer", size // count, number % 10 == 0, seed=number)
    return folder


def opens_with_source(folder, count=400):
    """Runs of one script that prints its own source, then 1,500 steps."""
    folder = folder / "with-source"
    folder.mkdir(parents=True, exist_ok=True)
    scripts = sorted(Path(__file__).parents[1].glob("cli/*.py"))
    source = "".join(path.read_text() for path in scripts).splitlines(keepends=True)
    opening = "Training with:\n" + "".join(source[:1500])
    for number in range(count):
        steps = itertools.islice(step_times(number, number % 10 == 0, 1500), 1500)
        (folder / f"run{number}.log").write_text(opening + "".join(timer(steps)))
    return folder


def varied(folder, count=200):
    """Logs of 2,000 to 8,000 steps in all layouts, with settings, validations and saves."""
    folder = folder / "varied"
    folder.mkdir(parents=True, exist_ok=True)
    settings = "".join(f"  option_{a}{b}: 0.5\n" for a in "abcdefgh" for b in "abcdefgh")
    for number, (lines, _) in zip(range(count), itertools.cycle(LAYOUTS.values())):
        steps = itertools.islice(step_times(number, number % 4 == 0, 5000), 2000 + 30 * number)
        (folder / f"run{number}.log").write_text(settings + "".join(
            line + "\nval loss 0.512 acc 0.81\nSaved checkpoint to last.pt\n" * (n % 500 == 499)
            for n, line in enumerate(lines(steps))))
    return folder


def gpu_capture(folder, seconds, gpus):
    path = folder / f"gpus-{gpus}-for-{seconds}.csv"
    if path.exists():
        return path
    generator = random.Random(0)
    with open(path.with_suffix(".partial"), "w") as file:
        file.write("timestamp, index, utilization.gpu [%], memory.used [MiB], memory.total [MiB], "
                   "temperature.gpu, power.draw [W], clocks.current.sm [MHz]\n")
        for second in range(seconds):
            clock = f"{datetime(2026, 1, 1) + timedelta(seconds=second):%Y/%m/%d %H:%M:%S}.000"
            file.writelines(f"{clock}, {gpu}, {generator.randint(90, 100)} %, 61000 MiB, "
                            f"81559 MiB, 61, {generator.uniform(550, 690):.2f} W, 1980 MHz\n"
                            for gpu in range(gpus))
    return path.with_suffix(".partial").rename(path)


def pairs(folder, count):
    """Short logs and GPU captures in one folder, which only their clocks can pair."""
    folder = folder / f"pairs-{count}"
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        clocks = [datetime(2026, 1, 1) + timedelta(hours=30 * number, seconds=n) for n in range(60)]
        (folder / f"job{number}.log").write_text("".join(
            f"{clock} iter {step} || Loss: {number}.5 || Timer: 0.99{step % 10} sec.\n"
            for step, clock in enumerate(clocks)))
        (folder / f"capture-{clocks[0]:%Y%m%d}.csv").write_text(
            "timestamp, utilization.gpu [%]\n"
            + "".join(f"{clock:%Y/%m/%d %H:%M:%S}.000, 95 %\n" for clock in clocks))
    return folder
