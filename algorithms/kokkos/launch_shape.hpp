#pragma once

namespace sluice::on_kokkos {

inline Id resident_threads() {
  const auto lock = lock_space();
  return Space().concurrency();
}

}  // namespace sluice::on_kokkos

#include <sluice/algorithms/generic/launch_shape.hpp>
