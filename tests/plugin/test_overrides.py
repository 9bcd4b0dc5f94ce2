"""The object-factory overrides, and the examples of the manual."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import pyvista as pv
import sluice.vtk
from vtkmodules.vtkFiltersCore import vtkContourFilter, vtkThreshold

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


@pytest.fixture(autouse=True)
def leave_the_factories_as_they_were():
    yield
    sluice.vtk.disable_overrides()


def class_names():
    return vtkThreshold().GetClassName(), vtkContourFilter().GetClassName()


def test_overrides_come_and_go():
    for _ in range(2):
        sluice.vtk.enable_overrides()
        assert class_names() == ("vtkSluiceThreshold", "vtkSluiceContour")
    sluice.vtk.disable_overrides()
    assert class_names() == ("vtkThreshold", "vtkContourFilter")


def test_pyvista_reaches_sluice():
    grid = pv.Wavelet()
    sluice.vtk.enable_overrides()
    for mesh in (grid.threshold(150), grid.contour([150])):
        cells = mesh.GetPolys() if isinstance(mesh, pv.PolyData) else mesh.GetCells()
        assert not cells.IsStorage64Bit() and cells.IsStorageFixedSize32Bit()


def test_an_unchanged_script_gives_the_same_results():
    def results(*prefix):
        command = [sys.executable, "-B", *prefix, HERE / "pyvista_script.py", "24"]
        return json.loads(subprocess.check_output(command))["results"]

    assert results("-m", "sluice.vtk") == results()


def test_the_manuals_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    text = (ROOT / "docs/plugin.md").read_text().split("## ParaView")[0]
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert len(examples) >= 3
    names = {}
    for example in examples:
        exec(example, names)
