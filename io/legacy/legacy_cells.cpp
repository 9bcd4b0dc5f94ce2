#include <sluice/algorithms/monitor.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/step.hpp>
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

/// Before version 5 each cell's ids follow their number. This takes them apart as they come, and
/// only makes offsets from the first cell that differs in size.
class SizedLists {
 public:
  SizedLists(Id cell_count, Id id_count) : ids_(id_count), list_{.count = cell_count} {}

  /// False if a cell's size does not fit.
  bool add(std::span<const std::int32_t> numbers) {
    std::int32_t* ids = ids_.write(cpu());
    for (auto next = numbers.begin(); next != numbers.end();) {
      if (filled_ == end_ && !begin_cell(*next++)) return false;
      const Id count = std::min<Id>(end_ - filled_, numbers.end() - next);
      for (Id index = 0; index < count; ++index) ids[filled_ + index] = next[index];
      filled_ += count;
      next += count;
    }
    return true;
  }

  Id cells_begun() const { return cell_; }
  LegacyCells finish() {
    list_.ids = ids_;
    return list_;
  }

 private:
  bool begin_cell(std::int32_t size) {
    if (cell_ == list_.count || size < 0 || size > id_count_ - end_) return false;
    if (cell_ == 0) list_.uniform_size = size;
    if (offsets_ == nullptr && (size != list_.uniform_size || size == 0)) {
      list_.offsets = multiples(list_.uniform_size, list_.count + 1, ValueType::int32);
      offsets_ = list_.offsets.as<std::int32_t>().write(cpu());
    }
    end_ += size;
    ++cell_;
    if (offsets_ != nullptr) offsets_[cell_] = static_cast<std::int32_t>(end_);
    return true;
  }

  Array<std::int32_t> ids_;
  Id id_count_ = ids_.size();
  LegacyCells list_;
  std::int32_t* offsets_ = nullptr;
  Id cell_ = 0;
  /// How many ids have come, and where the current cell's end.
  Id filled_ = 0;
  Id end_ = 0;
};

LegacyCells read_sized_lists(LegacyInput& input, const std::string& section, Id count, Id size) {
  if (count > size) input.fail("{} cells do not fit in {} numbers", count, size);
  if (size > INT32_MAX)
    input.fail("{} numbers are too many for {} before version 5", size, section);
  LegacyArray batch{section, LegacyArray::Kind::numbers, ValueType::int32, ValueType::int32, size};
  input.end_heading(batch);
  // Passing over more numbers than the file has room for fails, and says how many there are.
  if (size > std::ssize(input.rest()) / (input.is_binary() ? 4 : 2) + 1) input.skip(batch);

  constexpr Id batch_size = Id{1} << 20;
  const Step step("read cells", size);
  SizedLists lists(count, size - count);
  for (Id done = 0; done < size; done += batch.count) {
    batch.count = std::min(batch_size, size - done);
    if (size > batch_size) batch.what = fmt::format("{}, from its number {} on,", section, done);
    Field numbers;
    input.read(batch, numbers);
    if (!lists.add(numbers.values.as<std::int32_t>().host())) {
      input.fail("the {} numbers of {} are not those of {} cells; they part at cell {}", size,
                 section, count, lists.cells_begun());
    }
    step.advance(batch.count);
  }
  input.metadata(1);
  return lists.finish();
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
  return read_sized_lists(input, section, count, size);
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
