"""Plants faults into the step times of real steady runs, and prints the share that is found.

usage: plant.py STALLSCAN LOG...
"""
import csv
import io
import json
import random
import statistics
import subprocess
import sys

LEAST_STEPS, MOST_STEPS = 200, 2000
COSTS = (0.1, 0.3)  # of the run with the fault


def irregular(step, count):
    dice = random.Random(step)
    return dice.uniform(0.2, 1) if dice.random() < 0.02 else 0


# Each fault's shape, and the patterns that describe it.
FAULTS = {
    "every 6th step": (lambda step, count: step % 6 == 0, {"periodic"}),
    "the second half": (lambda step, count: step > count / 2, {"shift"}),
    "a steady climb": (lambda step, count: step, {"drift", "shift"}),
    "one pause": (lambda step, count: step == count // 2, {"stall"}),
    "irregular pauses": (irregular, {"stall"}),
}


def scan(binary, form, path, text=None):
    return subprocess.run([binary, "-f", form, path], input=text, capture_output=True,
                          text=True, check=False).stdout


def judge(binary, paces):
    log = "".join(f"iter {step} || Loss: 1.0 || Timer: {pace:.6f} sec.\n"
                  for step, pace in enumerate(paces, 1))
    findings = json.loads(scan(binary, "json", "-", log))["runs"][0]["findings"]
    return {finding["pattern"] for finding in findings if finding["severity"] != "info"}


def noise_of(binary, path):
    """One pace for each interval, about 1 s each; empty unless they make a steady run."""
    rows = csv.DictReader(io.StringIO(scan(binary, "csv", path)))
    paces = [float(row["seconds"]) / int(row["steps"]) for row in rows
             if row["phase"] == "train" and row["seconds"]][1:MOST_STEPS + 1]
    if len(paces) < LEAST_STEPS:
        return []
    usual = statistics.median(paces)
    paces = [pace / usual for pace in paces]
    return [] if judge(binary, paces) else paces


def plant(paces, shape, cost):
    extras = [shape(step, len(paces)) for step in range(1, len(paces) + 1)]
    scale = sum(paces) * cost / (1 - cost) / sum(extras)
    return [pace + scale * extra for pace, extra in zip(paces, extras)]


def main(binary, *logs):
    runs = [paces for log in logs if (paces := noise_of(binary, log))]
    print(f"{len(runs)} steady runs; found at a cost of", *(f"{cost:.0%}" for cost in COSTS))
    for name, (shape, patterns) in FAULTS.items():
        found = [sum(bool(judge(binary, plant(paces, shape, cost)) & patterns) for paces in runs)
                 for cost in COSTS]
        print(f"{name:18}", *(f"{count / len(runs):5.0%}" for count in found))


if __name__ == "__main__":
    main(*sys.argv[1:])
