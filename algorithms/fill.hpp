#pragma once

#include <sluice/algorithms/for_each.hpp>

namespace sluice::SLUICE_DEVICE {

/// A new array that holds `value` throughout.
template <class T>
Array<T> filled(Id size, T value) {
  Array<T> array(size);
  T* out = write(array);
  for_each({"fill", 16 * Kernel::default_grain}, size,
           [=] SLUICE_WORKLET(Id i) { out[i] = value; });
  return array;
}

}  // namespace sluice::SLUICE_DEVICE
