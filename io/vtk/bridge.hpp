#pragma once

#include <sluice/data/blocks.hpp>
#include <sluice/data/table.hpp>

#include <vtkSmartPointer.h>

class vtkDataObject;
class vtkDataSet;
class vtkTable;

namespace sluice {

/// The dataset as a VTK object that shares its arrays and keeps them alive. Their values must not
/// be changed through VTK. Only strings, and what VTK stores in another form, are copied.
vtkSmartPointer<vtkDataSet> to_vtk(const Dataset& dataset);

/// A vtkDataSet for a plain dataset, and else a vtkMultiBlockDataSet.
vtkSmartPointer<vtkDataObject> to_vtk(const Block& block);

/// The attributes become the table's field data.
vtkSmartPointer<vtkTable> to_vtk(const Table& table);

/// A dataset that shares the object's arrays, where they are plain ones, and keeps them alive.
/// Point ids keep their width. Validate the result unless its source is trusted. Throws Error.
Dataset from_vtk(vtkDataSet* data, Lending lending = Lending::may_change);

/// The same for a dataset, or a composite of any kind.
Block block_from_vtk(vtkDataObject* data, Lending lending = Lending::may_change);

}  // namespace sluice
