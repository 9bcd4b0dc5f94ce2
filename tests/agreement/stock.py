"""Stock VTK: its readers, and its answers to what our filters are asked."""

from pathlib import Path

from vtkmodules.vtkCommonCore import vtkCommand
from vtkmodules.vtkCommonDataModel import vtkCompositeDataSet, vtkPolyData, vtkUnstructuredGrid
from vtkmodules.vtkFiltersCore import (
    vtkAppendFilter,
    vtkCleanPolyData,
    vtkContourFilter,
    vtkStaticCleanUnstructuredGrid,
    vtkThreshold,
)
from vtkmodules.vtkFiltersStatistics import vtkExtractHistogram
from vtkmodules.vtkIOLegacy import vtkDataSetReader
from vtkmodules.vtkIOXML import (
    vtkXMLDataSetWriter,
    vtkXMLGenericDataObjectReader,
    vtkXMLMultiBlockDataReader,
)

POINTS, CELLS = 0, 1


def run(algorithm, data=None):
    complaints = []
    algorithm.AddObserver(vtkCommand.ErrorEvent, lambda *_: complaints.append(True))
    if data is not None:
        algorithm.SetInputData(data)
    algorithm.Update()
    assert not complaints, f"{algorithm.GetClassName()} failed"
    assert not algorithm.GetClassName().startswith("vtkm"), "Viskores stood in for VTK"
    return algorithm.GetOutputDataObject(0)


def read(path):
    suffix = Path(path).suffix
    if suffix == ".vtk":
        reader = vtkDataSetReader()
        for kind in ("Scalars", "ColorScalars", "Vectors", "Normals", "Tensors", "TCoords"):
            getattr(reader, f"ReadAll{kind}On")()
        reader.ReadAllFieldsOn()
    else:
        reader = (
            vtkXMLMultiBlockDataReader() if suffix == ".vtm" else vtkXMLGenericDataObjectReader()
        )
    reader.SetFileName(str(path))
    return run(reader)


def write(data, path):
    writer = vtkXMLDataSetWriter()
    writer.SetFileName(str(path))
    writer.SetInputData(data)
    writer.SetCompressorTypeToNone()
    assert writer.Write() == 1


def leaves(data):
    if not isinstance(data, vtkCompositeDataSet):
        return [data]
    found = []
    place = data.NewIterator()
    while not place.IsDoneWithTraversal():
        found.append(place.GetCurrentDataObject())
        place.GoToNextItem()
    return found


def as_unstructured(data):
    return data if isinstance(data, vtkUnstructuredGrid) else run(vtkAppendFilter(), data)


def threshold(data, association, name, component, lower, upper):
    algorithm = vtkThreshold()
    algorithm.SetInputArrayToProcess(0, 0, 0, association, name)
    algorithm.SetSelectedComponent(component)
    algorithm.SetLowerThreshold(lower)
    algorithm.SetUpperThreshold(upper)
    return run(algorithm, data)


def contour(data, name, value):
    algorithm = vtkContourFilter()
    algorithm.SetInputArrayToProcess(0, 0, 0, POINTS, name)
    algorithm.SetValue(0, value)
    algorithm.ComputeNormalsOff()
    return run(algorithm, data)


def merge_points(data):
    if not isinstance(data, vtkPolyData):
        return run(vtkStaticCleanUnstructuredGrid(), as_unstructured(data))
    # The static cleaner opens closed polylines and drops short strips.
    algorithm = vtkCleanPolyData()
    algorithm.ConvertPolysToLinesOff()
    algorithm.ConvertLinesToPointsOff()
    algorithm.ConvertStripsToPolysOff()
    return run(algorithm, data)


def histogram(data, association, name, component, bins):
    algorithm = vtkExtractHistogram()
    algorithm.SetInputArrayToProcess(0, 0, 0, association, name)
    algorithm.SetComponent(component)
    algorithm.SetBinCount(bins)
    return run(algorithm, data).GetColumnByName("bin_values")
