#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/data/dataset.hpp>

struct ClampOptions {
  std::string field;
  double min = 0;
  double max = 1;
};

/// Replaces a field by one of float64 whose values are no lower than min and no higher than max.
sluice::Dataset clamp(const sluice::Dataset& input, const ClampOptions& options,
                      const sluice::Device& device = sluice::cpu());

inline constexpr sluice::DeviceFunction<sluice::AnyArray(const sluice::Field&, double, double)>
    clamp_values_on{"clamp: values"};
