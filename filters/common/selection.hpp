#pragma once

// Carrying arrays from a filter's input to its output. Values move as bytes, by their size alone.

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/this_device.hpp>
#include <sluice/data/field.hpp>

#include <span>

namespace sluice::SLUICE_DEVICE {

/// Some points or cells, in ascending order.
struct Selection {
  RankedBits bits;
  /// The id that each word's first bit stands for. If it is empty, the words leave no gaps.
  Array<Id> first_ids;

  Id count() const { return bits.count(); }
};

/// The selected tuples.
AnyArray compact(const AnyArray& values, int components, const Selection& selection);
Fields compact(const Fields& fields, const Selection& selection);

/// The tuples that `new_to_old`, of int32 or int64, names.
AnyArray gather_tuples(const AnyArray& values, int components, const AnyArray& new_to_old);
Fields gather_tuples(const Fields& fields, const AnyArray& new_to_old);

/// `size` values from `first` on.
AnyArray slice(const AnyArray& values, Id first, Id size);

/// The parts, which have one type, end to end. There is at least one.
AnyArray concatenate(std::span<const AnyArray> parts);

}  // namespace sluice::SLUICE_DEVICE
