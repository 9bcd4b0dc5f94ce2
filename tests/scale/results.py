"""Reads outputs in a form that does not depend on the order of their points and cells."""

import json

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersCore import vtkAppendFilter
from vtkmodules.vtkIOHDF import vtkHDFReader
from vtkmodules.vtkIOXML import vtkXMLGenericDataObjectReader


def read(path):
    reader = vtkHDFReader() if path.suffix == ".vtkhdf" else vtkXMLGenericDataObjectReader()
    reader.SetFileName(str(path))
    reader.Update()
    return reader.GetOutputDataObject(0)


def leaves(data):
    if not data.IsA("vtkCompositeDataSet"):
        return [data]
    blocks = data.NewIterator()
    blocks.InitTraversal()
    found = []
    while not blocks.IsDoneWithTraversal():
        found.append(blocks.GetCurrentDataObject())
        blocks.GoToNextItem()
    return found


def arrays_of(attributes):
    arrays = [attributes.GetArray(index) for index in range(attributes.GetNumberOfArrays())]
    return {array.GetName(): vtk_to_numpy(array) for array in arrays}


def hashes_of(arrays, count):
    """A number for each row, from every bit of it."""
    hashes = np.zeros(count, np.uint64)
    for _, values in sorted(arrays.items()):
        columns = np.ascontiguousarray(values).reshape(count, -1)
        for column in columns.view(f"u{values.itemsize}").T:
            hashes = (hashes ^ hashes >> 29) * np.uint64(0x9E3779B97F4A7C15) + column
    return hashes


def cells_of(block, welded=True):
    """A hash per cell: of its type and data, and of its points with theirs, in their order.

    If the block is to be welded, it covers how many cells use each point, which tells points that
    merely coincide from one point.
    """
    if block.GetNumberOfCells() == 0:
        return np.zeros(0, np.uint64)
    append = vtkAppendFilter()
    append.AddInputData(block)
    append.Update()
    mesh = append.GetOutput()
    ids = vtk_to_numpy(mesh.GetCells().GetConnectivityArray())
    offsets = vtk_to_numpy(mesh.GetCells().GetOffsetsArray())
    points = arrays_of(mesh.GetPointData()) | {"": vtk_to_numpy(mesh.GetPoints().GetData())}
    if welded:
        points[" uses"] = np.bincount(ids, minlength=mesh.GetNumberOfPoints())
    places = np.arange(len(ids)) - np.repeat(offsets[:-1], np.diff(offsets))
    of_points = hashes_of(points, mesh.GetNumberOfPoints())
    corners = hashes_of({"a": of_points[ids], "b": places, "c": places}, len(ids))
    cells = {"": np.add.reduceat(corners, offsets[:-1]), " type": vtk_to_numpy(mesh.GetCellTypes())}
    return hashes_of(cells | arrays_of(mesh.GetCellData()), mesh.GetNumberOfCells())


def mesh_result(path):
    return [
        {
            "kind": block.GetClassName(),
            "points": block.GetNumberOfPoints(),
            "point fields": {n: v.dtype for n, v in arrays_of(block.GetPointData()).items()},
            "cell fields": {n: v.dtype for n, v in arrays_of(block.GetCellData()).items()},
            "cell count": block.GetNumberOfCells(),
            "cells": hash(np.sort(cells_of(block)).tobytes()),
        }
        for block in leaves(read(path))
    ]


def loose_cells(path):
    """The cells of all pieces, whether or not they share their points."""
    return sorted(np.concatenate([cells_of(leaf, welded=False) for leaf in leaves(read(path))]))


def assert_same(path, expected):
    """Meshes are the same bit for bit, and tables to 1e-12."""
    if path.suffix != ".json":
        assert mesh_result(path) == mesh_result(expected), path.name
        return
    table, whole = json.loads(path.read_text()), json.loads(expected.read_text())
    assert list(table) == list(whole)
    for name, column in whole.items():
        values = np.array(column, float)
        largest = np.abs(values[np.isfinite(values)]).max(initial=1)
        np.testing.assert_allclose(
            np.array(table[name], float), values, rtol=1e-12, atol=1e-12 * largest, err_msg=name
        )
