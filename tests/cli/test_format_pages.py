"""Each format page's simulated log goes through the whole catalog, and gives its intervals."""
import csv
import io
import re

import pytest
from conftest import ROOT, only_run, report, write

PAGES = {page.stem: text for page in sorted((ROOT / "parsers" / "formats").glob("*.md"))
         if "```pattern" in (text := page.read_text())}
COLUMNS = {"epoch": "epoch", "step": "step", "steps": "steps", "seconds": "seconds",
           "data": "data_seconds"}
ROUNDING = 0.01  # a bar's rate has three digits


def block(page, kind):
    (text,) = re.findall(rf"^```{kind}\n(.*?)^```$", PAGES[page], re.M | re.S)
    return text


@pytest.mark.parametrize("page", PAGES)
def test_the_log_chooses_its_page(page):
    (source,) = only_run(write("a.log", block(page, "log")))["sources"]
    assert source["formats"] == [page]


@pytest.mark.parametrize("page", PAGES)
def test_the_log_gives_its_intervals(page):
    table = csv.DictReader(io.StringIO(report("-f", "csv", write("a.log", block(page, "log")))))
    rows = [row for row in table if row["phase"] == "train"]
    truths = [dict(word.split("=") for word in line.split())
              for line in block(page, "intervals").splitlines()]
    assert [(row["step"], row["steps"]) for row in rows] == [
        (truth["step"], truth["steps"]) for truth in truths]
    for row, truth in zip(rows, truths):
        read = {key: float(row[COLUMNS[key]] or "nan") for key in truth}
        assert read == pytest.approx({key: float(truth[key]) for key in truth}, rel=ROUNDING)
