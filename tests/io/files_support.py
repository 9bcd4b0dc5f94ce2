"""Running the program, and looking at files through stock VTK."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkIdList
from vtkmodules.vtkIOLegacy import vtkDataSetReader
from vtkmodules.vtkIOXML import vtkXMLGenericDataObjectReader

SAMPLES = Path(__file__).parent / "samples"


def without_progress(text):
    """A busy machine makes even small runs long enough to report."""
    return re.sub(r"(?m)^sluice: \d+%.*\n", "", text)


def run(*arguments, **options):
    command = ["sluice", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60, **options)
    result.stderr = without_progress(result.stderr)
    return result


def succeed(*arguments):
    result = run(*arguments)
    assert result.returncode == 0, result.stderr
    return result


def info(path, *options):
    return json.loads(succeed("info", path, "--json", *options).stdout)


def refusal(path, *options):
    """The one line with which converting the file fails."""
    result = run("convert", path, *options, "-o", "refused.pvd")
    assert_refused(result, path)
    return result.stderr


def assert_refused(result, path):
    assert result.returncode == 1, result.stderr
    assert result.stdout == ""
    assert result.stderr.count("\n") == 1, result.stderr
    assert Path(path).name in result.stderr
    assert not list(Path().glob("refused*")) + list(Path().glob(".sluice*"))


def read_with_vtk(path, time=None):
    if str(path).endswith(".vtk"):
        reader = vtkDataSetReader()
        reader.ReadAllScalarsOn()
        reader.ReadAllVectorsOn()
    elif str(path).endswith(".vtkhdf"):
        from vtkmodules.vtkIOHDF import vtkHDFReader

        reader = vtkHDFReader()
    else:
        reader = vtkXMLGenericDataObjectReader()
    reader.SetFileName(str(path))
    if time is None:
        reader.Update()
    else:
        reader.UpdateTimeStep(time)
    return reader.GetOutputDataObject(0)


def converted(path, extension=".vtu", *options):
    """What the program makes of a file, as a VTK object."""
    succeed("convert", path, *options, "-o", "converted" + extension)
    return read_with_vtk("converted" + extension)


def values(array):
    if not array.IsNumeric():
        return [array.GetValue(index) for index in range(array.GetNumberOfValues())]
    return vtk_to_numpy(array).tolist()


def fields(data):
    arrays = map(data.GetAbstractArray, range(data.GetNumberOfArrays()))
    return {array.GetName(): values(array) for array in arrays}


def points(dataset):
    return np.array([dataset.GetPoint(point) for point in range(dataset.GetNumberOfPoints())])


def cells(dataset):
    """Each cell's type and points; of a polyhedron, its stream of faces."""
    ids, result = vtkIdList(), []
    for cell in range(dataset.GetNumberOfCells()):
        kind = dataset.GetCellType(cell)
        (dataset.GetFaceStream if kind == 42 else dataset.GetCellPoints)(cell, ids)
        result.append((kind, [ids.GetId(index) for index in range(ids.GetNumberOfIds())]))
    return result


def assert_same(ours, theirs):
    np.testing.assert_equal(points(ours), points(theirs))
    assert cells(ours) == cells(theirs)
    np.testing.assert_equal(fields(ours.GetPointData()), fields(theirs.GetPointData()))
    np.testing.assert_equal(fields(ours.GetCellData()), fields(theirs.GetCellData()))
