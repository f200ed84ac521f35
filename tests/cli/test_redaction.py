"""What must not reach a report, and what must. The patterns' own samples are in redaction.md."""
import zipfile
from pathlib import Path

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


SECRETS = {f"token {TOKEN}": "qwert", "/scratch/users/mkowalski/data": "mkowalski",
           r"C:\Users\Maria Kowalska\data": "Kowalska", "mail anna@example.org": "anna@"}


def written(form, *arguments):
    run(*arguments, "-o", f"out.{form}")
    if form != "xlsx":
        return Path(f"out.{form}").read_text()
    with zipfile.ZipFile("out.xlsx") as book:
        return "".join(book.read(name).decode() for name in book.namelist())


@pytest.mark.parametrize("form", ["md", "html", "json"])
@pytest.mark.parametrize("text", SECRETS)
def test_a_quoted_line_loses_its_secret_and_keeps_its_evidence(form, text):
    lines = logs.timer_log(logs.times(extra=lambda step: step % 8 == 0))
    log = write("a.log", lines.replace("\n", f" acc@top1 {text}\n"))
    assert SECRETS[text] in written(form, "--no-redact", log)
    assert SECRETS[text] not in written(form, log) and "acc@top1" in written(form, log)


@pytest.mark.parametrize("form", ["md", "html", "json", "csv", "xlsx"])
def test_a_token_in_a_file_s_name_goes_from_every_format(form):
    (log,) = two_runs(f"{TOKEN}.log")
    assert "qwert" in written(form, "--no-redact", log) and "qwert" not in written(form, log)


def test_a_node_that_slurm_names_is_replaced_everywhere():
    lines = logs.timer_log(logs.times()).replace("\n", " at rhea-l07g3\n")
    log = write("a.log", lines + "slurmstepd: error: *** JOB 12 ON rhea-l07g3 CANCELLED ***\n")
    assert "rhea" not in report(log) and "rhea" in report("--no-redact", log)
