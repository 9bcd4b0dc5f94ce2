"""surface, slice, clip and crop beside stock VTK."""

import corpus
import numpy as np
import pytest
import stock
from meshes import Mesh
from test_corpus import blocks_in, source, visible, with_a_point_field, without_ghosts  # noqa: F401
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.vtkFiltersCore import vtkCutter
from vtkmodules.vtkFiltersExtraction import vtkExtractGrid, vtkExtractRectilinearGrid
from vtkmodules.vtkFiltersGeneral import vtkTableBasedClipDataSet
from vtkmodules.vtkFiltersGeometry import vtkGeometryFilter
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
from vtkmodules.vtkImagingCore import vtkExtractVOI

# ruff: noqa: F811

pytestmark = pytest.mark.skipif(not corpus.ENTRIES, reason="SLUICE_CORPUS is not set")

NORMAL = (0.31, 0.57, 0.83)

# VTK leaves faces inside these: of quadratic wedges, of prisms, and of collapsed hexahedra.
LEFT_OPEN_BY_STOCK = {"mfem/fichera-mixed-p2.vtk", "vtk-data/notch_disp.vtu"}
LEFT_OPEN_BY_STOCK |= {"vtk-data/PentaHexa.vtk", "vtk-data/fieldfile.vtk"}
# The two sides of VTK's clip add up to more than these polylines.
CLIPPED_LONG_BY_STOCK = {"vtk-data/faults.vtk"}
# These few cells have ambiguous faces, on which VTK's clip does not follow its contour.
AMBIGUOUS = {"vtk-data/tensors.vtk", "meshio/00_image.vtk"}
AMBIGUOUS |= {"meshio/02_structured.vtk", "meshio/04_rectilinear.vtk"}


@pytest.fixture
def run(sluice):
    def run_filter(source, name, *options):
        sluice(name, *source.arguments, *options, "-o", "out.vtm")
        return blocks_in("out.vtm")

    return run_filter


def sizes(blocks):
    """The total length, area and volume."""
    total = np.zeros(3)
    for block in blocks:
        if block.GetNumberOfCells() > 0:
            fields = Mesh(stock.run(vtkCellSizeFilter(), block)).cell_fields
            total += [np.abs(fields[name]).sum() for name in ("Length", "Area", "Volume")]
    return total


def plane_through(blocks):
    bounds = np.array([block.GetBounds() for block in blocks if block.GetNumberOfPoints() > 0])
    origin = 0.487 * bounds[:, ::2].min(axis=0) + 0.513 * bounds[:, 1::2].max(axis=0)
    options = [
        f"--{name}={','.join(map(str, xyz))}"
        for name, xyz in (("origin", origin), ("normal", NORMAL))
    ]
    return model.vtkPlane(origin=origin, normal=NORMAL), options


def test_surface(source, run):
    if source.name in LEFT_OPEN_BY_STOCK:
        ours = Mesh(run(source, "surface", "--triangles")[0])
        assert ours.open_edges == 0
        # VTK's volume of a collapsed hexahedron is 5% off.
        assert ours.signed_volume == pytest.approx(sizes(source.blocks)[2], rel=0.06)
        return
    for ours, block in zip(run(source, "surface"), source.blocks, strict=True):
        if block.GetNumberOfCells() == 0 or corpus.flags(block, stock.CELLS).any():
            continue
        theirs = stock.run(vtkGeometryFilter(merging=False), stock.as_unstructured(visible(block)))
        assert sizes([ours]) == pytest.approx(sizes([theirs]), rel=0.01)
        assert ours.GetNumberOfCells() == theirs.GetNumberOfCells()


def test_slice(source, run):
    plane, options = plane_through(source.blocks)
    theirs = [stock.run(vtkCutter(cut_function=plane), visible(block)) for block in source.blocks]
    assert sizes(run(source, "slice", *options)) == pytest.approx(sizes(theirs), rel=0.01)


def test_clip_by_a_plane(source, run):
    plane, options = plane_through(source.blocks)
    theirs = [
        stock.run(vtkTableBasedClipDataSet(clip_function=plane), without_ghosts(visible(block)))
        for block in source.blocks
    ]
    tolerance = 0.02 if source.name in CLIPPED_LONG_BY_STOCK else 0.01
    assert sizes(run(source, "clip", *options)) == pytest.approx(sizes(theirs), rel=tolerance)


def test_clip_by_a_field(source, run):
    source = with_a_point_field(source)
    choice = source.choose(stock.POINTS, scalar=True)
    value = float(np.float32(choice.distinct[(len(choice.distinct) - 1) * 2 // 5 :][:2].mean()))
    theirs = []
    for block in source.blocks:
        algorithm = vtkTableBasedClipDataSet(value=value, inside_out=True)
        algorithm.SetInputArrayToProcess(0, 0, 0, stock.POINTS, choice.name)
        theirs.append(stock.run(algorithm, without_ghosts(visible(block))))
    ours = run(source, "clip", *choice.options[:2], f"--value={value}", "--invert")
    if source.name in AMBIGUOUS:
        ours += run(source, "clip", *choice.options[:2], f"--value={value}")
        theirs = source.blocks
    assert sizes(ours) == pytest.approx(sizes(theirs), rel=0.03)


def test_crop(source, run):
    block = source.blocks[0]
    if len(source.blocks) > 1 or isinstance(block, model.vtkPolyData | model.vtkUnstructuredGrid):
        return
    first, last = np.reshape(block.GetExtent(), (3, 2)).T
    extent = np.stack([first + (last - first) // 3, last], axis=1).ravel().tolist()
    kinds = {"vtkStructuredGrid": vtkExtractGrid, "vtkRectilinearGrid": vtkExtractRectilinearGrid}
    algorithm = kinds.get(block.GetClassName(), vtkExtractVOI)(voi=extent, sample_rate=(2, 1, 3))
    theirs = Mesh(without_ghosts(stock.run(algorithm, block)))
    [ours] = run(source, "crop", f"--extent={','.join(map(str, extent))}", "--stride=2,1,3")
    ours = Mesh(without_ghosts(ours))
    np.testing.assert_allclose(ours.points, theirs.points, 0, 1e-6 * block.GetLength())
    np.testing.assert_equal(ours.point_fields, theirs.point_fields)
    np.testing.assert_equal(ours.cell_fields, theirs.cell_fields)
