#pragma once

#include <sluice/algorithms/scan_each.hpp>

namespace sluice::SLUICE_DEVICE::detail {

template <class In, class T, class Operator>
T scan_through(const In& input, Array<T>& output, const Operator& operation) {
  T* out = write(output);
  return scan_each("inclusive scan", input, std::nullopt, operation,
                   [=] SLUICE_WORKLET(Id i, const T&, const T& through) { out[i] = through; });
}

template <class In, class T, class Operator>
T scan_before(const In& input, Array<T>& output, const T& initial, const Operator& operation) {
  T* out = write(output);
  return scan_each("exclusive scan", input, initial, operation,
                   [=] SLUICE_WORKLET(Id i, const T& before, const T&) { out[i] = before; });
}

}  // namespace sluice::SLUICE_DEVICE::detail
