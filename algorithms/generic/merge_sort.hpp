#pragma once

#include <sluice/algorithms/generic/merge_path.hpp>

#include <utility>

namespace sluice::SLUICE_DEVICE::detail {

/// Where `from` holds sorted runs of `width`, writes the outputs from `begin` to `end` of merging
/// them in twos. These outputs belong to one merge.
template <class Key, class Value, class Less>
SLUICE_FUNCTION void merge_neighbours(const Columns<Key, Value>& from,
                                      const Columns<Key, Value>& to, Id size, Id width, Id begin,
                                      Id end, const Less& less) {
  const Id first = begin & ~(2 * width - 1);
  const Id middle = std::min(first + width, size);
  const TwoRuns<Columns<Key, Value>> runs{from + first, middle - first, from + middle,
                                          std::min(middle + width, size) - middle};
  runs.merge(begin - first, end - first, to + first, less);
}

template <class Key, class Value, class Less>
void merge_sort(const Columns<Key, Value>& columns, const Columns<Key, Value>& spare, Id size,
                const Less& less) {
  constexpr Id piece = merged_per_worklet;
  const Id pieces = divide_rounding_up(size, piece);
  Columns<Key, Value> from = columns;
  Columns<Key, Value> to = spare;

  // Each worklet sorts a piece while it is in the cache.
  for_each({"sort pieces", 1}, pieces, [=] SLUICE_WORKLET(Id index) {
    const Id end = std::min((index + 1) * piece, size);
    bool is_back = false;
    for (Id width = 1; width < piece && width < size; width *= 2, is_back = !is_back) {
      for (Id begin = index * piece; begin < end; begin += 2 * width) {
        merge_neighbours(is_back ? to : from, is_back ? from : to, size, width, begin,
                         std::min(begin + 2 * width, end), less);
      }
    }
  });
  for (Id width = 1; width < size; width *= 2) {
    if (width >= piece) {
      for_each({"merge runs", 1}, pieces, [=] SLUICE_WORKLET(Id index) {
        merge_neighbours(from, to, size, width, index * piece, std::min((index + 1) * piece, size),
                         less);
      });
    }
    std::swap(from, to);
  }
  if (from.keys != columns.keys) copy_columns(from, columns, size);
}

}  // namespace sluice::SLUICE_DEVICE::detail
