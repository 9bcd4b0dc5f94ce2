#include <sluice/algorithms/count_bins.hpp>
#include <sluice/filters/histogram/histogram_kernels.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

Array<Id> count_any_bins(const CountedValues& input, const AnyArray& firsts, double bins_per_unit) {
  return with_value_type(firsts.type(), [&]<class T>() {
    return count_bins(input.values.as<T>(), firsts.as<T>(), bins_per_unit, input.counted);
  });
}

SLUICE_IMPLEMENT(count_bins_on, count_any_bins);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
