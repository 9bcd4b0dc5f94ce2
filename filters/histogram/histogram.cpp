#include <sluice/algorithms/error.hpp>
#include <sluice/filters/histogram/bin_edges.hpp>
#include <sluice/filters/histogram/histogram_kernels.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <exception>

namespace sluice {
namespace {

/// The field as the first block that can supply it has it; failing that, the first block's error.
ChosenField first_choice(std::span<const Dataset* const> blocks, const HistogramOptions& options) {
  std::exception_ptr first_error;
  for (const Dataset* block : blocks) {
    try {
      return choose_field(*block, options.field, options.component);
    } catch (const Error&) {
      if (!first_error) first_error = std::current_exception();
    }
  }
  if (first_error) std::rethrow_exception(first_error);
  throw Error("a histogram needs a field, and the data has no blocks");
}

std::vector<CountedValues> values_of(std::span<const Dataset* const> blocks,
                                     const HistogramOptions& options, const Device& device) {
  const ChosenField first = first_choice(blocks, options);
  const std::string name =
      (first.association == Association::point ? "point:" : "cell:") + first.field.name;
  std::vector<CountedValues> parts;
  for (const Dataset* block : blocks) {
    if (find_field(block->fields(first.association), first.field.name) == nullptr) continue;
    parts.push_back(counted_values(*block, choose_field(*block, name, options.component), device));
  }
  return parts;
}

std::optional<ValueRange> joint_range(std::span<const CountedValues> parts, const Device& device) {
  std::optional<ValueRange> joint;
  for (const CountedValues& part : parts) {
    if (const auto range = finite_range(part, device)) {
      const ValueRange before = joint.value_or(*range);
      joint = {std::min(before.min, range->min), std::max(before.max, range->max)};
    }
  }
  return joint;
}

/// The counts below the range, in each bin, above the range, and of NaN.
std::vector<Id> count(std::span<const CountedValues> parts, const BinEdges& edges,
                      const Device& device) {
  std::vector<Id> totals(edges.bins() + 3);
  AnyArray firsts;
  for (const CountedValues& part : parts) {
    const ValueType type = part.values.type();
    if (firsts.empty() || firsts.type() != type) firsts = edges.first_values(type);
    const Array<Id> of_part = count_bins_on(device, part, firsts, edges.bins_per_unit());
    const std::span<const Id> counts = of_part.host();
    for (std::size_t bin = 0; bin + 1 < counts.size(); ++bin) totals[bin] += counts[bin];
    totals.back() += counts.back();
  }
  return totals;
}

Table as_table(const BinEdges& edges, std::span<const Id> totals) {
  const Id bins = edges.bins();
  const auto edges_from = [&](Id first) {
    Array<double> column(bins);
    std::ranges::generate(column.host_for_writing(), [&] { return edges[first++]; });
    return column;
  };
  const auto counts = [&](Id first, Id size) {
    return Array<Id>::copy_of(totals.subspan(first, size));
  };
  return {
      .columns = {{"lower", edges_from(0)}, {"upper", edges_from(1)}, {"count", counts(1, bins)}},
      .attributes = {
          {"below", counts(0, 1)}, {"above", counts(bins + 1, 1)}, {"nan", counts(bins + 2, 1)}}};
}

void require_finite(std::string_view name, const std::optional<Number>& bound) {
  if (bound && !std::isfinite(static_cast<double>(*bound))) {
    throw UsageError(fmt::format("{} must be finite, not {}; leave it out to use the field's own",
                                 name, static_cast<double>(*bound)));
  }
}

}  // namespace

void check(const HistogramOptions& options) {
  if (options.bins < 1 || options.bins > HistogramOptions::most_bins) {
    throw UsageError(fmt::format("bins must be from 1 to {}, not {}", HistogramOptions::most_bins,
                                 options.bins));
  }
  require_finite("min", options.min);
  require_finite("max", options.max);
  if (options.min && options.max && *options.min > *options.max) {
    throw UsageError(fmt::format("min {} is above max {}", *options.min, *options.max));
  }
  const Component::Kind kind = options.component.kind;
  if (kind == Component::Kind::all || kind == Component::Kind::any) {
    throw UsageError("a histogram's component is a number or magnitude, not all or any");
  }
}

Table histogram(std::span<const Dataset* const> blocks, const HistogramOptions& options,
                const Device& device) {
  check(options);
  const std::vector<CountedValues> parts = values_of(blocks, options, device);
  const bool are_integers = std::ranges::none_of(
      parts, [](const CountedValues& part) { return is_floating(part.values.type()); });
  const bool needs_range = !options.whole_range && !(options.min && options.max);
  const BinEdges edges(options, needs_range ? joint_range(parts, device) : options.whole_range,
                       are_integers);
  return as_table(edges, count(parts, edges, device));
}

Table histogram(const Dataset& input, const HistogramOptions& options, const Device& device) {
  return histogram(std::array{&input}, options, device);
}

Table add_histograms(const Table& first, const Table& second) {
  const auto add = [](Field& sum, const Field& more) {
    Array<Id> counts(sum.values.size());
    std::ranges::transform(sum.values.as<Id>().host(), more.values.as<Id>().host(),
                           counts.write(cpu()), std::plus{});
    sum.values = counts;
  };
  Table sum = first;
  add(sum.columns.back(), second.columns.back());
  for (std::size_t i = 0; i < sum.attributes.size(); ++i)
    add(sum.attributes[i], second.attributes[i]);
  return sum;
}

Table histogram(const Table& input, const HistogramOptions& options, const Device& device) {
  const Dataset rows{Image{Extent{{input.row_count(), 1, 1}}}, input.columns};
  return histogram(rows, options, device);
}

}  // namespace sluice
