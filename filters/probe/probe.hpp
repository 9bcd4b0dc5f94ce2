#pragma once

#include <sluice/data/field_choice.hpp>
#include <sluice/data/table.hpp>

#include <array>
#include <optional>
#include <span>

namespace sluice {

struct SampleOptions {
  /// How far outside a cell a sample still takes its values. By default 1/10,000 of the cell's
  /// size, and what rounding of the coordinates adds.
  std::optional<double> tolerance;
  FieldNames carry;
};

struct ProbeOptions : SampleOptions {
  /// x, y and z of the first sample, and of the last.
  std::optional<std::array<double, 6>> line;
  Id samples = 101;
};

/// Throws UsageError for options that are wrong whatever the data.
void check(const SampleOptions& options);
void check(const ProbeOptions& options);

// These sample the fields of some blocks with the cells' own interpolation. Numbers come out as
// floating point, and are NaN outside the visible cells, where `valid` is 0. A sample in several
// cells takes the first block's lowest-numbered one.

/// A row for each sample of the line: distance, x, y, z, the fields, and valid.
Table probe(std::span<const Dataset* const> blocks, const ProbeOptions& options,
            const Device& device = cpu());

/// A row for each point of `at`, without the distance.
Table probe(std::span<const Dataset* const> blocks, std::span<const Dataset* const> at,
            const SampleOptions& options = {}, const Device& device = cpu());

/// The datasets of `at`, with the samples and `valid` as further point fields.
std::vector<Dataset> resample(std::span<const Dataset* const> blocks,
                              std::span<const Dataset* const> at, const SampleOptions& options = {},
                              const Device& device = cpu());

/// One table from those of two parts of the data, at the same places. The first valid row counts.
Table combine_probes(const Table& first, const Table& second);

}  // namespace sluice
