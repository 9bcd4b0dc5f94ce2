#include <sluice/algorithms/monitor.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/legacy/legacy_cells.hpp>

#include <cstring>

namespace sluice::io {
namespace {

constexpr Id cells_between_checks = Id{1} << 16;

LegacyCells read_offsets_and_ids(LegacyInput& input, const std::string& section, Id offset_count,
                                 Id id_count, ValueType type) {
  const auto read_ids = [&](const char* part, Id count) {
    LegacyArray array = input.declare(fmt::format("the {} of {}", part, section), count);
    array.type = type;
    return input.numbers_of(array);
  };
  LegacyCells list{.offsets = read_ids("offsets", offset_count),
                   .count = std::max<Id>(offset_count - 1, 0)};
  // Offsets that say nothing are freed before the ids take their room.
  const Cells layout = lay_out_cells(SurfacePart::polygons, list.offsets);
  list.uniform_size = layout.uniform_size;
  list.offsets = layout.offsets;
  input.expect("CONNECTIVITY");
  list.ids = with_connectivity(layout, read_ids("connectivity", id_count)).connectivity;
  return list;
}

/// Before version 5 each cell's ids follow their number. The ids move to the front of the same
/// memory, and offsets are only made from the first cell that differs in size.
LegacyCells separate_sizes(const LegacyInput& input, const std::string& section,
                           Array<std::int32_t> numbers, Id cell_count) {
  std::int32_t* data = numbers.write(cpu());
  const Id total = numbers.size();
  LegacyCells list{.count = cell_count, .uniform_size = total > 0 ? data[0] : 0};
  std::int32_t* offsets = nullptr;
  Id read = 0;
  std::int32_t kept = 0;
  for (Id cell = 0; cell < cell_count; ++cell) {
    if (cell % cells_between_checks == 0) check_cancelled();
    if (read == total || data[read] < 0 || data[read] >= total - read) {
      input.fail("cell {} of {} does not fit in the {} numbers that {} declares", cell, cell_count,
                 total, section);
    }
    const std::int32_t size = data[read++];
    if (offsets == nullptr && (size != list.uniform_size || size == 0)) {
      list.offsets = multiples(cell == 0 ? 0 : list.uniform_size, cell_count + 1, ValueType::int32);
      offsets = list.offsets.as<std::int32_t>().write(cpu());
    }
    for (const Id end = read + size; read < end;) data[kept++] = data[read++];
    if (offsets != nullptr) offsets[cell + 1] = kept;
  }
  if (read != total) {
    input.fail("{} declares {} numbers, but its {} cells take {}", section, total, cell_count,
               read);
  }
  list.ids = slice(numbers, 0, kept);
  return list;
}

AnyArray offsets_of(const LegacyCells& list) {
  if (!list.offsets.empty()) return list.offsets;
  return multiples(list.uniform_size, list.count + 1, list.ids.type());
}

Cells with_polyhedra(const LegacyCells& list, const Array<std::uint8_t>& types) {
  const AnyArray stored_offsets = offsets_of(list);
  const IdView first(stored_offsets);
  const auto numbers = converted(list.ids, ValueType::int64).as<Id>();
  const auto own_numbers = [&, all = numbers.host()](Id cell) {
    return all.subspan(first[cell], first[cell + 1] - first[cell]);
  };
  const auto type = types.host();
  FaceStreamReader reader;
  for (Id cell = 0; cell < list.count; ++cell) {
    if (CellType{type[cell]} != CellType::polyhedron) {
      reader.add_other_cell();
    } else if (reader.add_polyhedron(own_numbers(cell)) != own_numbers(cell).size()) {
      fail("cell {} is a polyhedron, but its numbers are no list of faces", cell);
    }
  }
  const PolyhedronFaces faces = reader.faces();
  const Id* first_face = faces.first_face.read(cpu());
  const Id* first_point = faces.first_point.read(cpu());
  const Id* face_points = faces.point_ids.read(cpu());
  std::vector<Id> offsets{0};
  std::vector<Id> ids;
  for (Id cell = 0; cell < list.count; ++cell) {
    if (cell % cells_between_checks == 0) check_cancelled();
    if (faces.empty() || CellType{type[cell]} != CellType::polyhedron) {
      ids.insert(ids.end(), own_numbers(cell).begin(), own_numbers(cell).end());
    } else {
      const auto own = ids.insert(ids.end(), face_points + first_point[first_face[cell]],
                                  face_points + first_point[first_face[cell + 1]]);
      std::sort(own, ids.end());
      ids.erase(std::unique(own, ids.end()), ids.end());
    }
    offsets.push_back(std::ssize(ids));
  }
  Cells cells = with_connectivity(lay_out_cells(types, Array<Id>::copy_of(offsets)),
                                  converted(Array<Id>::copy_of(ids), list.ids.type()));
  cells.faces = faces;
  return cells;
}

}  // namespace

LegacyCells read_legacy_cells(LegacyInput& input, const std::string& section, Id point_count) {
  const Id count = input.count("the number of cells");
  const Id size = input.count("the size of the list of cells");
  if (input.take("OFFSETS")) {
    return read_offsets_and_ids(input, section, count, size,
                                index_type_for(std::max(size, point_count)));
  }
  if (count > size) input.fail("{} cells do not fit in {} numbers", count, size);
  if (size > INT32_MAX)
    input.fail("{} numbers are too many for {} before version 5", size, section);
  const LegacyArray array{section, LegacyArray::Kind::numbers, ValueType::int32, ValueType::int32,
                          size};
  return separate_sizes(input, section, input.numbers_of(array).as<std::int32_t>(), count);
}

Cells typed_cells(const LegacyCells& list, SurfacePart part) {
  if (list.count == 0) return {};
  if (!list.offsets.empty()) return with_connectivity(lay_out_cells(part, list.offsets), list.ids);
  return Cells::uniform(cell_type_in(part, list.uniform_size), list.uniform_size, list.ids);
}

Cells typed_cells(const LegacyCells& list, const Array<std::uint8_t>& types) {
  if (types.size() != list.count) {
    fail("there are {} CELL_TYPES for {} CELLS", types.size(), list.count);
  }
  if (list.count == 0) return {};
  const auto type = types.host();
  if (std::memchr(type.data(), static_cast<int>(CellType::polyhedron), type.size()) != nullptr) {
    return with_polyhedra(list, types);
  }
  if (list.offsets.empty() && std::equal(type.begin() + 1, type.end(), type.begin())) {
    return Cells::uniform(CellType{type[0]}, list.uniform_size, list.ids);
  }
  return with_connectivity(lay_out_cells(types, offsets_of(list)), list.ids);
}

}  // namespace sluice::io
