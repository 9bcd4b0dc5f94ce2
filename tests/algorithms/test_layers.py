"""Each layer includes only from those beneath it, and the guide shows the compiled example."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CORE = ["algorithms", "data", "dataflow", "filters"]
LIBRARIES = [*CORE, "io", "render"]
FRONTS = ["cli", "gui", "python", "plugin"]
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)', re.MULTILINE)
OUTSIDE_THE_CORE = re.compile(r"vtk[A-Z]|Q[A-Zt]|Python\.h|nanobind/")


def is_allowed(layer, header):
    if layer in CORE and OUTSIDE_THE_CORE.match(header):
        return False
    named = re.match(r"(?:sluice/|(?:\.\./)+)(\w+)/", header)
    if not named or named[1] not in LIBRARIES + FRONTS:
        return True
    beneath = LIBRARIES[: LIBRARIES.index(layer)] if layer in LIBRARIES else LIBRARIES
    return named[1] in [layer, *beneath]


def test_includes_point_downwards():
    includes = [
        (layer, path, header)
        for layer in LIBRARIES + FRONTS
        for path in (ROOT / layer).rglob("*")
        if path.suffix in {".hpp", ".h", ".cpp", ".cu"}
        for header in INCLUDE.findall(path.read_text())
    ]
    assert includes
    wrong = [
        f"{path}: {header}" for layer, path, header in includes if not is_allowed(layer, header)
    ]
    assert not wrong


@pytest.mark.parametrize(
    ("layer", "header"),
    [
        ("algorithms", "sluice/data/dataset.hpp"),
        ("dataflow", "../filters/contour/contour.hpp"),
        ("filters", "vtkPoints.h"),
        ("gui", "sluice/cli/options.hpp"),
    ],
)
def test_a_wrong_include_is_noticed(layer, header):
    assert not is_allowed(layer, header)


def test_the_guide_shows_the_whole_example():
    guide = (ROOT / "docs/writing-a-filter.md").read_text()
    files = [path.read_text() for path in (ROOT / "examples/custom_filter").iterdir()]
    assert all(text in guide for text in files)
    assert sum(text.count("\n") for text in files) < 80
