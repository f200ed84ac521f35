"""Holds the source tree to the shape that docs/architecture.md draws."""
import graphlib
import re
from collections import defaultdict
from pathlib import Path

import pytest

from conftest import ROOT

FILES = sorted(path.relative_to(ROOT) for top in ("analyzer", "parsers", "rules")
               for path in (ROOT / top).rglob("*.[ch]"))
INCLUDES = [(path, Path(included)) for path in FILES
            for included in re.findall(r'^#include "(.+)"', (ROOT / path).read_text(), re.M)]


def module_of(path):
    return str(path.with_suffix(""))


def folder_of(path):
    return str(path.parent)


def circle(group_of):
    """Groups of files that include each other in a circle, or None."""
    needs = defaultdict(set)
    for path, included in INCLUDES:
        needs[group_of(path)] |= {group_of(included)} - {group_of(path)}
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        return " -> ".join(reversed(error.args[1]))
    return None


def test_no_files_include_each_other_in_a_circle():
    assert circle(module_of) is None


def test_no_folders_include_each_other_in_a_circle():
    assert circle(folder_of) is None


@pytest.mark.parametrize("top", ["parsers", "rules"])
def test_a_library_includes_only_itself(top):
    reached = {included.parts[0] for path, included in INCLUDES if path.parts[0] == top}
    assert reached == {top}


def test_every_file_opens_with_a_sentence():
    sentence = re.compile(r"/\* ((?!\*/).)+[.?]\s+\*/", re.S)
    assert [str(path) for path in FILES if not sentence.match((ROOT / path).read_text())] == []
