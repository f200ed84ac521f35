import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "samples"
SAMPLE_RUNS = sum(path.is_dir() for path in SAMPLES.iterdir())
DATA = ROOT / "tests" / "data"
BINARY = os.environ.get("STALLSCAN", str(ROOT / "build" / "stallscan"))


def pytest_configure(config):
    config.addinivalue_line("markers", "unsanitized: builds, caps memory, or is very large")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, status=0, **options):
    options.setdefault("stdout", subprocess.PIPE)
    done = subprocess.run([BINARY, *map(os.fspath, arguments)], stderr=subprocess.PIPE,
                          encoding="utf-8", timeout=120, **options)
    assert done.returncode == status, done.stderr
    return done


def report(*arguments, **options):
    return run(*arguments, **options).stdout


def prose(*arguments):
    """The Markdown report on one line, so that a test need not know where it wraps."""
    return " ".join(report(*arguments).split())


def runs(*arguments, **options):
    return json.loads(report("-f", "json", *arguments, **options))["runs"]


def only_run(*arguments, **options):
    (found,) = runs(*arguments, **options)
    return found


def serious(found):
    return [finding for finding in found["findings"] if finding["severity"] != "info"]


def only_fault(*arguments):
    (finding,) = serious(only_run(*arguments))
    return finding


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path
