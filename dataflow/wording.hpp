#pragma once

#include <sluice/dataflow/node_type.hpp>

// Amounts as every front shows them to people.

namespace sluice {

/// 1,234,567
std::string grouped(Id count);
/// 1 cell, or 1,200 cells
std::string counted(Id count, std::string_view thing);
/// 8 points, 1 cell
std::string describe(const DataSize& size);
/// 0 to 255
std::string describe(const Extremes& range, ValueType type);
/// 12 ms
std::string duration(double seconds);

}  // namespace sluice
