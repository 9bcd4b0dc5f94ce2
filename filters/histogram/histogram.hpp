#pragma once

#include <sluice/data/field_choice.hpp>
#include <sluice/data/table.hpp>
#include <sluice/filters/common/field_range.hpp>

#include <optional>
#include <span>
#include <string>

namespace sluice {

struct HistogramOptions {
  static constexpr Id most_bins = 10'000'000;

  /// Empty for the active scalars, or the only field.
  std::string field;
  Component component;
  Id bins = 10;
  /// A missing bound is that of the finite values. A float32 value counts as inside a bound that
  /// rounds to it.
  std::optional<Number> min;
  std::optional<Number> max;
  /// Where the input is part of the data: the range of the finite values of all of it.
  std::optional<ValueRange> whole_range;
};

/// Throws UsageError for options that are wrong whatever the data.
void check(const HistogramOptions& options);

/// Counts a field's values in equal bins, each [lower, upper) and the last closed, as
/// numpy.histogram does. The columns are `lower`, `upper` and `count`; the attributes `below`,
/// `above` and `nan` count the rest. Duplicate and hidden points and cells are not counted.
Table histogram(const Dataset& input, const HistogramOptions& options,
                const Device& device = cpu());

/// One histogram, with one range, of those blocks that have the field.
Table histogram(std::span<const Dataset* const> blocks, const HistogramOptions& options,
                const Device& device = cpu());

/// The histogram of two parts of the data from theirs, which have the same bins.
Table add_histograms(const Table& first, const Table& second);

/// The histogram of the column that `options.field` names.
Table histogram(const Table& input, const HistogramOptions& options, const Device& device = cpu());

}  // namespace sluice
