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
        data = vtkXMLImageDataReader(file_name=source)()
        algorithm = vtkFlyingEdges3D(compute_normals=False)
    else:
        data = vtkXMLUnstructuredGridReader(file_name=source)()
        algorithm = vtkContour3DLinearGrid(merge_points=True)
    algorithm.SetValue(0, value)
    surface = algorithm(data)
    if surface.GetNumberOfCells() == 0:
        sys.exit("the contour is empty")
    vtkXMLPolyDataWriter(file_name=target, input_data=surface).Write()


if __name__ == "__main__":
    contour(sys.argv[1], float(sys.argv[2]), sys.argv[3])
