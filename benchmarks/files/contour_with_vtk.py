"""The peer of `sluice contour INPUT --values VALUE -o OUTPUT.vtp`, with VTK's fastest filters."""

import sys

from vtkmodules.vtkCommonCore import vtkSMPTools
from vtkmodules.vtkFiltersCore import vtkContour3DLinearGrid, vtkFlyingEdges3D
from vtkmodules.vtkIOXML import (
    vtkXMLImageDataReader,
    vtkXMLPolyDataWriter,
    vtkXMLUnstructuredGridReader,
)


def contour(source: str, value: float, target: str) -> None:
    vtkSMPTools.SetBackend("TBB")
    is_image = source.endswith(".vti")
    reader = vtkXMLImageDataReader() if is_image else vtkXMLUnstructuredGridReader()
    reader.SetFileName(source)
    surface = vtkFlyingEdges3D() if is_image else vtkContour3DLinearGrid()
    surface.SetInputConnection(reader.GetOutputPort())
    surface.ComputeNormalsOff()
    surface.SetValue(0, value)
    writer = vtkXMLPolyDataWriter()
    writer.SetInputConnection(surface.GetOutputPort())
    writer.SetFileName(target)
    writer.Write()
    if surface.GetOutput().GetNumberOfCells() == 0:
        sys.exit("the contour is empty")


if __name__ == "__main__":
    contour(sys.argv[1], float(sys.argv[2]), sys.argv[3])
