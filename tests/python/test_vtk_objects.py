"""VTK and PyVista objects go in and out in place, and are never stale."""

import gc
import importlib.util

import numpy as np
import pytest
import sluice

if importlib.util.find_spec("sluice._vtk_bridge") is None:
    pytest.skip("built without VTK", allow_module_level=True)
pv = pytest.importorskip("pyvista")


def image():
    grid = pv.ImageData(dimensions=(40, 40, 40))
    grid["x"] = grid.points[:, 0].copy()
    return grid


@pytest.mark.parametrize(
    "cast", ["copy", "cast_to_rectilinear_grid", "cast_to_structured_grid", "triangulate"]
)
def test_arrays_are_shared_both_ways(cast):
    given = getattr(image(), cast)()
    returned = sluice.wrap(given).to_pyvista()
    assert type(returned) is type(given) and returned.n_cells == given.n_cells
    assert np.shares_memory(returned["x"], given["x"])
    if isinstance(given, pv.UnstructuredGrid):
        assert np.shares_memory(returned.points, given.points)
        assert np.shares_memory(returned.cell_connectivity, given.cell_connectivity)


def test_a_result_is_shared_and_outlives_its_dataset():
    mesh = sluice.wrap(image()).contour(values=3.5).compute()
    surface = pv.wrap(mesh.to_vtk())
    assert np.shares_memory(surface.points, mesh.points)
    assert np.shares_memory(surface.regular_faces, mesh.cells)
    del mesh
    sluice.wrap(image()).contour(values=7.5).compute()
    assert set(surface.points[:, 0]) == {3.5}


def test_a_result_outlives_the_object_that_it_borrows_from():
    given = image()
    expected = given["x"].copy()
    field = sluice.wrap(given).compute().point_data["x"]
    del given
    gc.collect()
    others = [image().point_data.set_array(np.zeros(40**3), "x") for _ in range(5)]
    assert len(others) == 5 and np.array_equal(field, expected)


def test_every_kind_of_change_is_seen():
    given = image()
    node = sluice.wrap(given).contour(field="x", values=3.5, index="on")
    place = lambda: set(node.compute().points[:, 0])  # noqa: E731
    assert place() == {3.5}
    np.asarray(given["x"])[:] += 1  # VTK's modified time does not show this.
    assert place() == {2.5}
    given["x"] = given["x"] + 1
    assert place() == {1.5}
    given.origin = (10, 0, 0)
    assert place() == {11.5}


def test_changing_what_was_returned_leaves_the_cache_right():
    given = image()
    given.field_data["note"] = [1.0]
    sluice.wrap(given).write("given.vti")
    volume = sluice.read("given.vti")
    node = volume.contour(values=3.5)
    surface = node.to_pyvista()
    surface.points[:] += 1
    surface.field_data["note"][:] = 2
    again = node.compute()
    assert set(again.points[:, 0]) == {3.5} and again.field_data["note"] == 1
    assert [report.cached for report in node.report] == [True, False]
    volume.to_pyvista()["x"][:] = 0
    assert volume.compute().point_data["x"].max() == 39


def test_blocks_keep_their_names():
    tree = pv.MultiBlock({"left": image(), "right": image()})
    kept = sluice.wrap(tree).threshold(max=1).to_pyvista()
    assert kept.keys() == ["left", "right"] and kept["right"].n_cells == 39 * 39


def test_a_table_becomes_a_vtk_table():
    table = sluice.wrap(image()).histogram(bins=2).to_pyvista()
    assert isinstance(table, pv.Table) and table["count"].tolist() == [40**3 // 2] * 2


def test_a_wrong_object_is_refused():
    with pytest.raises(sluice.Error, match="vtkTable cannot be used"):
        sluice.wrap(pv.Table()).compute()
    broken = pv.PolyData(np.eye(3), faces=[3, 0, 1, 7])
    with pytest.raises(sluice.Error, match="uses point 7 of 3"):
        sluice.wrap(broken).merge_points().compute()
