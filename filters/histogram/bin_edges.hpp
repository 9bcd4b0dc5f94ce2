#pragma once

#include <sluice/algorithms/array.hpp>
#include <sluice/filters/common/field_range.hpp>
#include <sluice/filters/histogram.hpp>

#include <vector>

namespace sluice {

/// The edges of a histogram's equal bins.
class BinEdges {
 public:
  /// A bound that `options` lacks comes from `data`, the range of the values if they have one.
  BinEdges(const HistogramOptions& options, const std::optional<ValueRange>& data,
           bool values_are_integers);

  Id bins() const { return static_cast<Id>(offsets_.size()) - 1; }
  /// The double nearest to an edge, from 0 to bins().
  double operator[](Id edge) const { return static_cast<double>(origin_ + offsets_[edge]); }
  double bins_per_unit() const;

  /// The least value of that type below the range, in each bin, and above the range. It ends early
  /// where the type has no value so great.
  AnyArray first_values(ValueType type) const;

 private:
  template <class T>
  Array<T> first_values() const;

  void widen_around_constant();
  bool edges_differ() const;

  ValueRange range_;
  /// 0, but for integers that doubles cannot hold, whose edges are measured from the lowest.
  Number origin_ = 0;
  std::vector<double> offsets_;
};

}  // namespace sluice
