"""Times stallscan beside ripgrep on generated logs. usage: bench.py BINARY FOLDER [MEGABYTES]"""
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import inputs

BAR = r"\d+/\d+ \[[\d:]+<"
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
        ripgrep = ["rg", "-j2", "--count-matches", "[0-9]+[.][0-9]+", logs]
        compare("your logs / ripgrep", [binary, "-j2", logs], ripgrep, 2.5)
        return
    for layout, pattern in (("tqdm", BAR), ("timer", TIMER)):
        big = log(layout, size)
        ripgrep = ["rg", "--count-matches", pattern, big]
        compare(f"{layout} log / ripgrep", [binary, big], ripgrep, 3)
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
    compare("5,000 pairs in one folder / 500", [binary, inputs.pairs(folder, 5000)],
            [binary, inputs.pairs(folder, 500)], 12, rounds=3)
    for layout, pattern in (("tqdm", BAR), ("timer", TIMER)):
        small = log(layout, 50_000)
        compare(f"50 KB {layout} log / rg -c", [binary, small], ["rg", "-c", pattern, small], 10,
                rounds=51)
    drop_store()


if __name__ == "__main__":
    main()
