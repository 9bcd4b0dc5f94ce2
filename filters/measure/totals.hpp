#pragma once

// What the device adds up, and the host makes a table of.

#include <sluice/algorithms/device_function.hpp>
#include <sluice/data/dataset.hpp>

#include <optional>

namespace sluice {

/// The places of a row's numbers. The first six are also the table's first columns, after `by`.
namespace total {
inline constexpr int cells = 0;
/// The size in d dimensions is at place d.
inline constexpr int length = 1;
inline constexpr int area = 2;
inline constexpr int volume = 3;
inline constexpr int open_edges = 4;
inline constexpr int enclosed_volume = 5;
inline constexpr int fixed_count = 6;

/// Then follow these three for each component of each point field, and of each cell field.
inline constexpr int integral = 0;
inline constexpr int min = 1;
inline constexpr int max = 2;
inline constexpr int per_component = 3;

/// The dimension over which a row's fields are integrated. At 0 each cell weighs 1, so that
/// `row[dimension]` is always the weight by which an integral becomes a mean.
inline int dimension_of(const double* row) {
  int dimension = volume;
  while (dimension > 0 && row[dimension] == 0) --dimension;
  return dimension;
}
}  // namespace total

struct MeasureRequest {
  /// With all of its fields, since some hide or shape its cells.
  Dataset dataset;
  /// Numbers, or the positions of strings that are sorted and distinct.
  std::optional<Field> by;
  Fields point_fields;
  Fields cell_fields;
  bool counts_open_edges = true;
};

struct Totals {
  /// Each row's value of `by`.
  AnyArray keys;
  /// Row after row, each of `width` numbers.
  Array<double> numbers;
  int width;
};

inline constexpr DeviceFunction<Totals(const MeasureRequest&)> measure_on{"measure"};

}  // namespace sluice
