"""The outputs, through readers that we did not write."""
import csv
import io
import os
import pty
import re
import resource
import shutil
import subprocess
from datetime import datetime
from html.parser import HTMLParser
from pathlib import Path

import logs
import openpyxl
import pytest
from conftest import BINARY, DATA, SAMPLE_RUNS, SAMPLES, report, run, write

STARVED = logs.times(extra=lambda step: step % 8 == 0)
HOSTILE = "=cmd|x <script>alert(1)</script> @octocat [a](b.md) ![i](c.png) ``` ` | \x1b[31m\x9b #7"
SECRETS = ["/home/adalove/x", r"C:\Users\Ada Byron\x", "ada@example.org", "10.20.30.40",
           "fe80::1ff:fe23:4567", "hostname=kestrel", "hf_" + "a1B2" * 8, "api_key=Zx81kqPw",
           "GPU-1b2c3d4e-0000-1111-2222-333344445555", "https://wandb.ai/adalove/p",
           "[kestrel17:01234]", "kestrel17:"]
GIVEAWAYS = ["adalove", "Byron", "example.org", "10.20.30", "fe80", "kestrel", "a1B2", "Zx81",
             "1b2c3d4e"]


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.names, self.attributes, self.prose, self.in_code = [], [], "", 0
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.names.append(tag)
        self.attributes += attributes
        self.in_code += tag == "code"

    def handle_endtag(self, tag):
        self.in_code -= tag == "code"

    def handle_data(self, data):
        self.prose += "" if self.in_code else data


def on_github(markdown):
    command = ["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink"]
    return Tags(subprocess.run(command, input=markdown, capture_output=True, text=True).stdout)


def workbook(*arguments):
    run(*arguments, "-o", "out.xlsx")
    return openpyxl.load_workbook("out.xlsx")


def cells(book):
    return [cell for sheet in book for row in sheet.iter_rows() for cell in row]


def test_markdown_stands_alone():
    text = report(SAMPLES / "jitter-6-workers")
    assert text.splitlines()[0].endswith("the GPU waits for the disk")
    assert re.search(r"\|( {5}#){5}\n", text)
    assert re.search(r"\n +4 .* 61/120 \[00:24", text)
    for wanted in ("Where the time went", "RTX 3090", "Workers: `6`; batch size: `64`"):
        assert wanted in text
    assert on_github(text).names.count("table") == 1


def test_it_fits_a_terminal_and_has_no_empty_section():
    shutil.copytree(SAMPLES, "samples")
    shutil.copytree(DATA, "data", ignore=shutil.ignore_patterns("fuzz"))
    text = report("--full", "samples", "data")
    assert [line for line in text.splitlines() if len(line) > 80] == []
    assert not re.search(r"^#+ .*\n\n(#|<details)|^-$|\*\*\n\n[^-`]|\{\{", text, re.MULTILINE)


def test_many_runs_open_with_a_table_and_fit_a_post():
    for number in range(150):
        seconds = logs.times(extra=lambda step: (step % 8 == 0) * (1 + number / 20))
        write(f"logs/run{number}.log", logs.timer_log(seconds))
    text = report("logs")
    assert len(text) <= 30000 and "a" not in on_github(text).names
    assert "run149" in text.splitlines()[4] and "90 better runs are left out" in text
    assert "Left out to fit a post" in text
    assert report("--full", "logs").count("\n## ") == 150


@pytest.mark.parametrize("environment, coloured", [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_only_on_a_terminal(environment, coloured):
    ours, theirs = pty.openpty()
    process = subprocess.Popen([BINARY, SAMPLES / "logger-off"], stdout=theirs,
                               env={"TERM": "xterm"} | environment)
    assert (b"\x1b[" in os.read(ours, 500)) == coloured
    process.kill()
    process.wait()
    assert "\x1b" not in report(SAMPLES / "logger-off")


def test_html_is_self_contained_with_charts():
    html = report("-f", "html", SAMPLES)
    tags = Tags(html)
    assert not {"script", "link", "img", "a"} & set(tags.names)
    assert "http" not in html.replace("http-equiv", "") and "prefers-color-scheme" in html
    assert ("class", "band") in tags.attributes and "raw HTML omitted" not in html
    for caption in ("since the last spike", "one line an epoch", "GPU clock", "for the disk, %"):
        assert caption in tags.prose


def test_thinning_never_hides_a_spike():
    path = write("a.log", logs.timer_log(logs.times(50000, extra=lambda s: 3 * (s == 31234))))
    html = report("-f", "html", path)
    assert "at worst 3.2 s" in html and re.search(r'class="peak c0" d="M[\d. ]+V(39|40)\.\d"', html)


def test_the_workbook():
    book = workbook(SAMPLES)
    for name in ("Summary", "Findings", "Epochs", "Steps", "GPU", "IO"):
        assert book[name].freeze_panes == "A2" and book[name].auto_filter.ref
        assert book[name].max_row > 2 and book[name].column_dimensions["A"].width > 20
    summary = [dict(zip(next(book["Summary"].values), row)) for row in book["Summary"].values]
    assert summary[1]["Time lost (s)"] == pytest.approx(1433, abs=1)
    assert book["GPU"]["B2"].value == datetime(2026, 5, 4, 14, 0, 10)
    assert len(book["Charts"]._charts) == SAMPLE_RUNS and book["Steps"].conditional_formatting


@pytest.mark.unsanitized
def test_past_excels_limit_the_workbook_aggregates():
    lines = (f"iter {step} || Timer: 0.2 sec.\n" for step in range(1, 1_100_001))
    run(write("a.log", "".join(lines)), "-o", "out.xlsx")
    book = openpyxl.load_workbook("out.xlsx", read_only=True)
    assert next(book["Steps"].iter_rows(min_row=2, values_only=True))[2:4] == (2, 2)
    assert "aggregates 2 measurements" in str(list(book["Notes"].values))


def test_compare_puts_both_runs_on_one_chart():
    pair = ["compare", SAMPLES / "logger-off", SAMPLES / "logger-on"]
    assert re.search(r"#+ @+\n", report(*pair))
    tags = Tags(report(*pair, "-f", "html"))
    assert tags.names.count("svg") == 1 and ("class", "line c1") in tags.attributes
    book = workbook(*pair)
    assert book["Comparison"]["F2"].value == "slower"
    assert [len(chart.series) for chart in book["Charts"]._charts] == [2]


def test_text_from_logs_and_names_stays_text():
    name = HOSTILE.replace("/", "") + "\n.log"
    write(name, logs.timer_log(STARVED, prefix=HOSTILE + " "))
    write("`@x|y`.log", f"logger wandb {HOSTILE}\n" + logs.timer_log(STARVED, prefix="```"))
    write("<b>@a|.txt", f"step 1 loss 2 {HOSTILE}\nstep 2 loss 2 {HOSTILE}\n")
    paths = sorted(Path().iterdir())
    for options in ([], ["--no-redact"]):
        done = run(*paths, *options)
        assert not re.search("[\x1b\x9b]", done.stdout + done.stderr)
        for tags in (on_github(done.stdout), Tags(report(*paths, *options, "-f", "html"))):
            assert not {"script", "a", "img", "b"} & set(tags.names)
            assert "@" not in tags.prose.split("@media")[-1] and "#7" not in tags.prose
            assert tags.names.count("table") == 3 and tags.names.count("h2") == 2
            assert tags.names.count("td") == 2 * 4 + 2 * 3 * 3
    names = {row[0] for row in csv.reader(io.StringIO(report(*paths, "-f", "csv")))}
    assert len(names) == 3 and not any(name[0] in "=+-@" for name in names)
    assert not [cell for cell in cells(workbook(*paths)) if cell.data_type == "f"]


@pytest.mark.parametrize("secret", SECRETS)
def test_secrets_are_replaced_in_every_format(secret):
    path = write("home/adalove/adalove-run.log", logs.timer_log(STARVED, prefix=secret + " "))
    path = path.resolve()
    texts = [report("-f", name, path) for name in ("md", "html", "json", "csv")]
    texts.append(str([cell.value for cell in cells(workbook(path))]))
    assert [word for word in GIVEAWAYS for text in texts if word in text] == []
    assert secret in report("--no-redact", "-f", "html", path)


@pytest.mark.parametrize("name", ["md", "html", "json", "csv"])
def test_the_same_input_gives_the_same_bytes_for_any_jobs(name):
    assert len({report("-f", name, "-j", jobs, SAMPLES) for jobs in ("1", "2", "7")}) == 1


def test_templates_can_be_overridden():
    write("mine/run.md", "Lost {{lost_seconds:time}} in {{name}}\n")
    assert report("--templates", "mine", SAMPLES / "logger-on").startswith(
        "Lost 2 min 39 s in `train`")
    write("mine/run.md", "fine\n{{#findings}}\n")
    assert "mine/run.md:2:" in run("--templates", "mine", SAMPLES, status=2).stderr


@pytest.mark.parametrize("name", ["out.md", "out.xlsx"])
def test_a_failed_write_keeps_the_old_file(name):
    old = write(name, "the old report")
    done = run(SAMPLES, "-o", name, status=2,
               preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)))
    assert name in done.stderr
    assert old.read_text() == "the old report" and os.listdir() == [name]


def test_an_output_that_is_an_input_is_refused():
    log = write("logs/steps.csv", (DATA / "lines/steps.csv").read_bytes())
    os.symlink(log, "link.md")
    for arguments in ([log, "-o", log], ["logs", "-o", log], [log, "-o", "link.md"]):
        assert "also an input" in run(*arguments, status=2).stderr
    assert log.read_bytes() == (DATA / "lines/steps.csv").read_bytes()


def test_a_report_inside_the_folder_is_not_read_as_a_log():
    write("logs/a.log", logs.timer_log(STARVED))
    for _ in range(2):
        run("logs", "-o", "logs/r.md", "-o", "logs/r.html", "-o", "logs/r.json")
    assert "runs:" not in report("logs")
