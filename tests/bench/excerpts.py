"""Cuts logs into thirds and pastes, and prints the parts that are timed unlike the whole.

usage: excerpts.py STALLSCAN LOG...

It needs no labels. A part may truly differ, as where one file holds several jobs.
"""
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

LEAST_LINES, PASTE_LINES = 90, 40
FAR_APART = 2.2  # a factor


def times(binary: str, lines: list[bytes]) -> dict[str, float]:
    done = subprocess.run([binary, "-", "--format", "json"], input=b"\n".join(lines),
                          capture_output=True)
    run = json.loads(done.stdout)["runs"][0] if done.returncode == 0 else {}
    return {key: run[key] for key in ("step_seconds", "epoch_seconds") if run.get(key)}


def excerpts(count: int) -> Iterator[slice]:
    for third in range(3):
        yield slice(count * third // 3, count * (third + 1) // 3)
    yield slice(count * 3 // 4, count * 3 // 4 + PASTE_LINES)


def main(binary: str, *logs: str) -> None:
    for log in logs:
        lines = Path(log).read_bytes().split(b"\n")
        whole = times(binary, lines) if len(lines) >= LEAST_LINES else {}
        for part in excerpts(len(lines)) if whole else ():
            for key, seconds in times(binary, lines[part]).items():
                if not 1 / FAR_APART < seconds / whole.get(key, seconds) < FAR_APART:
                    print(f"{log}:{part.start + 1}-{part.stop}: {key} {seconds:.3g}, "
                          f"against {whole[key]:.3g}")


if __name__ == "__main__":
    main(*sys.argv[1:])
