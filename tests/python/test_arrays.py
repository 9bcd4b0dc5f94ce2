"""NumPy and DLPack arrays go in and out in place, and are never stale."""

import gc
import pickle
import weakref
from pathlib import Path

import numpy as np
import pytest
import sluice

SAMPLES = Path(__file__).parents[1] / "io/samples"
TYPES = "int8 uint8 int16 uint16 int32 uint32 int64 uint64 float32 float64".split()


class OnlyDLPack:
    def __init__(self, array):
        self.__dlpack__ = array.__dlpack__
        self.__dlpack_device__ = array.__dlpack_device__


def unaligned(array):
    shifted = np.empty(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    shifted[...] = array
    return shifted


@pytest.mark.parametrize("dtype", TYPES)
def test_an_array_is_shared_both_ways(dtype):
    array = np.arange(24, dtype=dtype).reshape(2, 3, 4)
    for given in (array, OnlyDLPack(array)):
        image = sluice.wrap(given).compute()
        field = image.point_data["f"]
        assert field.dtype == dtype and np.shares_memory(field, array)
        assert not field.flags.writeable
        assert np.shares_memory(np.from_dlpack(image.on("cpu").point_data["f"]), array)


def test_the_last_axis_is_x(ramp):
    image = sluice.wrap(ramp, origin=(1, 2, 3), spacing=(1, 10, 100)).compute()
    assert (image.dimensions, image.extent) == ((5, 4, 3), (0, 4, 0, 3, 0, 2))
    assert np.array_equal(image.points.sum(axis=1) - 6, image.point_data["f"])
    assert image.cells.shape == (24, 8) and set(image.cell_types) == {11}
    assert image.offsets[-1] == len(image.connectivity) == 24 * 8
    sheet = sluice.wrap(ramp[0], spacing=(2, 3)).compute()
    assert (sheet.dimensions, sheet.spacing) == ((5, 4, 1), (2, 3, 1))
    vectors = sluice.wrap({"v": np.stack([ramp, -ramp], axis=-1), "t": ramp}).compute()
    assert np.array_equal(vectors.point_data["v"][:, 1], -vectors.point_data["t"])


@pytest.mark.parametrize(
    "stored",
    [
        np.copy,
        np.asfortranarray,
        unaligned,
        lambda array: array.astype(">f4"),
        lambda array: array.astype(np.float16),
        lambda array: np.repeat(array, 2, axis=2)[:, :, ::2],
        lambda array: array[::-1].copy()[::-1],
    ],
)
def test_a_change_is_seen_however_the_array_is_stored(ramp, stored):
    array = stored(ramp)
    node = sluice.wrap(array).contour(values=150, index="on")
    for _ in range(2):
        assert np.array_equal(
            node.compute().points, sluice.wrap(ramp).contour(values=150).compute().points
        )
        array += 50
        ramp += 50


def test_a_frozen_array_is_cached(ramp):
    node = sluice.wrap(ramp, frozen=True).contour(values=150)
    assert np.shares_memory(node.compute().points, node.compute().points)
    assert all(report.cached for report in node.report)


def test_flags_masks_and_strings():
    masked = np.ma.masked_equal([1, -999, 3], -999)
    fields = {"flag": np.array([True, False, True]), "masked": masked, "name": ["a", "é", "a"]}
    line = sluice.wrap(fields).compute()
    assert line.point_data["flag"].tolist() == [1, 0, 1]
    assert np.array_equal(line.point_data["masked"], [1, np.nan, 3], equal_nan=True)
    kept = sluice.wrap(fields).threshold(field="flag", max=0, keep="points").compute()
    assert kept.point_data["name"].tolist() == ["é"]


def test_either_side_may_be_dropped_first():
    array = np.arange(1e6)
    is_alive = weakref.ref(array)
    view = sluice.wrap(array).compute().point_data["f"]
    del array
    gc.collect()
    assert is_alive() is not None and view[-1] == 999_999
    del view
    assert is_alive() is None

    points = sluice.generate(size=40).contour().compute().points
    expected = points.copy()
    sluice.clear_cache()
    sluice.generate(size=40, periods=2.1).contour().compute()
    assert np.array_equal(points, expected)


def test_what_dlpack_changes_is_not_served_from_the_cache():
    node = sluice.generate(size=8).contour(values=0.1)
    mesh = node.compute()
    expected = mesh.points.copy()
    merged = sluice.wrap(mesh).merge_points()
    merged.compute()
    np.from_dlpack(mesh.on("cpu").points)[:, 0] += 100
    assert np.array_equal(node.compute().points, expected)
    assert merged.compute().points[:, 0].min() >= 100


def test_a_mesh_is_shared_and_checked_each_time():
    points = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], np.float32)
    cells = np.array([[0, 1, 2], [0, 2, 3]], np.int32)
    node = sluice.wrap_mesh(points, cells, cell_data={"c": [1, 2]})
    mesh = node.compute()
    assert mesh.kind == "surface" and set(mesh.cell_types) == {5}
    assert np.shares_memory(mesh.points, points) and np.shares_memory(mesh.cells, cells)
    assert node.threshold(min=2).compute().points.tolist() == points[[0, 2, 3]].tolist()
    cells[1, 2] = 4
    with pytest.raises(sluice.Error, match="cell 1 uses point 4 of 4"):
        node.compute()


def test_clouds_and_mixed_cells():
    points = np.eye(5, 3, dtype=int)
    assert sluice.wrap_mesh(points).compute().n_cells == 0
    ids = np.array([0, 1, 2, 3, 3, 4], np.uint16)
    mixed = sluice.wrap_mesh(points, ids, [10, 3], offsets=[0, 4, 6]).compute()
    assert (mixed.offsets.tolist(), mixed.cell_types.tolist()) == ([0, 4, 6], [10, 3])
    with pytest.raises(sluice.Error, match="differ in type or size"):
        _ = mixed.cells


CORNERS = np.eye(4, 3)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: sluice.wrap(np.zeros(3, complex)), "not complex128"),
        (lambda: sluice.wrap({"a": np.zeros(3), "b": np.zeros(4)}), "differ in shape"),
        (lambda: sluice.wrap(np.zeros(3), spacing=(1, 1, 1, 1)), "spacing takes x, y and z"),
        (lambda: sluice.wrap(np.zeros(3), origin=np.nan), "not finite"),
        (lambda: sluice.wrap(np.zeros((1, 1, 1, 0))), "0 components"),
        (lambda: sluice.wrap_mesh(np.zeros((3, 2))), r"shape \(3, 2\)"),
        (lambda: sluice.wrap_mesh(CORNERS, [[0, 1, 2, 3]]), "quad or tetrahedron"),
        (lambda: sluice.wrap_mesh(CORNERS, [[0, 1, 2, 3]], "tet"), "choices are .*tetrahedron"),
        (lambda: sluice.wrap_mesh(CORNERS, [[0, 1, 2]], "quad"), "quad with 3 points"),
        (lambda: sluice.wrap_mesh(CORNERS, [[0, 1, -1]]), "uses point -1"),
        (lambda: sluice.wrap_mesh(CORNERS, [[0, 1, 1.5]]), "integers, not float64"),
        (lambda: sluice.wrap_mesh(CORNERS, [3, 0, 1, 2]), "a row for each, or offsets"),
        (lambda: sluice.wrap_mesh(CORNERS, [0, 1], [3], offsets=[0, 3]), "need 3 point ids"),
        (lambda: sluice.wrap_mesh(CORNERS, point_data={"t": [1, 2]}), "2 of 4 points"),
    ],
)
def test_wrong_arrays_are_refused(make, message):
    with pytest.raises(sluice.Error, match=message):
        make().compute()


def test_what_is_no_data_is_refused():
    with pytest.raises(TypeError, match="not this str"):
        sluice.wrap("head.vti")


def test_the_histogram_is_numpys():
    values = np.random.default_rng(1).normal(size=1000)
    table = sluice.wrap(values).histogram(bins=7, min=-1, max=1).compute()
    table = pickle.loads(pickle.dumps(table))
    assert np.array_equal(table["count"], np.histogram(values, 7, (-1, 1))[0])
    assert table.n_rows == 7 and table.attributes["below"] == (values < -1).sum()


@pytest.mark.parametrize(
    "sample",
    [
        "cases/c_rot_extent.vti",
        "clean/rect_raw.vtr",
        "clean/sgrid_raw.vts",
        "clean/two.vtm",
        "features/everything.vtk",
        "features/polyhedra.vtu",
    ],
)
def test_pickling_keeps_everything(sample):
    node = sluice.read(SAMPLES / sample)
    copy = pickle.loads(pickle.dumps(sluice.wrap(node.compute())))
    for folder, source in (("a", node), ("b", copy)):
        source.write(f"{folder}/all.vtm")
    a, b = (
        [path.read_bytes() for path in sorted(Path(folder).rglob("*.v*"))] for folder in ("a", "b")
    )
    assert len(a) > 1 and a == b
