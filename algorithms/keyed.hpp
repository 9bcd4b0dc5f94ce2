#pragma once

#include <sluice/algorithms/array.hpp>

namespace sluice {

/// Keys, and a value for each.
template <class Key, class Value>
struct Keyed {
  Array<Key> keys;
  Array<Value> values;
};

}  // namespace sluice
