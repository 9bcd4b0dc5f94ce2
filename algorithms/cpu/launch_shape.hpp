#pragma once

namespace sluice::on_cpu {

inline Id resident_threads() {
  return thread_count();
}

}  // namespace sluice::on_cpu

#include <sluice/algorithms/generic/launch_shape.hpp>
