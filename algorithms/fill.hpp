#pragma once

#include <sluice/algorithms/copy.hpp>

namespace sluice::SLUICE_DEVICE {

/// Sets every value of `array`.
template <class T>
void fill(Array<T>& array, std::type_identity_t<T> value) {
  detail::store({"fill", 16 * Kernel::default_grain}, array.size(),
                read(constant(array.size(), value)), write(array));
}

/// A new array that holds `value` throughout.
template <class T>
Array<T> filled(Id size, T value) {
  Array<T> array(size);
  fill(array, value);
  return array;
}

}  // namespace sluice::SLUICE_DEVICE
