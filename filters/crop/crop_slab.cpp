#include <sluice/filters/crop/crop_slab.hpp>
#include <sluice/filters/pieces/slabs.hpp>

#include <algorithm>

namespace sluice {
namespace {

/// With a longer stride, a slab would be little but ghost layers.
constexpr Id most_layers = 1024;

Span indices_of(const Extent& extent, int axis) {
  return {extent.first[axis], extent.first[axis] + extent.size[axis]};
}

Dataset crop_slab(const Dataset& slab, const Halo& halo, CropOptions options,
                  const Device& device) {
  if (extent_of(slab.geometry) == nullptr) return crop(slab, options, device);
  const Extent& whole = whole_extent(halo);
  const int axis = Slab(whole, whole).axis;
  const Id stride = options.stride[std::min<std::size_t>(axis, options.stride.size() - 1)];
  const auto wanted = options.extent.value_or(
      std::array<Id, 6>{INT32_MIN, INT32_MAX, INT32_MIN, INT32_MAX, INT32_MIN, INT32_MAX});
  const Id first = std::max(wanted[2 * axis], whole.first[axis]);
  const Id last = std::min(wanted[2 * axis + 1], indices_of(whole, axis).end - 1);
  const Id planes = last < first ? 0 : (last - first) / stride + 1;

  // A lone plane counts as a layer of cells.
  const Id layers = planes > 1 ? planes - 1 : planes;
  const auto layers_before = [&](Id index) {
    return std::min(divide_rounding_up(std::max<Id>(index - first, 0), stride), layers);
  };
  const Span own = indices_of(*extent_of(halo.own_points({slab.geometry}).geometry), axis);
  const Span made{layers_before(own.begin), layers_before(own.end)};
  options.extent = wanted;
  (*options.extent)[2 * axis] = made.size() > 0 ? first + made.begin * stride : INT64_MAX / 2;
  (*options.extent)[2 * axis + 1] =
      made.size() > 0 ? first + std::min(made.end, planes - 1) * stride : INT64_MAX / 2;
  Dataset part = crop(slab, options, device);
  // Dividing a negative index rounds the other way.
  if (planes > 1)
    const_cast<Extent*>(extent_of(part.geometry))->first[axis] = first / stride + made.begin;
  return part;
}

}  // namespace

void crop_in_slabs(const CropOptions& options, PieceRule& rule) {
  rule.ghost_layers = static_cast<int>(std::min(std::ranges::max(options.stride), most_layers)) - 1;
  rule.needs_whole_dataset = std::ranges::max(options.stride) > most_layers;
  rule.ends_pieces = true;
  rule.apply = [options](const PieceCall& call, const Findings&) {
    if (call.halo != nullptr) {
      return Block{.dataset = crop_slab(*call.input.dataset, *call.halo, options, call.device)};
    }
    Block output = call.input;
    for (Dataset* block : output.leaves()) *block = crop(*block, options, call.device);
    return output;
  };
}

}  // namespace sluice
