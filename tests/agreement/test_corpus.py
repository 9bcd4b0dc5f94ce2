"""Every dataset of the corpus goes through the four filters, and stock VTK reads the results."""

import json
import subprocess
from pathlib import Path

import corpus
import numpy as np
import pytest
import stock
from meshes import Mesh
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import (
    VTK_POLYGON,
    VTK_PYRAMID,
    vtkDataSet,
    vtkPolyData,
    vtkUnstructuredGrid,
)
from vtkmodules.vtkFiltersModeling import vtkHausdorffDistancePointSetFilter

pytestmark = pytest.mark.skipif(not corpus.ENTRIES, reason="SLUICE_CORPUS is not set")

# Other files reach VTK through our converter. It loses pieces of some .vtm files that it reads.
READ_BY_STOCK = {".vtk", ".vti", ".vtp", ".vtr", ".vts", ".vtu"}
READ_BY_STOCK |= {".pvti", ".pvtp", ".pvtr", ".pvts", ".pvtu"}

# VTK's cleaner makes lines of two-point polygons, and triangles of three-point strips.
RETYPED_BY_STOCK = {"aphros/sm_0003.vtk", "vtk-data/brainImageSmooth.vtk"}


def blocks_in(path):
    leaves = stock.leaves(stock.read(path))
    return [leaf for leaf in leaves if isinstance(leaf, vtkDataSet)]


@pytest.fixture(scope="module", params=corpus.ENTRIES, ids=lambda entry: entry["path"])
def source(request, tmp_path_factory):
    entry = request.param
    path = corpus.FOLDER / entry["path"]
    arguments = [path, "--step", "0"] if entry["time_steps"] > 1 else [path]
    if path.suffix not in READ_BY_STOCK:
        path = tmp_path_factory.mktemp("converted") / "input.vtm"
        subprocess.run(["sluice", "convert", *arguments, "-o", path, "--quiet"], check=True)
        # Our filters weld a file's pieces that have ghosts, and VTK's take them as they are.
        if "vtkGhostType" in entry["cell_fields"] and entry["kind"] == "vtkUnstructuredGrid":
            arguments = [path]
    blocks = blocks_in(path)
    assert sum(block.GetNumberOfPoints() for block in blocks) >= entry["points"]
    return corpus.Source(entry["path"], arguments, blocks)


@pytest.fixture
def filtered(sluice):
    """Our result for each block."""

    def run(source, name, *options):
        extension = "vtm" if len(source.blocks) > 1 else "vtp" if name == "contour" else "vtu"
        sluice(name, *source.arguments, *options, "-o", f"out.{extension}")
        return [Mesh(block) for block in blocks_in(f"out.{extension}")]

    return run


def with_a_point_field(source):
    """The source, or if no point field varies, its largest block with a smooth one added."""
    choice = source.choose(stock.POINTS, scalar=True)
    if choice and len(choice.distinct) > 1:
        return source
    largest = max(source.blocks, key=lambda block: block.GetNumberOfCells())
    block = largest.NewInstance()
    block.ShallowCopy(largest)
    points = Mesh(block).points
    offsets = points - points.mean(axis=0) - np.ptp(points, axis=0) * [0.11, 0.07, 0.05]
    distance = numpy_to_vtk(np.linalg.norm(offsets, axis=1), deep=True)
    distance.SetName("distance")
    block.GetPointData().AddArray(distance)
    extensions = {"vtkPolyData": "vtp", "vtkUnstructuredGrid": "vtu", "vtkStructuredGrid": "vts"}
    extensions["vtkRectilinearGrid"] = "vtr"
    path = f"input.{extensions.get(block.GetClassName(), 'vti')}"
    stock.write(block, path)
    return corpus.Source(source.name, [path], [block])


def without_ghosts(block):
    bare = block.NewInstance()
    bare.ShallowCopy(block)
    bare.GetPointData().RemoveArray(corpus.GHOSTS)
    bare.GetCellData().RemoveArray(corpus.GHOSTS)
    return bare


def visible(block):
    """The cells that take part. Several of VTK's filters take hidden or refined ones too."""
    hidden = corpus.flags(block, stock.CELLS) & (corpus.HIDDEN_CELL | corpus.REFINED_CELL)
    hidden_points = corpus.flags(block, stock.POINTS) & corpus.HIDDEN_POINT
    if not hidden.any() and not hidden_points.any():
        return block
    marked = block.NewInstance()
    marked.ShallowCopy(block)
    mesh = Mesh(without_ghosts(block))
    hidden |= np.maximum.reduceat(hidden_points[mesh.connectivity], mesh.offsets[:-1])
    marks = numpy_to_vtk(hidden, deep=True)
    marks.SetName("hidden")
    marked.GetCellData().AddArray(marks)
    result = stock.threshold(marked, stock.CELLS, "hidden", 0, 0, 0)
    result.GetCellData().RemoveArray("hidden")
    return result


def size_of(block):
    return block.GetLength() + np.abs(block.GetBounds()).max()


def assert_same_cells(ours, theirs, size):
    """The same cells in the same order with the same cell data, however the points are numbered."""
    np.testing.assert_array_equal(ours.types, theirs.types)
    np.testing.assert_array_equal(ours.offsets, theirs.offsets)
    if len(theirs.types) == 0:
        return
    our_corners, their_corners = ours.connectivity, theirs.connectivity
    assert np.abs(ours.points[our_corners] - theirs.points[their_corners]).max() <= 1e-6 * size
    for name, values in theirs.cell_fields.items():
        np.testing.assert_array_equal(ours.cell_fields[name], values, err_msg=name)


def assert_point_fields(ours, our_ids, theirs, their_ids):
    for name, values in theirs.point_fields.items():
        np.testing.assert_array_equal(ours.point_fields[name][our_ids], values[their_ids], name)


def test_threshold(source, filtered):
    of_points = with_a_point_field(source)
    for data, association in ((of_points, stock.POINTS), (source, stock.CELLS)):
        if not (choice := data.choose(association)):
            continue
        # The bounds are samples, so that ties are tested too.
        lower, upper = np.quantile(choice.distinct, [0.2, 0.9], method="nearest").tolist()
        results = filtered(data, "threshold", *choice.options, f"--min={lower}", f"--max={upper}")
        for ours, block, values in zip(results, data.blocks, choice.values, strict=True):
            if block.GetNumberOfCells() == 0:
                assert len(ours.points) == np.sum((values >= lower) & (values <= upper))
                continue
            theirs = stock.threshold(
                visible(block), association, choice.name, choice.component, lower, upper
            )
            theirs = Mesh(theirs)
            assert len(ours.points) == len(theirs.points)
            assert_same_cells(ours, theirs, size_of(block))
            assert_point_fields(ours, ours.connectivity, theirs, theirs.connectivity)


def furthest_apart(first, second):
    measure = vtkHausdorffDistancePointSetFilter()
    measure.SetInputData(0, first.data)
    measure.SetInputData(1, second.data)
    measure.Update()
    return measure.GetHausdorffDistance()


def is_cut_at_its_edges(block):
    """VTK first splits polygons and the less usual cells, which adds crossings."""
    if not isinstance(block, vtkPolyData | vtkUnstructuredGrid):
        return True
    types = Mesh(block).types
    return np.all((types <= VTK_PYRAMID) & (types != VTK_POLYGON))


def assert_carries_the_same(ours, theirs):
    for name, values in theirs.cell_fields.items():
        np.testing.assert_array_equal(np.unique(ours.cell_fields[name]), np.unique(values), name)
    # VTK interpolates integers too, and keeps the data of only one side of a seam.
    if len(ours.points) != len(theirs.points):
        return
    for name, values in theirs.point_fields.items():
        if values.dtype.kind == "f":
            our_values = np.sort(ours.point_fields[name], axis=0)
            rounding = 1e-4 * np.abs(values).max()
            np.testing.assert_allclose(
                our_values, np.sort(values, axis=0), 0, rounding, err_msg=name
            )


def test_contour(source, filtered):
    source = with_a_point_field(source)
    choice = source.choose(stock.POINTS, scalar=True)
    # In the widest gap near the middle, because VTK is no guide where a sample ties.
    samples = choice.distinct[(len(choice.distinct) - 1) * 2 // 5 :][:20]
    gap = np.argmax(np.diff(samples))
    value = float(np.float32((samples[gap] + samples[gap + 1]) / 2))
    results = filtered(source, "contour", *choice.options[:2], f"--values={value}")
    for ours, block in zip(results, source.blocks, strict=True):
        theirs = Mesh(stock.contour(visible(block), choice.name, value))
        assert (len(ours.points) > 0) == (len(theirs.points) > 0)
        if len(theirs.points) == 0:
            continue
        assert ours.areas.sum() == pytest.approx(theirs.areas.sum(), rel=0.03)
        assert ours.length == pytest.approx(theirs.length, rel=0.03)
        assert np.all(ours.point_fields[choice.name] == value)
        if is_cut_at_its_edges(block):
            assert furthest_apart(ours, theirs) <= 1e-5 * size_of(block)
            assert_carries_the_same(ours, theirs)
        # VTK joins the points that coincide, where we keep a mesh's seams.
        welded = Mesh(stock.merge_points(ours.data))
        assert (welded.open_edges == 0) == (theirs.open_edges == 0)


def survivors(mesh):
    """The lowest used point in each place."""
    ids = np.arange(len(mesh.points))
    if len(mesh.types) > 0:
        ids = np.flatnonzero(np.bincount(mesh.connectivity))
    ids = ids[np.lexsort(mesh.points[ids].T)]
    return np.sort(ids[np.any(np.diff(mesh.points[ids], axis=0, prepend=np.nan) != 0, axis=1)])


def test_merge_points(source, filtered):
    for ours, block in zip(filtered(source, "merge-points"), source.blocks, strict=True):
        taking_part = visible(block)
        before = Mesh(taking_part)
        # VTK may keep the data of any point of a group, even of an unused one.
        if taking_part is block:
            assert_point_fields(ours, slice(None), before, survivors(before))
        assert len(ours.points) == len(survivors(before))
        if len(before.types) == 0:
            continue
        theirs = Mesh(stock.merge_points(block if isinstance(block, vtkPolyData) else before.grid))
        assert (len(ours.points), len(ours.types)) == (len(theirs.points), len(theirs.types))
        assert_same_cells(
            ours, before if source.name in RETYPED_BY_STOCK else theirs, size_of(block)
        )


@pytest.mark.parametrize("association", [stock.POINTS, stock.CELLS], ids=["points", "cells"])
def test_histogram(source, sluice, association):
    if association == stock.POINTS:
        source = with_a_point_field(source)
    if not (choice := source.choose(association)):
        return
    bins = 37
    sluice("histogram", *source.arguments, *choice.options, "--bins", bins, "-o", "out.json")
    table = json.loads(Path("out.json").read_text())

    left_out = corpus.DUPLICATE | corpus.HIDDEN_POINT
    if association == stock.CELLS:
        left_out = corpus.DUPLICATE | corpus.HIDDEN_CELL | corpus.REFINED_CELL
    flags = np.concatenate([corpus.flags(block, association) for block in source.blocks])
    values = np.concatenate(choice.values).astype(float)[flags & left_out == 0]
    counts, edges = np.histogram(values[np.isfinite(values)], bins)
    assert [*table["lower"], table["upper"][-1]] == edges.tolist()
    assert table["count"] == counts.tolist()
    assert sum(table["count"]) + table["below"] + table["above"] + table["nan"] == len(values)

    if len(source.blocks) == 1 and not flags.any() and np.isfinite(values).all():
        theirs = stock.histogram(source.blocks[0], association, choice.name, choice.component, bins)
        # VTK divides, so a value within rounding of an edge may land on either side of it.
        places = (values - edges[0]) / (edges[1] - edges[0])
        on_edges = np.sum((np.abs(places - places.round()) < 1e-9) & (places % bins > 0.5))
        assert np.abs(vtk_to_numpy(theirs) - counts).sum() <= 2 * on_edges
