#include <sluice/algorithms/fill.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/filters/common/hidden_cell_bits.hpp>
#include <sluice/filters/common/move_points.hpp>
#include <sluice/filters/common/scalars.hpp>
#include <sluice/filters/common/selection.hpp>
#include <sluice/filters/probe/grid_locator.hpp>
#include <sluice/filters/probe/probe_kernels.hpp>
#include <sluice/filters/probe/sample_cells.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

using Places = std::array<PlaceOnAxis, 3>;

struct Unmoved {
  SLUICE_FUNCTION Vector operator()(Id, const Vector& position) const { return position; }
};

AnyArray listed_points(const Geometry& geometry) {
  if (const auto* mesh = std::get_if<Mesh>(&geometry)) return mesh->points;
  if (const auto* grid = std::get_if<CurvilinearGrid>(&geometry)) return grid->points;
  const ValueType type =
      std::holds_alternative<Image>(geometry) ? ValueType::float64 : point_type_of(geometry);
  return listed_points(with_moved_points(geometry, type, Unmoved{}));
}

AnyArray positions_of(const std::vector<Geometry>& places) {
  std::vector<AnyArray> parts;
  ValueType type = ValueType::float32;
  for (const Geometry& geometry : places) {
    if (parts.emplace_back(listed_points(geometry)).type() != type) type = ValueType::float64;
  }
  for (AnyArray& part : parts) part = as_reals(part, type);
  return parts.size() == 1 ? parts[0]
                           : SLUICE_DEVICE::concatenate(std::span<const AnyArray>(parts));
}

/// A locator, and the coordinates that it points to.
struct GridSearch {
  GridLocator locator{{}, {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, true}, {}};
  std::array<Array<double>, 3> coordinates;
};

/// No value unless the block is an image, or a rectilinear grid whose coordinates never turn back.
std::optional<GridSearch> grid_search(const Geometry& geometry) {
  const auto* image = std::get_if<Image>(&geometry);
  const auto* rectilinear = std::get_if<RectilinearGrid>(&geometry);
  if (image == nullptr && rectilinear == nullptr) return std::nullopt;
  const Extent& extent = *extent_of(geometry);
  GridSearch search;
  std::array<Vector, 3> steps;
  for (Id axis = 0, stride = 1; axis < 3; stride *= extent.size[axis++]) {
    const bool is_flat = extent.size[axis] == 1;
    GridAxis& along = search.locator.axes[axis];
    along = {is_flat ? 1 : extent.size[axis] - 1, is_flat ? 0 : stride};
    if (image != nullptr) {
      // A flat image may have no spacing across it.
      const double spacing = image->spacing[axis] == 0 && is_flat ? 1 : image->spacing[axis];
      const double* column = &image->direction[axis];
      steps[axis] = Vector{column[0], column[3], column[6]} * spacing;
      along.first_index = static_cast<double>(extent.first[axis]) * image->spacing[axis] / spacing;
      along.width = std::sqrt(dot(steps[axis], steps[axis]));
      continue;
    }
    const AnyArray given = sluice::converted(rectilinear->coordinates[axis], ValueType::float64);
    Array<double>& rising = search.coordinates[axis] =
        Array<double>::copy_of(given.as<double>().host());
    if (rising.host().front() > rising.host().back()) {
      for (double& coordinate : rising.host_for_writing()) coordinate = -coordinate;
      search.locator.frame.gradients[axis] = search.locator.frame.gradients[axis] * -1;
    }
    if (!std::ranges::is_sorted(rising.host(), std::less_equal{})) return std::nullopt;
    along.coordinates = read(rising);
  }
  if (image == nullptr) return search;
  search.locator.origin = {image->origin[0], image->origin[1], image->origin[2]};
  search.locator.frame = dual_frame(3, steps);
  return search.locator.frame.exists ? std::optional(search) : std::nullopt;
}

/// Moves a place in a hidden cell to a visible one that it touches, if there is one.
SLUICE_OUT_OF_LINE bool step_to_visible(const GridLocator& grid, HiddenCellBits hidden,
                                        double slack, Places& place) {
  for (int moved_axes = 1; moved_axes < 8; ++moved_axes) {
    Places other = place;
    bool is_there = true;
    for (int axis = 0; axis < 3; ++axis) {
      if ((moved_axes >> axis & 1) == 0) continue;
      PlaceOnAxis& along = other[axis];
      const bool goes_up = along.fraction > 0.5;
      const double gap = (goes_up ? 1 - along.fraction : along.fraction) * along.width;
      along = {along.cell + (goes_up ? 1 : -1), goes_up ? 0.0 : 1.0, along.width, gap};
      is_there &= gap <= slack && along.cell >= 0 && along.cell < grid.axes[axis].cell_count;
    }
    if (!is_there || hidden[grid.cell_at(other)]) continue;
    place = other;
    return true;
  }
  return false;
}

void sample_grid(const Dataset& block, const GridLocator& grid, const Sampling& sampling) {
  const BitField hidden_bits = hidden_cell_bits(block);
  const HiddenCellBits hidden{read(hidden_bits)};
  for_each({"sample grid", 1024}, sampling.count, [=] SLUICE_WORKLET(Id sample) {
    if (sampling.placed[sample] == Placed::inside) return;
    const Vector position = sampling.positions[sample];
    Places place = grid.locate(position);
    const double size = std::max(std::max(place[0].width, place[1].width), place[2].width);
    const double slack = sampling.slack.at(size, largest_of(position));
    if (hidden[grid.cell_at(place)] && !step_to_visible(grid, hidden, slack, place)) return;
    const Id cell = grid.cell_at(place);
    const double miss = place[0].miss + place[1].miss + place[2].miss;
    const Placed placed = std::isfinite(miss)
                              ? Slack::judge(miss, slack, size, sampling.is_duplicate(cell))
                              : Placed::outside;
    sampling.write(sample, placed, cell, GridWeights(grid, place));
  });
}

Channel::Rule rule_for(const ProbeColumn& column, const Field& field) {
  if (column.association == Association::cell) return Channel::Rule::of_cell;
  if (is_floating(field.values.type())) return Channel::Rule::interpolated;
  return field.role == Role::scalars && !field.holds_strings() ? Channel::Rule::rounded
                                                               : Channel::Rule::nearest;
}

/// `first_strings` has an entry for each column, which is moved on past the block's strings.
Array<Channel> channels_of(const Dataset& block, const std::vector<ProbeColumn>& columns,
                           std::vector<int>& first_strings) {
  std::vector<Channel> channels;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const ProbeColumn& column = columns[index];
    Channel channel{.target = write(column.field.values.bytes()),
                    .target_type = column.field.values.type(),
                    .components = column.field.components,
                    .first_string = first_strings[index]};
    if (const Field* field = find_field(block.fields(column.association), column.source)) {
      channel.source = read(field->values.bytes());
      channel.source_type = field->values.type();
      channel.rule = rule_for(column, *field);
      if (field->holds_strings()) first_strings[index] += static_cast<int>(field->strings->size());
    }
    for (; channel.component < channel.components; ++channel.component) channels.push_back(channel);
  }
  return Array<Channel>::copy_of(channels);
}

Slack slack_for(const ProbeRequest& request, const Geometry& geometry, ValueType of_samples) {
  if (request.tolerance) return {0, 0, *request.tolerance};
  const bool is_coarse =
      of_samples == ValueType::float32 ||
      (!std::holds_alternative<Image>(geometry) && point_type_of(geometry) == ValueType::float32);
  return {1e-4, is_coarse ? 0x1p-23 : 0x1p-50, 0};
}

/// Blanks the samples that no block had, and turns Placed into 0 or 1.
void finish(const Sampling& sampling, std::uint8_t* valid) {
  for_each("blank samples", sampling.count, [=] SLUICE_WORKLET(Id sample) {
    const bool is_valid = sampling.placed[sample] != Placed::outside;
    valid[sample] = is_valid ? 1 : 0;
    for (int index = 0; index < sampling.channel_count && !is_valid; ++index) {
      sampling.channels[index].store(sample, NAN);
    }
  });
}

Probed probe(const ProbeRequest& request) {
  const AnyArray positions = positions_of(request.places);
  const Id count = positions.size() / 3;
  Array<Placed> placed = filled(count, Placed::outside);
  Sampling sampling{PointReader(positions, this_device()), count, write(placed)};
  std::vector<int> first_strings(request.columns.size(), 1);
  const auto connect = [&](const Dataset& block) {
    Array<Channel> channels = channels_of(block, request.columns, first_strings);
    sampling.channels = read(channels);
    sampling.channel_count = static_cast<int>(channels.size());
    return channels;
  };

  Id cell_count = 0;
  for (const Dataset& block : request.blocks) cell_count += block.cell_count();
  std::optional<SampleBins> bins;
  for (Dataset block : request.blocks) {
    const Array<Channel> channels = connect(block);
    if (block.cell_count() == 0) continue;
    sampling.slack = slack_for(request, block.geometry, positions.type());
    sampling.cell_flags = read(ghost::flags(block.cell_fields));
    if (const auto search = grid_search(block.geometry)) {
      sample_grid(block, search->locator, sampling);
      continue;
    }
    if (const Extent* extent = extent_of(block.geometry)) {
      block.geometry = CurvilinearGrid{*extent, listed_points(block.geometry)};
    }
    if (!bins) bins = bin_samples(sampling.positions, count, cell_count);
    sample_cells(block, *bins, sampling);
  }

  Probed probed{Array<std::uint8_t>(count)};
  const Array<Channel> channels = connect(Dataset());
  finish(sampling, write(probed.valid));
  for (int axis = 0; axis < 3 && request.wants_coordinates; ++axis) {
    probed.coordinates[axis] = scalars_of({"", positions, 3}, Component::at(axis));
  }
  return probed;
}

SLUICE_IMPLEMENT(probe_on, probe);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
