#pragma once

#include <sluice/algorithms/for_each.hpp>
#include <sluice/algorithms/interval.hpp>
#include <sluice/algorithms/row_layout.hpp>

#include <span>

namespace sluice::SLUICE_DEVICE {

/// For each of up to `most_intervals` intervals, sets the bits of the values that lie in it, and
/// clears the others and the padding. Reads the values once. Where `only_words` is not empty, the
/// words that it does not list are left as they were.
template <class T>
void classify(const Array<T>& values, const RowLayout& layout,
              std::span<const Interval<T>> intervals, std::span<BitField> results,
              const Array<Id>& only_words = {});

}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(classify.hpp))
#include SLUICE_BACK_END(classify.hpp)
#else
#include <sluice/algorithms/generic/classify.hpp>
#endif
