#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/data/cell_lists.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/filters/crop.hpp>
#include <sluice/filters/surface.hpp>
#include <sluice/render/patches.hpp>

namespace sluice::render {
namespace {

AnyArray ids_among(const Fields& fields, std::string_view name) {
  const Field* field = find_field(fields, name);
  return field == nullptr ? AnyArray() : field->values;
}

Patch outer_patch(const Dataset& dataset) {
  const auto* mesh = std::get_if<Mesh>(&dataset.geometry);
  if (mesh != nullptr && mesh->cells.count == 0) {
    const Id count = dataset.point_count();
    const Cells vertices =
        Cells::uniform(CellType::vertex, 1, multiples(1, count, index_type_for(count)));
    return {.surface = {Mesh{mesh->points, vertices, true}, dataset.point_fields}};
  }
  const bool has_ghosts =
      !ghost::flags(dataset.cell_fields).empty() || !ghost::flags(dataset.point_fields).empty();
  if (mesh != nullptr && mesh->is_surface && !has_ghosts) return {.surface = dataset};
  Patch patch{.surface = surface(dataset, {.ids = true}, cpu())};
  patch.point_ids = ids_among(patch.surface.point_fields, "vtkOriginalPointIds");
  patch.cell_ids = ids_among(patch.surface.cell_fields, "vtkOriginalCellIds");
  return patch;
}

/// From ids in one layer of a grid of `size` points or cells to ids in the whole grid.
AnyArray ids_in_grid(const AnyArray& in_layer, const std::array<Id, 3>& size, int axis, Id index) {
  const Id stride = axis == 0 ? 1 : axis == 1 ? size[0] : size[0] * size[1];
  const IdView source(in_layer);
  Array<Id> ids(in_layer.size());
  Id* const target = ids.write(cpu());
  for_each_chunk("slice ids", ids.size(), [&](Id begin, Id end) {
    for (Id i = begin; i < end; ++i) {
      target[i] = source[i] % stride + stride * (index + size[axis] * (source[i] / stride));
    }
  });
  return ids;
}

}  // namespace

const Image* volume_in(const Block& data) {
  const std::vector<const Dataset*> leaves = data.leaves();
  const Image* image = leaves.size() == 1 ? std::get_if<Image>(&leaves.front()->geometry) : nullptr;
  return image != nullptr && image->extent.dimension() == 3 ? image : nullptr;
}

std::vector<Patch> outer_patches(const Block& data) {
  std::vector<Patch> patches;
  const std::vector<const Dataset*> leaves = data.leaves();
  for (std::size_t block = 0; block < leaves.size(); ++block) {
    if (leaves[block]->point_count() == 0) continue;
    patches.push_back(outer_patch(*leaves[block]));
    patches.back().block = block;
  }
  return patches;
}

Patch slice_patch(const Dataset& image, int axis, Id index) {
  const auto& [size, first] = std::get<Image>(image.geometry).extent;
  std::array<Id, 6> bounds{};
  for (int along = 0; along < 3; ++along) {
    bounds[2 * along] = first[along] + (along == axis ? index : 0);
    bounds[2 * along + 1] = first[along] + (along == axis ? index : size[along] - 1);
  }
  Patch patch = outer_patch(crop(image, {.extent = bounds}, cpu()));
  patch.point_ids = ids_in_grid(patch.point_ids, size, axis, index);
  patch.cell_ids = ids_in_grid(patch.cell_ids, {size[0] - 1, size[1] - 1, size[2] - 1}, axis,
                               std::min(index, size[axis] - 2));
  return patch;
}

Dataset outline_of(const Block& data, const Box& box) {
  const Image* image = volume_in(data);
  std::vector<double> points;
  std::vector<std::int32_t> lines;
  for (int corner = 0; corner < 8; ++corner) {
    std::array<double, 3> steps{};
    for (int axis = 0; axis < 3; ++axis) {
      const bool is_high = (corner >> axis & 1) != 0;
      if (is_high && image != nullptr)
        steps[axis] = static_cast<double>(image->extent.size[axis] - 1);
      if (!is_high) lines.insert(lines.end(), {corner, corner | 1 << axis});
    }
    const Vector point = image != nullptr ? to_vector(image->position(steps)) : box.corner(corner);
    points.insert(points.end(), {point.x, point.y, point.z});
  }
  return {Mesh{Array<double>::copy_of(points),
               Cells::uniform(CellType::line, 2, Array<std::int32_t>::copy_of(lines)), true}};
}

Dataset painted_surface(const Dataset& surface, const std::optional<Colouring>& colouring) {
  Dataset painted{surface.geometry};
  if (const Field* normals = find_field(surface.point_fields, Role::normals)) {
    if (normals->components == 3 && is_floating(normals->values.type())) {
      painted.point_fields.push_back({"normals", normals->values, 3, Role::normals});
    }
  }
  if (!colouring) return painted;
  if (std::optional<Field> shades = shades_of(surface, *colouring, ValueType::float32)) {
    const bool is_per_point = colouring->association == Association::point;
    (is_per_point ? painted.point_fields : painted.cell_fields).push_back(std::move(*shades));
  }
  return painted;
}

Dataset painted_volume(const Dataset& image, const Colouring& colouring) {
  Image grid = std::get<Image>(image.geometry);
  const double inset = colouring.association == Association::cell ? 0.5 : 0;
  grid.origin = grid.position({inset, inset, inset});
  grid.extent.first = {};
  for (Id& size : grid.extent.size) size -= inset > 0 ? 1 : 0;
  return {grid, {shades_of(image, colouring, ValueType::uint16).value()}};
}

}  // namespace sluice::render
