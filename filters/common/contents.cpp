#include <sluice/filters/common/contents.hpp>
#include <sluice/filters/common/field_range.hpp>

#include <algorithm>

namespace sluice {
namespace {

/// Ghosts count here: this tells what is stored.
Extremes extremes_of(const AnyArray& values, int components = 1, int component = 0) {
  const Field field{.values = values, .components = components};
  const auto range = finite_range({}, {field, Association::point, Component::at(component)});
  return range ? Extremes{range->min, range->max} : Extremes{};
}

void add_fields(std::vector<FieldContents>& known, const Fields& fields) {
  for (const Field& field : fields) {
    auto found = std::ranges::find(known, field.name, &FieldContents::name);
    if (found == known.end()) {
      found = known.insert(found, {.name = field.name, .components = field.components});
      if (!field.holds_strings()) found->type = field.values.type();
    }
    found->is_active = found->is_active || field.role == Role::scalars;
    if (!field.holds_strings()) found->range.include(extremes_of(field.values));
  }
}

struct GeometryContents {
  void operator()(const Image& image) const {
    contents.kinds.insert("image");
    contents.point_type = ValueType::float64;
    if (image.extent.point_count() == 0) return;
    for (int corner = 0; corner < 8; ++corner) {
      std::array<double, 3> steps{};
      for (int axis = 0; axis < 3; ++axis) {
        steps[axis] = static_cast<double>((corner >> axis & 1) * (image.extent.size[axis] - 1));
      }
      const std::array<double, 3> position = image.position(steps);
      for (int axis = 0; axis < 3; ++axis) {
        contents.bounds[axis].include({position[axis], position[axis]});
      }
    }
  }

  void operator()(const RectilinearGrid& grid) const {
    contents.kinds.insert("rectilinear grid");
    for (int axis = 0; axis < 3; ++axis) add_coordinates(axis, grid.coordinates[axis], 1, 0);
  }

  void operator()(const CurvilinearGrid& grid) const {
    contents.kinds.insert("curvilinear grid");
    for (int axis = 0; axis < 3; ++axis) add_coordinates(axis, grid.points, 3, axis);
  }

  void operator()(const Mesh& mesh) const {
    contents.kinds.insert(mesh.is_surface ? "surface" : "unstructured grid");
    for (int axis = 0; axis < 3; ++axis) add_coordinates(axis, mesh.points, 3, axis);
    std::array<Id, 256> counts{};
    if (mesh.cells.is_uniform())
      counts[static_cast<int>(mesh.cells.uniform_type)] = mesh.cells.count;
    for (const std::uint8_t type : mesh.cells.types.host()) ++counts[type];
    for (std::size_t type = 0; type < counts.size(); ++type) {
      if (counts[type] > 0) contents.cell_types[static_cast<CellType>(type)] += counts[type];
    }
  }

  void add_coordinates(int axis, const AnyArray& values, int components, int component) const {
    contents.bounds[axis].include(extremes_of(values, components, component));
    contents.point_type = std::max(contents.point_type, values.type());
  }

  Contents& contents;
};

void add_block_names(const Block& block, const std::string& path, std::vector<std::string>& names) {
  for (std::size_t i = 0; i < block.children.size(); ++i) {
    const Block& child = block.children[i];
    const std::string name = path + (child.name.empty() ? std::to_string(i) : child.name);
    if (child.dataset) names.push_back(name);
    add_block_names(child, name + '/', names);
  }
}

}  // namespace

Contents contents_of(const Block& data) {
  Contents contents{.size = size_of(data)};
  add_block_names(data, "", contents.block_names);
  for (const Dataset* leaf : data.leaves()) {
    std::visit(GeometryContents{contents}, leaf->geometry);
    if (const Extent* extent = extent_of(leaf->geometry)) {
      if (contents.size.blocks == 1) contents.dimensions = extent->size;
      if (leaf->cell_count() > 0) {
        contents.cell_types[cell_type_of_grid(leaf->geometry)] += leaf->cell_count();
      }
    }
    add_fields(contents.point_fields, leaf->point_fields);
    add_fields(contents.cell_fields, leaf->cell_fields);
    add_fields(contents.global_fields, leaf->global_fields);
  }
  return contents;
}

}  // namespace sluice
