#include <sluice/algorithms/bounds.hpp>
#include <sluice/filters/common/sorted_order.hpp>
#include <sluice/filters/probe/sample_bins.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// A key is a bin, and then this many bits for each axis of the place within it.
constexpr int curve_bits = 10;
constexpr Id fan = Id{1} << SampleBins::level_bits;

SLUICE_FUNCTION bool is_finite(const Vector& position) {
  return std::isfinite(position.x) && std::isfinite(position.y) && std::isfinite(position.z);
}

/// Moves bit n of ten to bit 3n.
SLUICE_FUNCTION std::uint64_t spread(std::uint32_t bits) {
  bits = (bits | bits << 16) & 0x030000ff;
  bits = (bits | bits << 8) & 0x0300f00f;
  bits = (bits | bits << 4) & 0x030c30c3;
  return (bits | bits << 2) & 0x09249249;
}

/// The boxes of each level in turn. The last level is one box around all.
void fit_boxes(const PointReader& positions, const Id* order, Id count, SampleBins& bins) {
  std::vector<Id> sizes{count};
  Id total = 0;
  do {
    bins.first_box.at(sizes.size() - 1) = total;
    sizes.push_back(divide_rounding_up(sizes.back(), fan));
    total += sizes.back();
  } while (sizes.back() > 1);
  bins.level_count = static_cast<int>(sizes.size()) - 1;
  bins.boxes = Array<SampleBox>(total);
  for (int level = 0; level < bins.level_count; ++level) {
    SampleBox* out = write(bins.boxes) + bins.first_box[level];
    const Id beneath = sizes[level];
    for_each({"boxes of samples", 256}, sizes[level + 1], [=] SLUICE_WORKLET(Id index) {
      SampleBox box;
      for (Id at = index * fan, end = std::min(at + fan, beneath); at < end; ++at) {
        if (level > 0) {
          box.include(out[at - beneath]);
        } else if (const Vector point = positions[order ? order[at] : at]; is_finite(point)) {
          box.include({point, point});
        }
      }
      out[index] = box;
    });
  }
}

/// About that many cubes, in as many layers as the bounds are thick enough for.
SampleBins::Grid grid_for(const SampleBox& bounds, double bin_count) {
  const Vector diagonal = bounds.high - bounds.low;
  const std::array sides{diagonal.x, diagonal.y, diagonal.z};
  std::array longest = sides;
  std::ranges::sort(longest, std::greater{});
  SampleBins::Grid grid{bounds, 0, {1, 1, 1}};
  if (!std::isnormal(longest[0])) return grid;
  const double second = longest[1] / longest[0];
  const double third = longest[2] / longest[0];
  grid.density =
      std::min({bin_count, std::sqrt(bin_count / second), std::cbrt(bin_count / second / third)}) /
      longest[0];
  if (!std::isfinite(grid.density)) return {bounds, 0, {1, 1, 1}};
  for (int axis = 0; axis < 3; ++axis) {
    grid.size[axis] = static_cast<int>(std::max(std::ceil(sides[axis] * grid.density), 1.0));
  }
  return grid;
}

}  // namespace

SampleBins bin_samples(const PointReader& positions, Id count, Id cell_count) {
  SampleBins bins;
  fit_boxes(positions, nullptr, count, bins);
  // Empty bins cost little, and let most cells see at once that they have no samples.
  const Id wanted =
      std::clamp<Id>(std::max(count / 2, std::min<Id>(cell_count / 16, 1 << 15)), 1, 1 << 24);
  const SampleBins::Grid grid = bins.grid =
      grid_for(bins.boxes.value_at(bins.boxes.size() - 1), static_cast<double>(wanted));
  const Id bin_count = Id{grid.size[0]} * grid.size[1] * grid.size[2];

  Array<std::uint64_t> keys(count);
  std::uint64_t* key = write(keys);
  for_each("bins of samples", count, [=] SLUICE_WORKLET(Id sample) {
    const Vector position = positions[sample];
    const std::array<double, 3> place = grid.place_of(position);
    Id bin = 0;
    std::uint64_t curve = 0;
    for (int axis = 2; axis >= 0; --axis) {
      const auto steps = static_cast<Id>(place[axis] * (1 << curve_bits));
      bin = bin * grid.size[axis] + (steps >> curve_bits);
      curve = curve << 1 | spread(static_cast<std::uint32_t>(steps & bits_below(curve_bits)));
    }
    key[sample] =
        static_cast<std::uint64_t>(is_finite(position) ? bin : bin_count) << 3 * curve_bits | curve;
  });
  bins.samples = sorted_order(keys);
  bins.first_of_bin = lower_bounds(
      keys, counting<std::uint64_t>(bin_count + 1, 0, std::uint64_t{1} << 3 * curve_bits));

  const Id* order = read(bins.samples);
  bins.positions = Array<Vector>(count);
  Vector* sorted = write(bins.positions);
  for_each("sort samples", count, [=] SLUICE_WORKLET(Id at) { sorted[at] = positions[order[at]]; });
  fit_boxes(positions, order, count, bins);
  return bins;
}

}  // namespace sluice::SLUICE_DEVICE
