#pragma once

#include <sluice/io/files.hpp>

class vtkDataArraySelection;

namespace sluice::io {

/// Whether a reader has to decode the array, going by its name alone.
bool may_be_wanted(const FieldNames& fields, Association association, std::string_view name);
void select(vtkDataArraySelection* arrays, Association association, const FieldNames& fields);

/// Makes a dataset from VTK like one from any other reader, and validates it.
void settle(Dataset& dataset, const ReadOptions& options);

}  // namespace sluice::io
