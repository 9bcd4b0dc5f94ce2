#pragma once

#include <sluice/algorithms/for_each.hpp>

#include <type_traits>

namespace sluice::SLUICE_DEVICE::detail {

/// Keys with their values, as the generic sorts and merges move them. An empty Value is not stored.
template <class Key, class Value>
struct Columns {
  static constexpr bool has_values = !std::is_empty_v<Value>;

  Key* keys;
  Value* values;

  /// The columns from a later place on.
  SLUICE_FUNCTION Columns operator+(Id places) const {
    return {keys + places, has_values ? values + places : nullptr};
  }

  template <class Source>
  SLUICE_FUNCTION void set(Id place, const Source& source, Id source_place) const {
    keys[place] = source.keys[source_place];
    if constexpr (has_values) values[place] = source.values[source_place];
  }
};

/// The second place that a sort moves its columns to and from.
template <class Key, class Value>
struct SpareColumns {
  explicit SpareColumns(Id size) : keys(size), values(std::is_empty_v<Value> ? 0 : size) {}

  Columns<Key, Value> write(const Device& device) {
    return {keys.write(device), values.write(device)};
  }

  Array<Key> keys;
  Array<Value> values;
};

template <class Key, class Value>
void copy_columns(const Columns<Key, Value>& from, const Columns<Key, Value>& to, Id size) {
  for_each({"copy", 8 * Kernel::default_grain}, size,
           [=] SLUICE_WORKLET(Id i) { to.set(i, from, i); });
}

}  // namespace sluice::SLUICE_DEVICE::detail
