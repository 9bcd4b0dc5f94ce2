#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/algorithms/error.hpp>
#include <sluice/data/append.hpp>
#include <sluice/data/cell_lists.hpp>
#include <sluice/data/explicit_mesh.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/data/validate.hpp>

#include <cstring>
#include <map>
#include <set>
#include <utility>

namespace sluice {
namespace {

Id tuple_count(const Dataset& dataset, Association association) {
  return association == Association::point ? dataset.point_count() : dataset.cell_count();
}

/// A field of the whole, without values yet, and the values that each part has for it.
struct SharedField {
  Field field;
  std::vector<AnyArray> values;
};

/// Makes the parts' positions refer to one list of strings.
void pool_strings(SharedField& shared, std::span<const Field* const> fields) {
  auto pool = std::make_shared<std::vector<std::string>>();
  for (std::size_t part = 0; part < fields.size(); ++part) {
    if (shared.values[part].empty()) continue;
    shared.values[part] = concatenate({shared.values[part]}, std::array<Id, 1>{std::ssize(*pool)});
    pool->insert(pool->end(), fields[part]->strings->begin(), fields[part]->strings->end());
  }
  shared.field.strings = std::move(pool);
}

std::optional<SharedField> share(std::span<const Field* const> fields, std::span<const Id> tuples) {
  const Field& model = **std::ranges::find_if(fields, [](auto* field) { return field != nullptr; });
  SharedField shared{model.with_values({})};
  for (std::size_t part = 0; part < fields.size(); ++part) {
    const Field* field = fields[part];
    if (tuples[part] == 0) {
      shared.values.emplace_back(model.values.type(), 0);
    } else if (field == nullptr && model.name == ghost::field_name) {
      shared.values.emplace_back(repeated(0, tuples[part]));
    } else if (field != nullptr && field->components == model.components &&
               field->holds_strings() == model.holds_strings()) {
      shared.values.push_back(field->values);
    } else {
      return std::nullopt;
    }
  }
  if (model.holds_strings()) pool_strings(shared, fields);
  return shared;
}

std::vector<SharedField> shared_fields(const std::vector<Dataset>& parts, Association association,
                                       std::vector<std::string>& left_out) {
  std::vector<std::string> names;
  std::map<std::string, std::vector<const Field*>> by_name;
  std::vector<Id> tuples;
  for (const Dataset& part : parts) {
    for (const Field& field : part.fields(association)) {
      const auto [entry, is_new] = by_name.try_emplace(field.name, parts.size());
      if (is_new) names.push_back(field.name);
      entry->second[tuples.size()] = &field;
    }
    tuples.push_back(tuple_count(part, association));
  }
  std::vector<SharedField> result;
  std::set<Role> roles;
  for (const std::string& name : names) {
    if (auto shared = share(by_name[name], tuples)) {
      if (!roles.insert(shared->field.role).second) shared->field.role = Role::none;
      result.push_back(std::move(*shared));
    } else {
      left_out.push_back(name);
    }
  }
  return result;
}

Fields first_global_fields(const std::vector<Dataset>& parts) {
  Fields fields;
  std::set<std::string> names;
  for (const Dataset& part : parts) {
    for (const Field& field : part.global_fields) {
      if (names.insert(field.name).second) fields.push_back(field);
    }
  }
  return fields;
}

Fields concatenate_fields(std::vector<SharedField> shared) {
  Fields fields;
  for (SharedField& one : shared) {
    fields.push_back(one.field.with_values(concatenate(std::move(one.values))));
  }
  return fields;
}

/// Whether surfaces, one after another, have their cells in a surface's order.
bool stays_in_order(const std::vector<Cells>& parts) {
  std::optional<SurfacePart> last;
  for (const Cells& cells : parts) {
    if (cells.count == 0) continue;
    const auto part_at = [&](Id cell) {
      return surface_part_of(cells.is_uniform() ? cells.uniform_type
                                                : CellType{cells.types.value_at(cell)});
    };
    if (part_at(0) < last) return false;
    last = part_at(cells.count - 1);
  }
  return true;
}

Extent cells_of(Extent extent) {
  const bool is_empty = extent.point_count() == 0;
  for (Id& size : extent.size) size = is_empty ? 0 : std::max<Id>(size - 1, 1);
  return extent;
}

Extent extent_around(const std::vector<Dataset>& pieces) {
  Extent whole;
  for (const Dataset& piece : pieces) {
    const Extent& extent = *extent_of(piece.geometry);
    if (extent.point_count() == 0) continue;
    if (whole.point_count() == 0) whole = extent;
    for (int axis = 0; axis < 3; ++axis) {
      const Id end =
          std::max(whole.first[axis] + whole.size[axis], extent.first[axis] + extent.size[axis]);
      whole.first[axis] = std::min(whole.first[axis], extent.first[axis]);
      whole.size[axis] = end - whole.first[axis];
    }
  }
  validate(whole);
  return whole;
}

/// Puts the pieces' tuples in their places in a whole box.
class Mosaic {
 public:
  explicit Mosaic(const Extent& whole) : whole_(whole) {}

  void add(const Extent& box, Array<std::uint8_t> ghosts) {
    tiles_.push_back({box, std::move(ghosts)});
  }

  void check_covered() const {
    Id supplied = 0;
    for (const Tile& tile : tiles_) supplied += tile.box.point_count();
    if (supplied >= whole_.point_count()) {
      auto covered = repeated(0, whole_.point_count());
      std::uint8_t* flag = covered.write(cpu());
      for (const Tile& tile : tiles_) {
        for_each_row(tile.box, [&](Id, Id to) { std::memset(flag + to, 1, tile.box.size[0]); });
      }
      if (std::ranges::count(covered.host(), 0) == 0) return;
    }
    throw Error("the pieces leave a gap in the grid");
  }

  AnyArray paste(std::vector<AnyArray> values, int components) const {
    const ValueType type = common_type(values);
    const std::size_t width = components * size_of(type);
    const AnyArray result(type, whole_.point_count() * components);
    std::byte* target = bytes_for_writing(result);
    for (std::size_t index = 0; index < tiles_.size(); ++index) {
      values[index] = converted(values[index], type);
      const std::byte* source = values[index].bytes().read(cpu());
      const Extent& box = tiles_[index].box;
      for_each_row(box, [&](Id from, Id to) {
        std::memcpy(target + to * width, source + from * width, box.size[0] * width);
      });
    }
    for (std::size_t index = 0; has_ghosts() && index < tiles_.size(); ++index) {
      paste_owned(tiles_[index], values[index].bytes().read(cpu()), target, width);
    }
    return result;
  }

 private:
  struct Tile {
    Extent box;
    Array<std::uint8_t> ghosts;
  };

  bool has_ghosts() const {
    return std::ranges::any_of(tiles_, [](const Tile& tile) { return !tile.ghosts.empty(); });
  }

  void paste_owned(const Tile& tile, const std::byte* source, std::byte* target,
                   std::size_t width) const {
    const std::uint8_t* flags = tile.ghosts.read(cpu());
    for_each_row(tile.box, [&](Id from, Id to) {
      for (Id step = 0; step < tile.box.size[0]; ++step) {
        if (flags != nullptr && (flags[from + step] & ghost::duplicate) != 0) continue;
        std::memcpy(target + (to + step) * width, source + (from + step) * width, width);
      }
    });
  }

  /// Calls `visit` with where each row begins in the box, and in the whole.
  void for_each_row(const Extent& box, FunctionRef<void(Id, Id)> visit) const {
    if (box.point_count() == 0) return;
    std::array<Id, 3> corner{};
    for (int axis = 0; axis < 3; ++axis) {
      corner[axis] = box.first[axis] - whole_.first[axis];
      if (corner[axis] + box.size[axis] > whole_.size[axis]) {
        throw Error("a piece is flat where the grid is not");
      }
    }
    for_each_chunk({"join pieces", 64}, box.size[1] * box.size[2], [&](Id begin, Id end) {
      for (Id row = begin; row < end; ++row) {
        const Id j = corner[1] + row % box.size[1];
        const Id k = corner[2] + row / box.size[1];
        visit(row * box.size[0], corner[0] + whole_.size[0] * (j + whole_.size[1] * k));
      }
    });
  }

  Extent whole_;
  std::vector<Tile> tiles_;
};

Mosaic mosaic_of(const std::vector<Dataset>& pieces, const Extent& whole, Association association) {
  const auto box = [&](const Extent& extent) {
    return association == Association::point ? extent : cells_of(extent);
  };
  Mosaic mosaic(box(whole));
  for (const Dataset& piece : pieces) {
    mosaic.add(box(*extent_of(piece.geometry)), ghost::flags(piece.fields(association)));
  }
  mosaic.check_covered();
  return mosaic;
}

AnyArray assemble_axis(const std::vector<Dataset>& pieces, const Extent& whole, int axis) {
  const auto along = [axis](const Extent& extent) {
    return Extent{{extent.size[axis], extent.point_count() > 0, 1}, {extent.first[axis], 0, 0}};
  };
  Mosaic mosaic(along(whole));
  std::vector<AnyArray> positions;
  for (const Dataset& piece : pieces) {
    const auto& grid = std::get<RectilinearGrid>(piece.geometry);
    mosaic.add(along(grid.extent), {});
    positions.push_back(grid.coordinates[axis]);
  }
  return mosaic.paste(positions, 1);
}

Geometry assemble_geometry(const std::vector<Dataset>& pieces, const Extent& whole,
                           const Mosaic& points) {
  if (const auto* first = std::get_if<Image>(&pieces[0].geometry)) {
    return Image{whole, first->origin, first->spacing, first->direction};
  }
  if (std::holds_alternative<RectilinearGrid>(pieces[0].geometry)) {
    return RectilinearGrid{whole, in_common_coordinates({assemble_axis(pieces, whole, 0),
                                                         assemble_axis(pieces, whole, 1),
                                                         assemble_axis(pieces, whole, 2)})};
  }
  std::vector<AnyArray> positions;
  positions.reserve(pieces.size());
  for (const Dataset& piece : pieces) positions.push_back(explicit_points(piece.geometry));
  return CurvilinearGrid{whole, points.paste(positions, 3)};
}

}  // namespace

Joined append(std::vector<Dataset> parts) {
  if (parts.empty()) return {};
  if (parts.size() == 1) return {std::move(parts[0])};
  Joined joined{{.global_fields = first_global_fields(parts)}};
  auto point_fields = shared_fields(parts, Association::point, joined.left_out);
  auto cell_fields = shared_fields(parts, Association::cell, joined.left_out);

  std::vector<AnyArray> points;
  std::vector<Cells> cells;
  std::vector<Id> shifts;
  Id point_count = 0;
  bool are_surfaces = true;
  for (const Dataset& part : std::exchange(parts, {})) {
    const Mesh mesh = explicit_mesh(part.geometry);
    are_surfaces = are_surfaces && mesh.is_surface;
    points.push_back(mesh.points);
    cells.push_back(mesh.cells);
    shifts.push_back(point_count);
    point_count += part.point_count();
  }
  const bool is_surface = are_surfaces && stays_in_order(cells);
  Dataset& whole = joined.dataset;
  whole.geometry = Mesh{concatenate(std::move(points)),
                        concatenate(std::move(cells), shifts, point_count), is_surface};
  whole.point_fields = concatenate_fields(std::move(point_fields));
  whole.cell_fields = concatenate_fields(std::move(cell_fields));
  if (are_surfaces) whole = as_surface(whole);
  return joined;
}

Joined assemble_grid(const std::vector<Dataset>& pieces) {
  if (pieces.size() == 1) return {pieces[0]};
  for (const Dataset& piece : pieces) {
    if (extent_of(piece.geometry) == nullptr ||
        piece.geometry.index() != pieces[0].geometry.index()) {
      throw Error("the pieces are not grids of one kind");
    }
  }
  const Extent whole = extent_around(pieces);
  Joined joined{{.global_fields = first_global_fields(pieces)}};
  const auto assemble_fields = [&](Association association, const Mosaic& mosaic) {
    Fields fields;
    for (const auto& [field, values] : shared_fields(pieces, association, joined.left_out)) {
      fields.push_back(field.with_values(mosaic.paste(values, field.components)));
    }
    return fields;
  };
  const Mosaic points = mosaic_of(pieces, whole, Association::point);
  joined.dataset.geometry = assemble_geometry(pieces, whole, points);
  joined.dataset.point_fields = assemble_fields(Association::point, points);
  joined.dataset.cell_fields =
      assemble_fields(Association::cell, mosaic_of(pieces, whole, Association::cell));
  return joined;
}

}  // namespace sluice
