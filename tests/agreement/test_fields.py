"""Each dataset's largest block goes through the filters of fields, here and in stock VTK."""

import subprocess
from pathlib import Path

import corpus
import numpy as np
import pytest
import stock
from meshes import Mesh, fields_of
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import reference, vtkPoints
from vtkmodules.vtkCommonDataModel import vtkDataSet, vtkPolyData, vtkStaticCellLocator
from vtkmodules.vtkCommonTransforms import vtkTransform
from vtkmodules.vtkFiltersCore import (
    vtkArrayCalculator,
    vtkCellDataToPointData,
    vtkPointDataToCellData,
    vtkProbeFilter,
)
from vtkmodules.vtkFiltersGeneral import vtkGradientFilter, vtkTransformFilter, vtkWarpVector

pytestmark = pytest.mark.skipif(not corpus.ENTRIES, reason="SLUICE_CORPUS is not set")

EXTENSIONS = {"vtkPolyData": "vtp", "vtkUnstructuredGrid": "vtu", "vtkStructuredGrid": "vts"}
EXTENSIONS["vtkRectilinearGrid"] = "vtr"
# VTK is slow, and larger datasets have no other kinds of cells.
SMALL = [entry for entry in corpus.ENTRIES if entry["points"] < 30_000 and entry["cell_types"]]
SMALL = [entry for entry in SMALL if sum(entry["cell_types"].values()) < 30_000]
# Polygons, prisms, polyhedra and quadratic pyramids are interpolated by other rules, chains are
# taken at one part by VTK, and vertices have no gradient.
SAME_INTERPOLATION = {3, 5, 8, 9, 10, 11, 12, 13, 14, 24, 25, 26, 29, 32, 70}

PIPELINE = """
[nodes]
data = {{type = "read", path = "data.{extension}"}}
places = {{type = "read", path = "places.vtp"}}
points = {{type = "cell-to-point", input = "data"}}
cells = {{type = "point-to-cell", input = "data"}}
formula = {{type = "calculator", input = "data", expression = "{formula}"}}
warp = {{type = "warp", input = "data", vectors = "v", factor = 0.3}}
turn = {{type = "transform", input = "data", scale = [1, 2, 3], rotate_z = 30, translate = "1,2,3"}}
slopes = {{type = "gradient", input = "data", field = "v", quantities = "{quantities}"}}
cell_slopes = {{type = "gradient", input = "data", field = "c"}}
probed = {{type = "resample", input = "data", at = "places"}}
all = {{type = "group", input = {results}}}
save = {{type = "write", input = "all", path = "results.vtm"}}
"""
RESULTS = ["points", "cells", "formula", "warp", "turn", "slopes", "cell_slopes", "probed"]
FORMULA = "mag(cross(v, iHat)) * sin(dot(v, v)) + abs(dot(v, jHat))^1.5"
QUANTITIES = {"gradient": "Gradients", "divergence": "Divergence", "vorticity": "Vorticity"}
QUANTITIES["q"] = "Q-criterion"


def named(values, name):
    array = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
    array.SetName(name)
    return array


def with_smooth_fields(block):
    """The block with only the point vectors `v`, the positions `p` and the cell scalars `c`."""
    data = block.NewInstance()
    data.CopyStructure(block)
    data.GetPointData().Initialize()
    data.GetCellData().Initialize()
    points = Mesh(data).points
    unit = (points - points.mean(axis=0)) / np.ptp(points, axis=0).max()
    data.GetPointData().SetVectors(named(np.sin(2 * unit + 3 * np.roll(unit, 1, axis=1)), "v"))
    data.GetPointData().AddArray(named(unit, "p"))
    data.GetCellData().AddArray(named(np.cos(np.arange(data.GetNumberOfCells()) / 7), "c"))
    return data


def places_in(data):
    """A place off the centre of each of some cells, with what VTK's cell interpolates there."""
    values = at_points(data, "v")
    chosen = np.unique(np.linspace(0, data.GetNumberOfCells() - 1, 100).astype(int))
    positions, expected = [], []
    for number in chosen:
        cell = data.GetCell(number)
        size = cell.GetNumberOfPoints()
        centre, position, weights = [0.0] * 3, [0.0] * 3, [0.0] * size
        part = reference(cell.GetParametricCenter(centre))
        cell.EvaluateLocation(part, np.multiply(centre, [0.7, 0.9, 1.1]), position, weights)
        positions.append(position)
        expected.append(weights @ values[[cell.GetPointId(n) for n in range(size)]])
    points = vtkPoints()
    points.SetData(named(positions, "points"))
    places = vtkPolyData(points=points)
    places.GetPointData().AddArray(named(expected, "expected"))
    places.GetPointData().AddArray(named(at_cells(data, "c")[chosen], "expected c"))
    return places


class Case:
    def __init__(self, entry, folder):
        def sluice(*words):
            subprocess.run(["sluice", *words, "--quiet"], check=True, cwd=folder)

        sluice("convert", corpus.FOLDER / entry["path"], "--step", "0", "-o", "input.vtm")
        blocks = stock.leaves(stock.read(folder / "input.vtm"))
        blocks = [block for block in blocks if isinstance(block, vtkDataSet)]
        self.data = with_smooth_fields(max(blocks, key=lambda block: block.GetNumberOfCells()))
        self.mesh = Mesh(self.data)
        self.places = places_in(self.data)
        extension = EXTENSIONS.get(self.data.GetClassName(), "vti")
        stock.write(self.data, folder / f"data.{extension}")
        stock.write(self.places, folder / "places.vtp")
        Path(folder / "job.toml").write_text(
            PIPELINE.format(
                extension=extension,
                formula=FORMULA,
                quantities=",".join(QUANTITIES),
                results=RESULTS,
            )
        )
        sluice("run", "job.toml")
        results = stock.leaves(stock.read(folder / "results.vtm"))
        self.ours = dict(zip(RESULTS, results, strict=True))


@pytest.fixture(scope="module", params=SMALL, ids=lambda entry: entry["path"])
def case(request, tmp_path_factory):
    return Case(request.param, tmp_path_factory.mktemp("fields"))


def at_points(data, name):
    return fields_of(data.GetPointData())[name]


def at_cells(data, name):
    return fields_of(data.GetCellData())[name]


def assert_close(ours, theirs, share=1e-6):
    np.testing.assert_allclose(ours, theirs, rtol=share, atol=share * np.abs(theirs).max() + 1e-12)


def test_means(case):
    used = np.unique(case.mesh.connectivity)
    theirs = stock.run(vtkCellDataToPointData(), case.data)
    assert_close(at_points(case.ours["points"], "c")[used], at_points(theirs, "c")[used])
    theirs = stock.run(vtkPointDataToCellData(), case.data)
    assert_close(at_cells(case.ours["cells"], "v"), at_cells(theirs, "v"))


def test_calculator(case):
    algorithm = vtkArrayCalculator(function=FORMULA, result_array_name="result")
    algorithm.AddVectorArrayName("v")
    theirs = stock.run(algorithm, case.data)
    assert_close(at_points(case.ours["formula"], "result"), at_points(theirs, "result"), 1e-12)


def test_warp_and_transform(case):
    theirs = stock.run(vtkWarpVector(scale_factor=0.3), case.data)
    assert_close(Mesh(case.ours["warp"]).points, Mesh(theirs).points)
    motion = vtkTransform()
    motion.Translate(1, 2, 3)
    motion.RotateZ(30)
    motion.Scale(1, 2, 3)
    theirs = stock.run(vtkTransformFilter(transform=motion), case.data)
    assert_close(Mesh(case.ours["turn"]).points, Mesh(theirs).points)
    assert_close(at_points(case.ours["turn"], "v"), at_points(theirs, "v"))


def stock_gradient(data, association, name):
    algorithm = vtkGradientFilter()
    algorithm.SetInputScalars(association, name)
    if association == stock.POINTS:
        algorithm.ComputeDivergenceOn()
        algorithm.ComputeVorticityOn()
        algorithm.ComputeQCriterionOn()
        algorithm.SetContributingCellOption(vtkGradientFilter.Patch)
    return stock.run(algorithm, data)


def test_gradient(case):
    if not set(case.mesh.types) <= SAME_INTERPOLATION:
        pytest.skip("VTK has another rule for some of these cells")
    # VTK averages in a gradient of 0 for a collapsed cell, which shows in that of the positions.
    spread = at_points(stock_gradient(case.data, stock.POINTS, "p"), "Divergence").ravel()
    used = np.isclose(spread, spread.max(), rtol=1e-4)
    assert used.mean() > 0.5
    theirs = stock_gradient(case.data, stock.POINTS, "v")
    for name, their_name in QUANTITIES.items():
        ours = at_points(case.ours["slopes"], name)
        assert_close(ours[used], at_points(theirs, their_name)[used], 1e-3)
    theirs = stock_gradient(case.data, stock.CELLS, "c")
    # A cell without extent has NaN here, and 0 there.
    ours = np.nan_to_num(at_cells(case.ours["cell_slopes"], "gradient"))
    assert_close(ours, at_cells(theirs, "Gradients"), 1e-3)


def test_probe_interpolates_as_the_cells_do(case):
    if not set(case.mesh.types) <= SAME_INTERPOLATION:
        pytest.skip("VTK has another rule for some of these cells")
    ours = case.ours["probed"]
    assert at_points(ours, "valid").all()
    # Some datasets have cells that overlap.
    is_in_own_cell = (at_points(ours, "c") == at_points(ours, "expected c")).ravel()
    assert is_in_own_cell.mean() > 0.25
    assert_close(at_points(ours, "v")[is_in_own_cell], at_points(ours, "expected")[is_in_own_cell])


def test_probe(case):
    algorithm = vtkProbeFilter(cell_locator=vtkStaticCellLocator())
    algorithm.SetSourceData(case.data)
    theirs = stock.run(algorithm, case.places)
    ours = case.ours["probed"]
    # VTK also takes values from a cell that is a little way off, and stops its search early.
    middle, size = case.mesh.points.mean(axis=0), np.ptp(case.mesh.points, axis=0).max()
    places = (Mesh(case.places).points - middle) / size
    found = at_points(theirs, "vtkValidPointMask").ravel() == 1
    found &= np.abs(at_points(theirs, "p") - places).max(axis=1) < 1e-6
    assert at_points(ours, "valid")[found].all()
    found &= (at_points(ours, "c") == at_points(theirs, "c")).ravel()
    if not found.any():
        pytest.skip("VTK places no sample exactly")
    share = 1e-4 if set(case.mesh.types) <= SAME_INTERPOLATION else 0.1
    assert_close(at_points(ours, "v")[found], at_points(theirs, "v")[found], share)
