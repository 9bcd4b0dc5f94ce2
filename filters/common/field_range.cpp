#include <sluice/filters/common/field_range_kernels.hpp>

namespace sluice {

CountedValues counted_values(const Dataset& dataset, const ChosenField& chosen,
                             const Device& device) {
  return counted_values_on(device, dataset, chosen);
}

std::optional<ValueRange> finite_range(const CountedValues& values, const Device& device) {
  return finite_range_on(device, values);
}

std::optional<ValueRange> finite_range(const Dataset& dataset, const ChosenField& chosen,
                                       const Device& device) {
  return finite_range(counted_values(dataset, chosen, device), device);
}

}  // namespace sluice
