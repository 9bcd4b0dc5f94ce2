#pragma once

// Making small datasets, and looking into results.

#include <sluice/data/dataset.hpp>

#include <functional>
#include <string>
#include <vector>

namespace sluice::testing {

template <class T>
Field make_field(std::string name, const std::vector<T>& values, int components = 1) {
  return {std::move(name), Array<T>::copy_of(values), components};
}

/// `values`, cast to that type.
AnyArray array_as(ValueType type, const std::vector<double>& values);
std::vector<double> as_doubles(const AnyArray& array);

/// Throws if there is no such field.
std::vector<double> values_of(const Fields& fields, const std::string& name);

struct Cell {
  CellType type;
  std::vector<Id> points;
  /// Only in a polyhedron.
  std::vector<std::vector<Id>> faces;

  bool operator==(const Cell&) const = default;
};

void PrintTo(const Cell& cell, std::ostream* stream);

/// With float64 points. Cells of one type and size are stored as uniform.
Mesh make_mesh(const std::vector<double>& points, const std::vector<Cell>& cells,
               ValueType index_type = ValueType::int32);

std::vector<Cell> cells_of(const Dataset& mesh);
std::vector<double> points_of(const Dataset& mesh);

/// Every name, type and value, for comparing results bit for bit.
std::string bytes_of(const Fields& fields);
std::string bytes_of(const Dataset& mesh);

/// Expects `run` to give the same bytes on `device` as on the CPU with 1, 2 and 5 threads.
void expect_same_everywhere(const Device& device,
                            const std::function<std::string(const Device&)>& run);

}  // namespace sluice::testing
