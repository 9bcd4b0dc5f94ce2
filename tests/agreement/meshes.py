"""Looking into VTK's datasets with NumPy."""

from functools import cached_property

import numpy as np
import stock
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import VTK_LINE, VTK_TRIANGLE


def fields_of(attributes):
    """The numeric fields by name, each with a row per point or cell."""
    arrays = (attributes.GetArray(i) for i in range(attributes.GetNumberOfArrays()))
    return {
        array.GetName(): vtk_to_numpy(array).reshape(-1, array.GetNumberOfComponents())
        for array in arrays
        if array is not None and array.GetDataTypeAsString() != "bit"
    }


class Mesh:
    """Any dataset as explicit cells."""

    def __init__(self, data):
        self.data = data
        self.point_fields = fields_of(data.GetPointData())
        self.cell_fields = fields_of(data.GetCellData())
        self.global_fields = fields_of(data.GetFieldData())
        self.grid = stock.as_unstructured(data)
        self.points = np.zeros((0, 3))
        self.types = self.connectivity = np.zeros(0, int)
        self.offsets = np.zeros(1, int)
        if self.grid.GetNumberOfPoints() > 0:
            self.points = vtk_to_numpy(self.grid.GetPoints().GetData()).astype(float)
        if self.grid.GetNumberOfCells() > 0:
            self.types = vtk_to_numpy(self.grid.GetCellTypes())
            self.offsets = vtk_to_numpy(self.grid.GetCells().GetOffsetsArray())
            self.connectivity = vtk_to_numpy(self.grid.GetCells().GetConnectivityArray())

    @property
    def cells(self):
        return np.split(self.connectivity, self.offsets[1:])[:-1]

    def corners(self, cell_type, size):
        firsts = self.offsets[:-1][self.types == cell_type]
        return self.connectivity[firsts[:, None] + np.arange(size)]

    @cached_property
    def triangles(self):
        return self.corners(VTK_TRIANGLE, 3)

    @cached_property
    def lines(self):
        return self.corners(VTK_LINE, 2)

    @cached_property
    def area_vectors(self):
        a, b, c = self.points[self.triangles.T]
        return np.cross(b - a, c - a) / 2

    @property
    def areas(self):
        return np.linalg.norm(self.area_vectors, axis=1)

    @property
    def length(self):
        a, b = self.points[self.lines.T]
        return np.linalg.norm(b - a, axis=1).sum()

    @property
    def signed_volume(self):
        apexes = self.points[self.triangles[:, 0]] - self.points.mean(axis=0)
        return (apexes * self.area_vectors).sum() / 3

    @property
    def bounds(self):
        return np.stack([self.points.min(axis=0), self.points.max(axis=0)], axis=1).ravel()

    @property
    def open_edges(self):
        """The number of edges that an odd number of triangles share."""
        ends = np.sort(self.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2).astype(np.int64))
        _, uses = np.unique(ends[:, 0] * len(self.points) + ends[:, 1], return_counts=True)
        return int((uses % 2).sum())
