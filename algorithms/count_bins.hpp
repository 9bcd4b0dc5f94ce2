#pragma once

#include <sluice/algorithms/bin_finder.hpp>
#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/this_device.hpp>

namespace sluice::SLUICE_DEVICE {

/// How many values fall in each of the bins that `firsts` and `bins_per_unit` describe to a
/// BinFinder, and then how many are NaN. Where `counted` is not empty, only its set bits count.
template <class T>
Array<Id> count_bins(const Array<T>& values, const Array<T>& firsts, double bins_per_unit,
                     const BitField& counted = {});

}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(count_bins.hpp))
#include SLUICE_BACK_END(count_bins.hpp)
#else
#include <sluice/algorithms/generic/count_bins.hpp>
#endif
