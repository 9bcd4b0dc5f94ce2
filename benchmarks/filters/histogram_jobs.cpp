#include <sluice/filters/histogram.hpp>

#include "inputs.hpp"

namespace sluice::bench {
namespace {

/// Half of the values are the least, as in a scan with an empty background.
Input with_background(const Input& input) {
  return changed(input, "background", [](Dataset& dataset) {
    Array<float> values = dataset.point_fields[0].values.as<float>();
    for (float& value : values.host_for_writing()) {
      value = std::max(value, 0.0F);
    }
  });
}

std::vector<Job> jobs() {
  Table (*const filter)(const Dataset&, const HistogramOptions&, const Device&) = histogram;
  const HistogramOptions options{.bins = 256};
  const Input medium = gyroid(384, 2);
  return {
      job("histogram, gyroid", gyroid(512, 2), filter, options, {4, 0.6}),
      job("histogram, odd size", generated({.size = {509, 523, 499}}), filter, options, {4, 0.6}),
      job("histogram, noise", generated({.kind = GeneratedKind::noise, .size = {512}}), filter,
          options, {4, 0.6}),
      job("histogram, 65536 bins", medium, filter, HistogramOptions{.bins = 65536}),
      job("histogram, background", with_background(medium), filter, options),
      job("histogram, uint8", stored_as(medium, ValueType::uint8, 80, 128), filter, options),
      job("histogram, int16", stored_as(medium, ValueType::int16, 1000), filter, options),
      job("histogram, float64", stored_as(medium, ValueType::float64), filter, options),
      job("histogram, 32^3", gyroid(32, 2), filter, options),
  };
}

[[maybe_unused]] const bool added = add_jobs(jobs());

}  // namespace
}  // namespace sluice::bench
