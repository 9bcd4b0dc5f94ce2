"""The VTK classes, beside the stock filters that they replace."""

import numpy as np
import pytest
import pyvista as pv
from sluice.vtk import (
    vtkSluiceContour,
    vtkSluiceFilter,
    vtkSluiceHistogram,
    vtkSluiceMergePoints,
    vtkSluicePipeline,
    vtkSluiceThreshold,
)
from vtkmodules.vtkCommonCore import VTK_STRING, vtkIdTypeArray
from vtkmodules.vtkFiltersCore import (
    vtkContourFilter,
    vtkStaticCleanPolyData,
    vtkStaticCleanUnstructuredGrid,
    vtkThreshold,
)
from vtkmodules.vtkFiltersStatistics import vtkExtractHistogram
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource

POINTS, CELLS = 0, 1


def image():
    data = pv.ImageData(dimensions=(9, 8, 7), spacing=(0.5, 1, 2), origin=(1, 2, 3))
    random = np.random.default_rng(0)
    data.point_data["f"] = np.linalg.norm(data.points - data.center, axis=1).astype(np.float32)
    data.point_data["v"] = random.uniform(0, 4, (data.n_points, 3))
    data.cell_data["c"] = random.integers(0, 6, data.n_cells, dtype=np.int16)
    return data


KINDS = {
    "image": image,
    "rectilinear": lambda: image().cast_to_rectilinear_grid(),
    "curvilinear": lambda: image().cast_to_structured_grid(),
    "tetrahedra": lambda: image().triangulate(),
    "surface": lambda: image().extract_surface(algorithm=None, pass_pointid=False).triangulate(),
}


def made(kind, data, array=None, **settings):
    algorithm = kind(**settings)
    algorithm.SetInputDataObject(data)
    if array:
        algorithm.SetInputArrayToProcess(0, 0, 0, *array)
    return algorithm


def output(algorithm):
    algorithm.Update()
    return pv.wrap(algorithm.GetOutputDataObject(0))


def errors_of(algorithm):
    errors = []

    def keep(caller, event, text):
        errors.append(text)

    keep.CallDataType = VTK_STRING
    for source in (algorithm, algorithm.GetExecutive()):
        source.AddObserver("ErrorEvent", keep)
    algorithm.Update()
    return "".join(errors)


def assert_same(ours, theirs):
    assert type(ours) is type(theirs) and ours.n_cells > 0
    np.testing.assert_array_equal(ours.points, theirs.points)
    cells = "faces" if isinstance(ours, pv.PolyData) else "cells"
    np.testing.assert_array_equal(getattr(ours, cells), getattr(theirs, cells))
    for data in ("point_data", "cell_data", "field_data"):
        np.testing.assert_equal(
            dict(getattr(ours, data).items()), dict(getattr(theirs, data).items())
        )
    assert ours.point_data.active_scalars_name == theirs.point_data.active_scalars_name


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("array", "settings"),
    [
        ((POINTS, "f"), {}),
        ((POINTS, "f"), {"all_scalars": 0, "invert": True}),
        ((POINTS, "f"), {"all_scalars": 0, "use_continuous_cell_range": 1}),
        ((POINTS, "f"), {"threshold_function": vtkThreshold.THRESHOLD_UPPER}),
        ((POINTS, "v"), {"all_scalars": 0, "selected_component": 3}),
        ((POINTS, "v"), {"component_mode": 2}),
        ((CELLS, "c"), {"threshold_function": vtkThreshold.THRESHOLD_LOWER}),
    ],
)
def test_threshold_gives_the_stock_filters_result(kind, array, settings):
    settings = {"lower_threshold": 2, "upper_threshold": 4.5} | settings
    ours = made(vtkSluiceThreshold, KINDS[kind](), array, **settings)
    theirs = output(made(vtkThreshold, KINDS[kind](), array, **settings))
    assert_same(output(ours), theirs)
    np.testing.assert_array_equal(output(ours).celltypes, theirs.celltypes)
    assert not ours.GetUsedStockFilter()


@pytest.mark.parametrize(("lower", "upper", "count"), [(0, 0.1, 0), (0.1, 1, 1), (0.1, 0.1, 0)])
def test_bounds_are_compared_as_doubles(lower, upper, count):
    data = pv.ImageData(dimensions=(2, 2, 2))
    data["f"] = np.full(8, 0.1, np.float32)
    for kind in (vtkSluiceThreshold, vtkThreshold):
        assert (
            output(made(kind, data, lower_threshold=lower, upper_threshold=upper)).n_cells == count
        )


def test_arrays_keep_their_class():
    data = image()
    data.GetCellData().AddArray(ids := vtkIdTypeArray(name="ids", number_of_tuples=data.n_cells))
    ids.Fill(7)
    found = output(made(vtkSluiceThreshold, data, upper_threshold=4)).GetCellData().GetArray("ids")
    assert (found.GetDataType(), found.GetRange()) == (ids.GetDataType(), (7, 7))


def contour(kind, data, **settings):
    algorithm = made(kind, data, **settings)
    algorithm.GenerateValues(2, 2.3, 3.4)
    return algorithm


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("settings", [{}, {"compute_scalars": 0, "compute_normals": 0}])
def test_contour_agrees_with_the_stock_filter(kind, settings):
    algorithm = contour(vtkSluiceContour, KINDS[kind](), **settings)
    ours, theirs = output(algorithm), output(contour(vtkContourFilter, KINDS[kind](), **settings))
    assert not algorithm.GetUsedStockFilter()
    assert (ours.n_points, ours.n_cells) == (theirs.n_points, theirs.n_cells) != (0, 0)
    np.testing.assert_allclose(np.sort(ours.points, 0), np.sort(theirs.points, 0), atol=1e-5)
    # On a rectilinear grid, VTK gives gradients where it is asked for normals.
    names = [name.replace("Gradients", "Normals") for name in theirs.array_names]
    assert sorted(ours.array_names) == sorted(names)
    assert ours.point_data.active_scalars_name == theirs.point_data.active_scalars_name


@pytest.mark.parametrize("settings", [{"compute_gradients": 1}, {"generate_triangles": 0}])
def test_a_setting_that_sluice_lacks_goes_to_the_stock_filter(settings):
    ours = contour(vtkSluiceContour, image(), **settings)
    assert_same(output(ours), output(contour(vtkContourFilter, image(), **settings)))
    assert ours.GetUsedStockFilter()


@pytest.mark.parametrize("kind", [vtkSluiceContour, vtkSluiceThreshold])
def test_pieces_add_up(kind):
    source, algorithm = vtkRTAnalyticSource(), kind()
    algorithm.SetInputConnection(source.GetOutputPort())
    algorithm.SetValue(0, 150.5) if kind is vtkSluiceContour else algorithm.SetLowerThreshold(150)
    counts = []
    for piece in range(3):
        algorithm.UpdatePiece(piece, 3, 1)
        assert not algorithm.GetUsedStockFilter()
        counts.append((pv.wrap(algorithm.GetOutput()).cell_data["vtkGhostType"] == 0).sum())
    algorithm.UpdatePiece(0, 1, 0)
    assert min(counts) > 0 and sum(counts) == algorithm.GetOutput().GetNumberOfCells()


def test_blocks_are_kept_and_may_lack_the_array():
    blocks = pv.MultiBlock({"a": image(), "bare": pv.Cube(), "b": image().triangulate()})
    ours = made(vtkSluiceThreshold, blocks, (POINTS, "f"), upper_threshold=4)
    assert errors_of(ours) == ""
    theirs = output(made(vtkThreshold, blocks, (POINTS, "f"), upper_threshold=4))
    assert output(ours).keys() == ["a", "bare", "b"]
    for name in "ab":
        assert_same(output(ours)[name], theirs[name])


@pytest.mark.parametrize("kind", [vtkSluiceThreshold, vtkSluiceContour, vtkSluiceHistogram])
def test_a_missing_array_is_an_error_that_lists_the_others(kind):
    assert "its point arrays are f, v" in errors_of(made(kind, image(), (POINTS, "g")))


def test_it_runs_again_only_after_a_change():
    data, runs = image(), []
    algorithm = made(vtkSluiceThreshold, data, upper_threshold=4)
    algorithm.AddObserver("StartEvent", lambda *_: runs.append(1))
    assert output(algorithm).n_cells == output(algorithm).n_cells < data.n_cells and len(runs) == 1
    data["f"][:] = 0
    assert output(algorithm).n_cells == data.n_cells and len(runs) == 2


def test_progress_and_abort():
    algorithm, seen = made(vtkSluiceThreshold, image(), upper_threshold=4), []
    algorithm.AddObserver("ProgressEvent", lambda *_: seen.append(algorithm.GetProgress()))
    assert output(algorithm).n_cells > 0
    assert seen == sorted(seen) and any(0 < fraction < 1 for fraction in seen)
    algorithm.AddObserver("ProgressEvent", lambda *_: algorithm.SetAbortExecute(1))
    algorithm.Modified()
    assert errors_of(algorithm) == "" and algorithm.GetOutput().GetNumberOfCells() == 0


@pytest.mark.parametrize("settings", [{}, {"produce_merge_map": True}, {"merging_array": "f"}])
@pytest.mark.parametrize("stock", [vtkStaticCleanPolyData, vtkStaticCleanUnstructuredGrid])
def test_merge_points_gives_the_stock_filters_result(stock, settings):
    apart = image().triangulate().separate_cells()
    if stock is vtkStaticCleanPolyData:
        apart = apart.extract_surface(algorithm=None, pass_pointid=False, pass_cellid=False)
    ours = made(vtkSluiceMergePoints, apart, **settings)
    assert_same(output(ours), output(made(stock, apart, **settings)))
    assert output(ours).n_points == image().n_points
    assert ours.GetUsedStockFilter() == ("merging_array" in settings)


@pytest.mark.parametrize(
    "settings", [{}, {"bin_count": 7, "component": 3}, {"normalize": True, "accumulation": True}]
)
def test_histogram_gives_the_stock_filters_columns(settings):
    blocks = pv.MultiBlock([image(), pv.Cube(), image().triangulate()])
    ours = made(vtkSluiceHistogram, blocks, (POINTS, "v"), **settings)
    theirs = output(made(vtkExtractHistogram, blocks, (POINTS, "v"), **settings))
    assert output(ours).keys() == theirs.keys() and not ours.GetUsedStockFilter()
    for name, column in theirs.items():
        np.testing.assert_allclose(output(ours)[name], column, rtol=1e-12, strict=True)


def test_histogram_counts_what_is_outside_its_range_apart():
    ours = made(
        vtkSluiceHistogram,
        image(),
        (CELLS, "c"),
        custom_bin_ranges=(1, 3),
        use_custom_bin_ranges=True,
    )
    values = image()["c"]
    assert output(ours)["bin_values"].sum() == ((values >= 1) & (values <= 3)).sum()
    assert output(ours).GetFieldData().GetArray("above").GetValue(0) == (values > 3).sum()


def sluice_filter(name, data, /, **parameters):
    algorithm = vtkSluiceFilter(filter=name)
    algorithm.SetInputDataObject(data)
    for key, value in parameters.items():
        algorithm.SetParameter(key, value)
    return algorithm


def test_any_filter_by_its_name():
    data = image()
    computed = output(sluice_filter("calculator", data, expression="2 * f", name="g"))
    np.testing.assert_allclose(computed["g"], 2 * data["f"])
    assert np.shares_memory(computed["v"], data["v"]) and isinstance(computed, pv.ImageData)
    assert output(sluice_filter("crop", data, extent="1,3,0,1,2,4")).extent == (1, 3, 0, 1, 2, 4)
    assert output(sluice_filter("measure", data))["volume"] == pytest.approx([data.volume])
    assert output(sluice_filter("generate", None, size=5)).dimensions == (5, 5, 5)
    at = pv.ImageData(dimensions=(2, 3, 4), origin=(2, 3, 4))
    resample = sluice_filter("resample", data.triangulate())
    resample.SetInputDataObject(1, at)
    assert output(resample).dimensions == at.dimensions and output(resample)["f"].min() > 0
    assert "values" in errors_of(sluice_filter("contour", data, valeus=1))
    assert "the fields are" in errors_of(sluice_filter("contour", data, field="g"))


def test_a_pipeline_file(tmp_path):
    for step in (1, 2):
        data = image()
        data["f"] *= step
        data.save(tmp_path / f"step{step}.vti")
    (tmp_path / "job.toml").write_text(
        'version = 1\n[nodes.scan]\ntype = "read"\npath = "step*.vti"\n'
        '[nodes.skin]\ntype = "contour"\ninput = "scan"\nvalues = [3.4]\n'
        '[nodes.out]\ntype = "write"\ninput = "skin"\npath = "skin.vtp"\n'
    )
    pipeline = vtkSluicePipeline(file_name=str(tmp_path / "job.toml"))
    assert output(pipeline).n_points == image().contour([3.4]).n_points
    pipeline.UpdateTimeStep(2)
    assert pipeline.GetOutput().GetNumberOfPoints() == image().contour([1.7]).n_points
    assert not (tmp_path / "skin.vtp").exists()

    pipeline = made(
        vtkSluicePipeline, image(), file_name=str(tmp_path / "job.toml"), write_files=True
    )
    pipeline.SetParameter("skin.values", 2.3)
    assert output(pipeline).n_points == image().contour([2.3]).n_points
    assert pv.read(tmp_path / "skin.vtp").n_points == output(pipeline).n_points
    pipeline.SetParameter("skin.values", "high")
    assert "job.toml" in errors_of(pipeline)
