#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/algorithms/error.hpp>
#include <sluice/data/cell_lists.hpp>
#include <sluice/data/host_arrays.hpp>

#include <fmt/format.h>

#include <atomic>
#include <cstring>
#include <utility>

namespace sluice {
namespace {

constexpr Id list_grain = Id{1} << 15;

/// The size that all lists have; 0 if they differ.
int common_size(const AnyArray& offsets) {
  const IdView first(offsets);
  const Id size = first[1];
  std::atomic<bool> differs = size > INT32_MAX;
  for_each_chunk({"compare cell sizes", list_grain}, offsets.size() - 1, [&](Id begin, Id end) {
    Id difference = 0;
    for (Id list = begin; list < end; ++list) difference |= (first[list + 1] - first[list]) ^ size;
    if (difference != 0) differs = true;
  });
  return differs ? 0 : static_cast<int>(size);
}

Cells uniform_layout(CellType type, int size, Id count) {
  return {.count = count, .uniform_type = type, .uniform_size = size};
}

/// The offsets of one set of lists after another.
AnyArray concatenate_offsets(std::span<const AnyArray> parts, ValueType type) {
  std::vector<AnyArray> ends{multiples(0, 1, type)};
  std::vector<Id> shifts{0};
  Id total = 0;
  for (const AnyArray& offsets : parts) {
    ends.push_back(converted(slice(offsets, 1, offsets.size() - 1), type));
    shifts.push_back(total);
    total += IdView(offsets)[offsets.size() - 1];
  }
  return concatenate(ends, shifts);
}

Cells concatenate_layouts(std::span<const Cells> parts, ValueType index_type) {
  Cells uniform = uniform_layout(parts[0].uniform_type, parts[0].uniform_size, 0);
  const auto is_alike = [&](const Cells& part) {
    return part.is_uniform() && part.uniform_type == uniform.uniform_type &&
           part.uniform_size == uniform.uniform_size;
  };
  for (const Cells& part : parts) uniform.count += part.count;
  if (std::ranges::all_of(parts, is_alike)) return uniform;

  std::vector<AnyArray> types;
  std::vector<AnyArray> offsets;
  for (const Cells& part : parts) {
    types.emplace_back(types_of(part));
    offsets.push_back(point_lists(part).offsets);
  }
  return Cells::mixed(concatenate(types).as<std::uint8_t>(),
                      concatenate_offsets(offsets, index_type), {});
}

PolyhedronFaces concatenate_faces(std::span<const Cells> parts, std::span<const Id> shifts) {
  if (std::ranges::all_of(parts, [](const Cells& part) { return part.faces.empty(); })) return {};
  std::vector<AnyArray> first_face;
  std::vector<AnyArray> first_point;
  std::vector<AnyArray> point_ids;
  for (const Cells& part : parts) {
    const PolyhedronFaces& faces = part.faces;
    first_face.push_back(faces.empty() ? multiples(0, part.count + 1, ValueType::int64)
                                       : faces.first_face);
    if (!faces.empty()) first_point.emplace_back(faces.first_point);
    point_ids.emplace_back(faces.point_ids);
  }
  return {concatenate_offsets(first_face, ValueType::int64).as<Id>(),
          concatenate_offsets(first_point, ValueType::int64).as<Id>(),
          concatenate(point_ids, shifts).as<Id>()};
}

void check_lists(const IdLists& lists, std::string_view what) {
  check_offsets(lists.offsets, what);
  const Id needed = IdView(lists.offsets)[lists.count()];
  if (needed != lists.ids.size()) {
    throw Error(fmt::format("the {} offsets end at {}, but there are {} ids", what, needed,
                            lists.ids.size()));
  }
}

}  // namespace

CellType cell_type_in(SurfacePart part, Id size) {
  switch (part) {
    case SurfacePart::vertices:
      return size == 1 ? CellType::vertex : CellType::poly_vertex;
    case SurfacePart::lines:
      return size == 2 ? CellType::line : CellType::polyline;
    case SurfacePart::polygons:
      if (size == 3) return CellType::triangle;
      return size == 4 ? CellType::quad : CellType::polygon;
    case SurfacePart::strips:
      break;
  }
  return CellType::triangle_strip;
}

std::optional<SurfacePart> surface_part_of(CellType type) {
  switch (type) {
    case CellType::vertex:
    case CellType::poly_vertex:
      return SurfacePart::vertices;
    case CellType::line:
    case CellType::polyline:
      return SurfacePart::lines;
    case CellType::triangle:
    case CellType::quad:
    case CellType::polygon:
      return SurfacePart::polygons;
    case CellType::triangle_strip:
      return SurfacePart::strips;
    default:
      return std::nullopt;
  }
}

void check_offsets(const AnyArray& offsets, std::string_view what) {
  const IdView first(offsets);
  if (offsets.empty() || first[0] != 0) {
    throw Error(fmt::format("the {} offsets do not begin with 0", what));
  }
  const auto falls = [&](Id list) { return first[list + 1] < first[list]; };
  std::atomic<bool> any_falls = false;
  for_each_chunk({"check offsets", list_grain}, offsets.size() - 1, [&](Id begin, Id end) {
    int found = 0;
    for (Id list = begin; list < end; ++list) found |= falls(list);
    if (found != 0) any_falls = true;
  });
  if (!any_falls) return;
  Id list = 0;
  while (!falls(list)) ++list;
  throw Error(fmt::format("the offsets are out of order: {} {} begins at {} and ends at {}", what,
                          list, first[list], first[list + 1]));
}

Cells lay_out_cells(const Array<std::uint8_t>& types, const AnyArray& offsets) {
  const Id count = std::max<Id>(offsets.size() - 1, 0);
  if (types.size() != count) {
    throw Error(fmt::format("there are {} cell types for {} cells", types.size(), count));
  }
  if (count == 0) return {};
  check_offsets(offsets, "cell");
  const auto type = types.host();
  if (std::equal(type.begin() + 1, type.end(), type.begin())) {
    const int size = common_size(offsets);
    if (size > 0) return uniform_layout(static_cast<CellType>(type[0]), size, count);
  }
  return Cells::mixed(types, offsets, {});
}

Cells lay_out_cells(SurfacePart part, const AnyArray& offsets) {
  const Id count = offsets.size() - 1;
  if (count <= 0) return {};
  check_offsets(offsets, "cell");
  const int size = common_size(offsets);
  if (size > 0) return uniform_layout(cell_type_in(part, size), size, count);

  Array<std::uint8_t> types(count);
  std::uint8_t* type = types.write(cpu());
  const IdView first(offsets);
  for_each_chunk({"find cell types", list_grain}, count, [&](Id begin, Id end) {
    for (Id cell = begin; cell < end; ++cell) {
      type[cell] = static_cast<std::uint8_t>(cell_type_in(part, first[cell + 1] - first[cell]));
    }
  });
  return Cells::mixed(types, offsets, {});
}

Id connectivity_size(const Cells& cells) {
  return cells.is_uniform() ? cells.count * cells.uniform_size : IdView(cells.offsets)[cells.count];
}

Cells with_connectivity(Cells cells, const AnyArray& connectivity) {
  if (connectivity.size() != connectivity_size(cells)) {
    throw Error(fmt::format("the cells need {} point ids, but there are {}",
                            connectivity_size(cells), connectivity.size()));
  }
  if (cells.count == 0) return {};
  cells.connectivity = connectivity;
  cells.offsets = cells.is_uniform() ? AnyArray() : converted(cells.offsets, connectivity.type());
  return cells;
}

Cells concatenate(std::vector<Cells> parts, std::span<const Id> shifts, Id point_count) {
  std::vector<Id> kept_shifts;
  Id id_count = 0;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    if (parts[part].count > 0) kept_shifts.push_back(shifts[part]);
    id_count += parts[part].connectivity.size();
  }
  std::erase_if(parts, [](const Cells& part) { return part.count == 0; });
  if (parts.empty()) return {};
  if (parts.size() == 1 && kept_shifts[0] == 0) return parts[0];

  const ValueType type = index_type_for(std::max(point_count, id_count));
  Cells cells = concatenate_layouts(parts, type);
  cells.faces = concatenate_faces(parts, kept_shifts);
  std::vector<AnyArray> ids;
  ids.reserve(parts.size());
  for (Cells& part : parts) ids.push_back(converted(std::exchange(part, {}).connectivity, type));
  cells.connectivity = concatenate(std::move(ids), kept_shifts);
  return cells;
}

Cells surface_cells(const std::array<Cells, 4>& parts) {
  const bool is_wide = std::ranges::any_of(
      parts, [](const Cells& part) { return part.index_type() == ValueType::int64; });
  return concatenate({parts.begin(), parts.end()}, std::array<Id, 4>{}, is_wide ? INT64_MAX : 0);
}

PolyhedronFaces gather_faces(const IdLists& faces, const IdLists& cells) {
  check_lists(faces, "face");
  check_lists(cells, "polyhedron");
  const IdView face_ids(cells.ids);
  const IdView first(faces.offsets);
  const IdView points(faces.ids);
  std::vector<Id> first_point{0};
  for (Id use = 0; use < cells.ids.size(); ++use) {
    const Id face = face_ids[use];
    if (face < 0 || face >= faces.count()) {
      throw Error(fmt::format("a polyhedron uses face {} of {} faces", face, faces.count()));
    }
    first_point.push_back(first_point.back() + first[face + 1] - first[face]);
  }
  if (first_point.back() > 2 * faces.ids.size()) {
    throw Error("faces are shared by more than two polyhedra");
  }
  Array<Id> point_ids(first_point.back());
  Id* target = point_ids.write(cpu());
  for (Id use = 0; use < cells.ids.size(); ++use) {
    for (Id at = first[face_ids[use]]; at < first[face_ids[use] + 1]; ++at) *target++ = points[at];
  }
  return {converted(cells.offsets, ValueType::int64).as<Id>(), Array<Id>::copy_of(first_point),
          point_ids};
}

std::size_t FaceStreamReader::add_polyhedron(std::span<const Id> stream) {
  std::size_t used = 0;
  const auto take_count = [&] {
    if (used == stream.size() || static_cast<std::size_t>(stream[used]) >= stream.size() - used) {
      throw Error(fmt::format("cell {} is a polyhedron without a whole list of faces",
                              first_face_.size() - 1));
    }
    return stream[used++];
  };
  const Id faces = take_count();
  for (Id face = 0; face < faces; ++face) {
    const Id size = take_count();
    const auto points = stream.subspan(used, size);
    point_ids_.insert(point_ids_.end(), points.begin(), points.end());
    first_point_.push_back(std::ssize(point_ids_));
    used += size;
  }
  first_face_.push_back(first_face_.back() + faces);
  return used;
}

PolyhedronFaces FaceStreamReader::faces() const {
  if (first_face_.back() == 0) return {};
  return {Array<Id>::copy_of(first_face_), Array<Id>::copy_of(first_point_),
          Array<Id>::copy_of(point_ids_)};
}

IdLists face_streams(const PolyhedronFaces& faces) {
  const auto first_face = faces.first_face.host();
  const auto first_point = faces.first_point.host();
  const auto points = faces.point_ids.host();
  std::vector<Id> offsets{0};
  std::vector<Id> stream;
  for (std::size_t cell = 0; cell + 1 < first_face.size(); ++cell) {
    const Id count = first_face[cell + 1] - first_face[cell];
    if (count > 0) stream.push_back(count);
    for (Id face = first_face[cell]; face < first_face[cell + 1]; ++face) {
      stream.push_back(first_point[face + 1] - first_point[face]);
      stream.insert(stream.end(), points.begin() + first_point[face],
                    points.begin() + first_point[face + 1]);
    }
    offsets.push_back(std::ssize(stream));
  }
  return {Array<Id>::copy_of(offsets), Array<Id>::copy_of(stream)};
}

AnyArray multiples(Id step, Id count, ValueType type) {
  return with_index_type(type, [&]<class Index>() -> AnyArray {
    Array<Index> result(count);
    Index* target = result.write(cpu());
    for_each_chunk({"number", list_grain}, count, [&](Id begin, Id end) {
      for (Id index = begin; index < end; ++index) target[index] = static_cast<Index>(index * step);
    });
    return result;
  });
}

bool has_cell_of(const Cells& cells, CellType type) {
  if (cells.is_uniform()) return cells.count > 0 && cells.uniform_type == type;
  return std::memchr(cells.types.read(cpu()), static_cast<int>(type), cells.count) != nullptr;
}

IdLists point_lists(const Cells& cells) {
  if (!cells.is_uniform()) return {cells.offsets, cells.connectivity};
  const ValueType type = common_type(cells.index_type(), index_type_for(cells.connectivity.size()));
  return {multiples(cells.uniform_size, cells.count + 1, type),
          converted(cells.connectivity, type)};
}

Array<std::uint8_t> types_of(const Cells& cells) {
  if (!cells.is_uniform()) return cells.types;
  return repeated(static_cast<std::uint8_t>(cells.uniform_type), cells.count);
}

std::array<IdLists, 4> surface_lists(const Cells& cells) {
  const IdLists all = point_lists(cells);
  const IdView first(all.offsets);
  const auto types = cells.types.host();
  std::array<IdLists, 4> lists;
  Id begin = 0;
  for (const SurfacePart part : surface_parts) {
    const auto is_not_later = [&](auto type) {
      return surface_part_of(static_cast<CellType>(type)) <= part;
    };
    Id end = std::ranges::partition_point(types, is_not_later) - types.begin();
    if (cells.is_uniform() && is_not_later(cells.uniform_type)) end = cells.count;
    const std::vector offsets{slice(all.offsets, begin, end - begin + 1)};
    lists[static_cast<int>(part)] = {concatenate(offsets, std::array{-first[begin]}),
                                     slice(all.ids, first[begin], first[end] - first[begin])};
    begin = end;
  }
  return lists;
}

}  // namespace sluice
