"""The command line's manners, and each way of getting the program."""
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, SAMPLES, prose, report, run


def shell(command, folder="."):
    done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True,
                          executable="bash")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_help_fits_a_screen_and_leads_with_examples():
    lines = report("--help").splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 80
    assert lines[2].split()[:2] == ["stallscan", "train.log"]


def test_zsh_completes_a_command_an_option_and_its_value():
    shutil.copy(ROOT / "analyzer/install/completion.zsh", "_stallscan")
    Path("type.zsh").write_text("""
        zmodload zsh/zpty
        zpty z zsh -f
        zpty -w z 'fpath=($PWD $fpath); autoload compinit; compinit -u -D'
        zpty -w z 'stallscan() { print -r "${(U)*}" }'
        zpty -w z $'stallscan reana\\t--fail\\tcri\\t; exit'
        zpty -r z""")
    assert "REANALYSE --FAIL-ON CRITICAL" in shell("TERM=xterm timeout 60 zsh -f type.zsh")


def test_every_option_is_in_the_manual_page_and_the_completion():
    manual = (ROOT / "docs/stallscan.1").read_text().replace("\\-", "-")
    bash, zsh = (path.read_text() for path in sorted(ROOT.glob("analyzer/install/completion.*")))
    for option in set(re.findall(r"--[a-z-]+", report("--help"))):
        assert option in manual and option in bash and option in zsh, option


@pytest.mark.parametrize("arguments, message", [
    (["--worker", "4", "a.log"], "did you mean --workers?"),
    (["--fromat=json", "a.log"], "did you mean --format?"),
    (["-f", "pdf", "a.log"], "one of md, html"),
    (["history"], "usage: stallscan history --db FILE"),
    ([], "usage:"),
])
def test_a_wrong_call_is_explained(arguments, message):
    assert message in run(*arguments, status=2).stderr


def test_the_readmes_report_is_real():
    shown = (ROOT / "README.md").read_text().split("````markdown\n")[1].split("````")[0]
    shutil.copytree(SAMPLES / "jitter-6-workers", "run")
    assert " ".join(shown.split()) in prose("run")


def assert_diagnoses(binary):
    assert "waits for the disk" in shell(f"{binary} {SAMPLES}/jitter-6-workers", "/")


@pytest.mark.unsanitized
def test_clone_dist_install_and_bundle_work_with_the_checkout_gone():
    here = Path.cwd()
    shutil.copytree(ROOT, "origin", ignore=shutil.ignore_patterns("build", ".git"))
    shell("git init -q && git add -A && git -c user.name=t -c user.email=t@t commit -qm t",
          "origin")
    make = "env -u MAKEFLAGS make -j4 CFLAGS=-O0"
    shell(f"git clone -q file://{here}/origin clone && {make} -C clone dist all")
    shell("cp clone/build/stallscan cloned && tar xf clone/build/stallscan-*.tar.gz")
    (source,) = here.glob("stallscan-*")
    places = f"DESTDIR='{here}/stage dir' PREFIX=/opt/s"
    shell(f"{make} install wheel {places}", source)
    shell(f"mkdir moved && tar xf {source}/build/*-$(uname -m).tar.gz -C moved")
    shell(f"{sys.executable} -m venv env && env/bin/pip install --no-index {source}/build/*.whl")
    shell("cp -r 'stage dir' installed")
    shell(f"{make} uninstall {places}", source)
    assert shell("find 'stage dir' -type f") == ""
    shell(f"rm -rf origin clone {source} && ln -s moved/*/bin/stallscan linked")
    for binary in ("cloned", "installed/opt/s/bin/stallscan", "linked", "env/bin/stallscan"):
        assert_diagnoses(here / binary)
    assert f"{here}/moved" in shell("ldd moved/*/bin/stallscan | grep xlsxwriter")
    assert f"{here}/env" in shell("ldd env/bin/stallscan | grep xlsxwriter")
    assert list(here.glob("env/lib/*/site-packages/stallscan-*/licenses/libxlsxwriter*"))
    assert (here / "installed/opt/s/share/zsh/site-functions/_stallscan").exists()
    assert (here / "installed/opt/s/share/man/man1/stallscan.1").exists()
    assert shell("source installed/opt/s/share/bash-completion/completions/stallscan; "
                 "_stallscan stallscan --fail ''; echo $COMPREPLY") == "--fail-on\n"
