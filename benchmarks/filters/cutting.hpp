#pragma once

#include <sluice/filters/threshold.hpp>

namespace sluice::bench {

/// For the job of a threshold and then a surface.
struct SurfaceOfThreshold {
  ThresholdOptions threshold;
};

}  // namespace sluice::bench
