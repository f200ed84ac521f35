"""Times stallscan beside ripgrep on generated logs. usage: bench.py BINARY FOLDER [MEGABYTES]"""
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import inputs

BAR = r"\d+/\d+ \[[\d:]+<"
DAY = 86400
TIMER = r"Timer: [0-9.]+ sec"


def once(command, before=None):
    """Seconds, and peak memory in MB."""
    if before:
        before()
    start = time.perf_counter()
    process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"failed: {command}")
    return seconds, usage.ru_maxrss * 1024 / 1e6


def compare(label, ours, yardstick, bound, rounds=5, before=None, before_yardstick=None):
    """Alternates the two commands, so that both meet the same load, and takes medians."""
    pairs = [(once(yardstick, before_yardstick), once(ours, before)) for _ in range(rounds)]
    theirs = statistics.median(pair[0][0] for pair in pairs)
    seconds = statistics.median(pair[1][0] for pair in pairs)
    memory = max(pair[1][1] for pair in pairs)
    verdict = "ok" if seconds / theirs <= bound else "MISSED"
    print(f"{label:44}{seconds:7.3f} s {theirs:7.3f} s {seconds / theirs:6.2f} {bound:6.2f}"
          f"{memory:6.0f} MB  {verdict}", flush=True)


def compare_folder(label, binary, logs):
    ripgrep = ["rg", "-j2", "--count-matches", "[0-9]+[.][0-9]+", logs]
    compare(f"{label} / ripgrep", [binary, "-j2", logs], ripgrep, 2.5)


def main():
    binary, folder = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
    size = int(float(sys.argv[3]) * 1e6) if len(sys.argv) > 3 else 200_000_000
    store = folder / "bench.db"

    def log(layout, size, faulty=False):
        return inputs.one_log(folder, layout, size, faulty)

    def drop_store():
        store.unlink(missing_ok=True)

    print(f"{'':44}{'stallscan':>9} {'against':>9} {'ratio':>6} {'bound':>6}{'memory':>9}")
    if logs := os.environ.get("LOGS"):
        compare_folder("your logs", binary, logs)
        return
    compare_folder("varied logs", binary, inputs.varied(folder))
    compare_folder("logs that open with source", binary, inputs.opens_with_source(folder))
    capture = inputs.gpu_capture(folder, DAY, gpus=1)
    for layout, pattern in (("tqdm", BAR), ("timer", TIMER)):
        big = log(layout, size)
        ripgrep = ["rg", "--count-matches", pattern, big]
        compare(f"{layout} log / ripgrep", [binary, big], ripgrep, 2)
        compare(f"{layout} log with a day of a GPU / alone", [binary, big, capture], [binary, big],
                1.15)
        compare(f"{layout} log with --db / ripgrep", [binary, "--db", store, big], ripgrep, 5,
                before=drop_store)
        for faulty in (False, True):
            compare(f"{layout} log, {'faulty' if faulty else 'healthy'} / a tenth of it",
                    [binary, log(layout, size, faulty)],
                    [binary, log(layout, size // 10, faulty)], 12, rounds=3)
    compare("inferred format / described format", [binary, log("homemade", size)],
            [binary, log("timer", size)], 2, rounds=3)
    many = inputs.many_logs(folder, size, 4000)
    compare("4,000 files / the same bytes in one", [binary, many], [binary, log("timer", size)], 3)
    compare("4,000 files, -j 2 / -j 1", [binary, "-j2", many], [binary, "-j1", many], 1 / 1.5)
    scan = [binary, "--db", store, many]
    compare("4,000 files, re-scan / first scan", scan, scan, 0.1, rounds=3,
            before_yardstick=drop_store)
    few, more = inputs.pairs(folder, 500), inputs.pairs(folder, 5000)
    compare("5,000 pairs in one folder / 500", [binary, more], [binary, few], 12, rounds=3)
    rescans = [[binary, "--db", pairs.with_suffix(".db"), pairs] for pairs in (more, few)]
    for rescan in rescans:
        once(rescan)
    compare("the same, scanned again", *rescans, 12, rounds=3)
    compare("a week of 8 GPUs / a day", [binary, inputs.gpu_capture(folder, 7 * DAY, gpus=8)],
            [binary, inputs.gpu_capture(folder, DAY, gpus=8)], 8.4, rounds=3)
    for layout, pattern in (("tqdm", BAR), ("timer", TIMER)):
        small = log(layout, 50_000)
        compare(f"50 KB {layout} log / rg -c", [binary, small], ["rg", "-c", pattern, small], 10,
                rounds=51)
    drop_store()


if __name__ == "__main__":
    main()
