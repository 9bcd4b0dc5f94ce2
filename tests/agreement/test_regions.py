"""connectivity, measure, normals, smooth and decimate beside stock VTK."""

import itertools
import json
from pathlib import Path

import corpus
import numpy as np
import pytest
import stock
from meshes import Mesh
from test_corpus import blocks_in, source, visible, without_ghosts  # noqa: F401
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkFiltersCore import (
    vtkConnectivityFilter,
    vtkFeatureEdges,
    vtkPolyDataNormals,
    vtkQuadricDecimation,
    vtkWindowedSincPolyDataFilter,
)
from vtkmodules.vtkFiltersParallel import vtkIntegrateAttributes
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter

# ruff: noqa: F811

on_the_corpus = pytest.mark.skipif(not corpus.ENTRIES, reason="SLUICE_CORPUS is not set")
SIZES = ["Length", "Area", "Volume"]


@pytest.fixture
def measure(sluice):
    def run(*arguments):
        sluice("measure", *arguments, "-o", "table.json")
        table = json.loads(Path("table.json").read_text())
        return {name: np.array(column[0], float) for name, column in table.items()}

    return run


def skip_if_large(source):
    if sum(block.GetNumberOfCells() for block in source.blocks) > 200_000:
        pytest.skip("VTK takes seconds on it")


@on_the_corpus
def test_connectivity(source, sluice):
    skip_if_large(source)
    steps = ["connectivity", *source.arguments]
    if choice := source.choose(stock.POINTS) or source.choose(stock.CELLS):
        middle = np.median(choice.distinct) if len(choice.distinct) else 0
        steps = ["threshold", *source.arguments, *choice.options, f"--min={middle}"]
        steps += ["!", "connectivity"]
    sluice(*steps, "-o", "out.vtm")
    counted = []
    for block in blocks_in("out.vtm"):
        if block.GetNumberOfCells() == 0:
            continue
        ours = Mesh(block).cell_fields["region"].ravel()
        counted.append(ours[corpus.flags(block, stock.CELLS) & corpus.DUPLICATE == 0])
        algorithm = vtkConnectivityFilter(color_regions=True)
        algorithm.SetExtractionModeToAllRegions()
        theirs = Mesh(stock.run(algorithm, without_ghosts(block))).cell_fields
        pairs = np.unique(np.hstack([theirs["region"], theirs["RegionId"]]), axis=0)
        assert len(pairs) == len(np.unique(ours)) == algorithm.GetNumberOfExtractedRegions()
    assert np.all(np.diff(np.bincount(np.concatenate([np.zeros(0, int), *counted]))) <= 0)


@on_the_corpus
def test_measure(source, measure):
    skip_if_large(source)
    blocks = [visible(block) for block in source.blocks if block.GetNumberOfCells() > 0]
    if not blocks:
        return
    ours = measure(*source.arguments)
    cells, sizes = 0, np.zeros(3)
    for block in blocks:
        owned = corpus.flags(block, stock.CELLS) & corpus.DUPLICATE == 0
        each = Mesh(stock.run(vtkCellSizeFilter(), without_ghosts(block))).cell_fields
        cells += owned.sum()
        sizes += [np.abs(each[name][owned]).sum() for name in SIZES]
    # VTK cuts curved cells and twisted faces into flat pieces.
    assert ours["cells"] == cells
    assert [ours[name.lower()] for name in SIZES] == pytest.approx(sizes, rel=0.01)

    if len(blocks) > 1 or not sizes.any() or source.name.endswith("QuadraticPyramid.vtu"):
        return  # Its linear pieces are far from a field that bends within those few cells.
    theirs = Mesh(stock.run(vtkIntegrateAttributes(), blocks[0]))
    size = next(theirs.cell_fields[name].item() for name in SIZES if name in theirs.cell_fields)
    if abs(size) < 0.99 * sizes[sizes > 0][-1]:
        return  # It counts cells that are inside out as negative.
    for prefix, fields in (("point:", theirs.point_fields), ("cell:", theirs.cell_fields)):
        for name, integral in fields.items():
            column = name if f"{name}_mean" in ours else prefix + name
            if f"{column}_mean" in ours:
                scale = np.abs([ours[f"{column}_min"], ours[f"{column}_max"]]).max()
                mean = pytest.approx(integral.ravel() / size, abs=0.03 * scale, nan_ok=True)
                assert ours[f"{column}_mean"].ravel() == mean, name


def surfaces_of(source, sluice):
    """Writes surface.vtp, of triangles, and returns it if it has some and nothing else."""
    skip_if_large(source)
    sluice("surface", *source.arguments, "--triangles", "--carry", "none", "-o", "surface.vtp")
    surface = stock.read("surface.vtp")
    if not 0 < surface.GetNumberOfPolys() == surface.GetNumberOfCells():
        pytest.skip("it is no surface of polygons")
    surface = without_ghosts(surface)
    stock.write(surface, "surface.vtp")
    return surface


def edges_of(surface, **kinds):
    algorithm = vtkFeatureEdges(feature_edges=False, **kinds)
    return stock.run(algorithm, surface).GetNumberOfCells()


@on_the_corpus
def test_normals_and_open_edges(source, sluice, measure):
    surface = surfaces_of(source, sluice)
    mesh = Mesh(surface)
    if (mesh.areas == 0).any() or edges_of(surface, boundary_edges=False, non_manifold_edges=True):
        pytest.skip("VTK's result depends on the order in which it walks")
    assert measure("surface.vtp")["open_edges"] == mesh.open_edges

    sluice("normals", "surface.vtp", "--split-vertices", "--feature-angle", 33, "-o", "out.vtp")
    ours = Mesh(stock.read("out.vtp"))
    algorithm = vtkPolyDataNormals(compute_cell_normals=True, feature_angle=33)
    theirs = Mesh(stock.run(algorithm, surface))
    assert len(ours.points) == len(theirs.points)
    np.testing.assert_array_equal(ours.points[ours.triangles], theirs.points[theirs.triangles])
    np.testing.assert_allclose(
        ours.cell_fields["Normals"], theirs.cell_fields["Normals"], atol=1e-3
    )
    np.testing.assert_allclose(
        ours.point_fields["Normals"][ours.triangles],
        theirs.point_fields["Normals"][theirs.triangles],
        atol=1e-3,
    )


@on_the_corpus
@pytest.mark.parametrize("name", ["fran_cut.vtk", "shark.ply", "42400-IDGH.stl"])
def test_smooth_and_decimate(name, sluice):
    path = corpus.FOLDER / "vtk-data" / name
    sluice("surface", path, "--triangles", "!", "merge-points", "-o", "surface.vtp")
    surface = stock.read("surface.vtp")
    sluice("smooth", "surface.vtp", "--n-iter", 15, "-o", "smooth.vtp")
    algorithm = vtkWindowedSincPolyDataFilter(number_of_iterations=15, normalize_coordinates=True)
    theirs = Mesh(stock.run(algorithm, surface))
    ours = Mesh(stock.read("smooth.vtp"))
    np.testing.assert_allclose(ours.points, theirs.points, atol=1e-3 * surface.GetLength())

    sluice("decimate", "surface.vtp", "--target-reduction", 0.7, "-o", "fewer.vtp")
    algorithm = vtkQuadricDecimation(target_reduction=0.7, volume_preservation=True)
    theirs = Mesh(stock.run(algorithm, surface))
    ours = Mesh(stock.read("fewer.vtp"))
    assert len(ours.triangles) == pytest.approx(len(theirs.triangles), rel=0.01)
    assert ours.areas.sum() == pytest.approx(theirs.areas.sum(), rel=0.03)


def gauss_points(name, dimension):
    """Places and weights in VTK's unit cell of that class."""
    places, weights = np.polynomial.legendre.leggauss(6)
    for point in itertools.product(
        zip((places + 1) / 2, weights / 2, strict=True), repeat=dimension
    ):
        place, weight = np.zeros(3), 1
        for axis, (along, share) in enumerate(point):
            narrows = "Tetra" in name or (axis == 1 and ("Triangle" in name or "Wedge" in name))
            room = 1 - place.sum() if narrows else 1
            place[axis] = along * room
            weight *= share * room
        yield place, weight


def unit_cell(name, size):
    cell = getattr(model, f"vtk{name}")()
    if size:
        cell.GetPointIds().SetNumberOfIds(size)
        cell.GetPoints().SetNumberOfPoints(size)
        if hasattr(cell, "SetUniformOrderFromNumPoints"):
            cell.SetUniformOrderFromNumPoints(size)
        cell.Initialize()
    return cell, np.reshape(cell.GetParametricCoords(), (-1, 3))


@pytest.mark.parametrize(
    "kind",
    """Hexahedron Wedge Pyramid QuadraticEdge QuadraticTriangle BiQuadraticTriangle QuadraticQuad
    BiQuadraticQuad QuadraticLinearQuad QuadraticTetra QuadraticHexahedron TriQuadraticHexahedron
    BiQuadraticQuadraticHexahedron QuadraticWedge QuadraticLinearWedge BiQuadraticQuadraticWedge
    QuadraticPyramid LagrangeCurve:5 LagrangeTriangle:7 LagrangeTriangle:15
    LagrangeQuadrilateral:16 LagrangeTetra:15 LagrangeTetra:35 LagrangeWedge:21 LagrangeWedge:40
    LagrangeHexahedron:64""".split(),
)
def test_a_distorted_cell_is_measured_by_vtks_shape_functions(kind, measure):
    name, _, size = kind.partition(":")
    cell, nodes = unit_cell(name, int(size or 0))
    if "Pyramid" in name:
        nodes[:, :2] = 0.5 + (nodes[:, :2] - 0.5) * (1 - nodes[:, 2:])
    random = np.random.default_rng(1)
    nodes = nodes + random.uniform(-0.01, 0.01, nodes.shape)
    values = 1 + nodes[:, 0] + random.uniform(0, 0.1, len(nodes))

    def interpolated(place):
        weights = [0.0] * len(nodes)
        cell.InterpolateFunctions(place, weights)
        return weights @ np.column_stack([nodes, values])

    dimension = cell.GetCellDimension()
    size = integral = 0
    for place, weight in gauss_points(name, dimension):
        steps = 1e-5 * np.eye(3)[:dimension]
        slopes = np.array([interpolated(place + s) - interpolated(place - s) for s in steps])[:, :3]
        share = weight * np.sqrt(np.linalg.det(slopes @ slopes.T / 4e-10))
        size += share
        integral += share * interpolated(place)[3]

    grid = model.vtkUnstructuredGrid(points=vtkPoints(data=numpy_to_vtk(nodes)))
    grid.InsertNextCell(cell.GetCellType(), len(nodes), range(len(nodes)))
    grid.GetPointData().SetScalars(numpy_to_vtk(values))
    grid.GetPointData().GetScalars().SetName("f")
    stock.write(grid, "cell.vtu")
    ours = measure("cell.vtu")
    assert ours[SIZES[dimension - 1].lower()] == pytest.approx(size, rel=1e-6)
    assert ours["f_integral"] == pytest.approx(integral, rel=1e-5)
