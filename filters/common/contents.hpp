#pragma once

#include <sluice/dataflow/node_type.hpp>

#include <map>
#include <set>
#include <string>

namespace sluice {

struct FieldContents {
  std::string name;
  /// No value for strings.
  std::optional<ValueType> type;
  int components = 1;
  bool is_active = false;
  /// Of the finite values of all components.
  Extremes range;
};

/// What one step of some data holds, over all its blocks.
struct Contents {
  DataSize size;
  std::set<std::string> kinds;
  /// For a single grid, the points along each axis.
  std::optional<std::array<Id, 3>> dimensions;
  std::map<CellType, Id> cell_types;
  /// Empty for a single dataset. Each is a path, as in engine/piston.
  std::vector<std::string> block_names;
  std::array<Extremes, 3> bounds;
  ValueType point_type = ValueType::float32;
  std::vector<FieldContents> point_fields;
  std::vector<FieldContents> cell_fields;
  std::vector<FieldContents> global_fields;
  /// Of the whole series.
  std::vector<double> times;
};

Contents contents_of(const Block& data);

}  // namespace sluice
