#pragma once

// What making a table of measures and combining two have in common.

#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/filters/measure/totals.hpp>

#include <cmath>
#include <limits>

namespace sluice {

inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

inline constexpr std::array<const char*, total::fixed_count> fixed_column_names{
    "cells", "length", "area", "volume", "open_edges", "enclosed_volume"};

inline bool is_count(int place) {
  return place == total::cells || place == total::open_edges;
}

/// A column of `number(row, component)`. Devices differ in the bits of a NaN; columns do not.
template <class T, class Function>
AnyArray make_column(Id rows, int components, const Function& number) {
  Array<T> column(rows * components);
  T* out = column.write(cpu());
  for_each_chunk({"make column", 1 << 15}, rows, [&](Id begin, Id end) {
    for (Id row = begin; row < end; ++row) {
      for (int component = 0; component < components; ++component) {
        const double value = number(row, component);
        out[row * components + component] =
            static_cast<T>(std::isnan(value) ? not_a_number : value);
      }
    }
  });
  return column;
}

AnyArray values_at(const AnyArray& values, std::span<const Id> positions);

/// The same text, with its strings distinct and ascending, so that positions compare as they do.
Field with_sorted_strings(const Field& field);

}  // namespace sluice
