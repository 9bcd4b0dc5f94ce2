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
    if source.endswith(".vti"):
        image = vtkXMLImageDataReader(file_name=source)()
        surface = vtkFlyingEdges3D(value=(0, value), compute_normals=False)(image)
    else:
        mesh = vtkXMLUnstructuredGridReader(file_name=source)()
        surface = vtkContour3DLinearGrid(value=(0, value), merge_points=True)(mesh)
    if surface.GetNumberOfCells() == 0:
        sys.exit("the contour is empty")
    vtkXMLPolyDataWriter(file_name=target, input_data=surface).Write()


if __name__ == "__main__":
    contour(sys.argv[1], float(sys.argv[2]), sys.argv[3])
