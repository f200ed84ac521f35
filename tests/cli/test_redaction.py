"""What must not reach a report, and what must. The patterns' own samples are in redaction.md."""
import logs
import pytest
from conftest import report, run, runs, write

TOKEN = "hf_" + "qwertyuiop" * 3 + "zxcv"


def two_runs(*paths):
    return [write(path, logs.timer_log(logs.times(seed=seed))) for seed, path in enumerate(paths)]


def test_names_that_only_look_like_tokens_stay():
    paths = two_runs("hf_trainer_baseline.log", "hf_trainer_bf16_fast.log")
    assert [found["name"] for found in runs(*paths)] == [path.stem for path in paths]


@pytest.mark.parametrize("paths", [("home/alice/a.log", "home/bobby/a.log"),
                                   (f"{TOKEN}1.log", f"{TOKEN}2.log")])
def test_runs_that_differ_only_in_what_is_redacted_keep_different_names(paths):
    paths = [path.resolve() for path in two_runs(*paths)]
    assert len({found["path"] for found in runs(*paths)}) == 2
    assert len({row.split(",")[0] for row in report("-f", "csv", *paths).splitlines()[1:]}) == 2


@pytest.mark.parametrize("padding", range(0, 120, 17))
def test_no_part_of_a_token_is_left_in_a_refusal(padding):
    lines = "".join(f"{'x' * padding} {TOKEN} {step} gap {step / 7:.3f}\n" for step in range(50))
    text = run(write("odd.log", lines), *two_runs("a.log")).stdout
    assert "Not read" in text and "qwert" not in text


def test_a_node_that_slurm_names_is_replaced_everywhere():
    lines = logs.timer_log(logs.times()).replace("\n", " at rhea-l07g3\n")
    log = write("a.log", lines + "slurmstepd: error: *** JOB 12 ON rhea-l07g3 CANCELLED ***\n")
    assert "rhea" not in report(log) and "rhea" in report("--no-redact", log)
