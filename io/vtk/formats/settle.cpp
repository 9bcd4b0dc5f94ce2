#include <sluice/data/host_arrays.hpp>
#include <sluice/data/validate.hpp>
#include <sluice/io/common/field_collector.hpp>
#include <sluice/io/vtk/formats/settle.hpp>

#include <vtkDataArraySelection.h>

namespace sluice::io {

bool may_be_wanted(const FieldNames& fields, Association association, std::string_view name) {
  // Which field is the default, or shapes the cells, is only known once they are read.
  return fields.contains(association, std::string(name)) || fields.names->contains("") ||
         name == "HigherOrderDegrees" || name == "RationalWeights";
}

void select(vtkDataArraySelection* arrays, Association association, const FieldNames& fields) {
  for (int index = 0; index < arrays->GetNumberOfArrays(); ++index) {
    const char* name = arrays->GetArrayName(index);
    arrays->SetArraySetting(name, may_be_wanted(fields, association, name) ? 1 : 0);
  }
}

void settle(Dataset& dataset, const ReadOptions& options) {
  FieldCollector fields(options);
  for (const Association association : {Association::point, Association::cell}) {
    for (const Field& field : dataset.fields(association)) fields.add(association, field);
  }
  for (const Field& field : dataset.global_fields) fields.add_global(field);
  dataset = fields.finish(dataset.geometry);
  validate(dataset);
  auto* mesh = std::get_if<Mesh>(&dataset.geometry);
  if (mesh == nullptr) return;
  Cells& cells = mesh->cells;
  const ValueType type = index_type_for(std::max(dataset.point_count(), cells.connectivity.size()));
  cells.connectivity = converted(cells.connectivity, type);
  if (!cells.is_uniform()) cells.offsets = converted(cells.offsets, type);
}

}  // namespace sluice::io
