#include <sluice/algorithms/spare_memory.hpp>
#include <sluice/data/cell_lists.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/field_collector.hpp>
#include <sluice/io/vtk/formats/hdf_input.hpp>
#include <sluice/io/vtk/formats/read_hdf.hpp>
#include <sluice/io/vtk/formats/session.hpp>

#include <numeric>

namespace sluice::io {
namespace {

/// The parts of one step lie one after another in the same arrays.
class HdfMeshReader {
 public:
  HdfMeshReader(const HdfGroup& group, const ReadOptions& options)
      : file_(group.file, group.path, options.step), options_(options) {
    const std::string type = file_.text(".", "Type");
    if (type == "PolyData") lists_ = {{"Vertices/"}, {"Lines/"}, {"Polygons/"}, {"Strips/"}};
    if (type == "UnstructuredGrid") lists_ = {{""}};
    if (lists_.empty() || file_.has("NumberOfFaces")) throw Unusual();
  }

  /// Each block is a part.
  Block read(Span parts) {
    pass_over(parts.begin);
    const Fields globals = file_.global_fields();
    Block tree{.children = std::vector<Block>(part_count())};
    for (Id part = parts.begin; part < std::min<Id>(parts.end, std::ssize(tree.children)); ++part) {
      Dataset& dataset = tree.children[part].dataset.emplace(read_part(first_part() + part));
      dataset.global_fields = globals;
    }
    return tree.children.size() == 1 ? tree.children[0] : tree;
  }

  /// Throws Unusual for what `read` would.
  HdfParts describe() const {
    file_.global_fields();
    HdfParts parts;
    const auto tuple_bytes = [&](Association association) {
      Id bytes = 0;
      const std::string group = association == Association::point ? "PointData" : "CellData";
      for (const std::string& name : file_.members(group)) {
        const Field field{name, {}, 1, file_.role_of(group, name)};
        const Field stored = file_.rows(fmt::format("{}/{}", group, name), 0, 0);
        if (FieldCollector(options_).wants(association, field)) {
          bytes += stored.components * static_cast<Id>(size_of(stored.values.type()));
        }
        parts.tell_of_neighbours =
            parts.tell_of_neighbours || name == ghost::field_name ||
            (association == Association::point && field.role == Role::global_ids);
      }
      return bytes;
    };
    parts.bytes.resize(part_count());
    const auto add = [&](const std::string& counts, Id bytes_each) {
      const std::vector<Id> numbers = counts_of(counts, part_count());
      for (Id part = 0; part < std::ssize(numbers); ++part)
        parts.bytes[part] += checked_product(numbers[part], bytes_each);
    };
    add("NumberOfPoints", 3 * Id{sizeof(float)} + tuple_bytes(Association::point));
    for (const List& list : lists_) {
      add(list.group + "NumberOfCells", tuple_bytes(Association::cell));
      add(list.group + "NumberOfConnectivityIds", sizeof(std::int32_t));
    }
    return parts;
  }

 private:
  struct List {
    std::string group;
    /// How many the step's earlier parts have.
    Id cells = 0;
    Id ids = 0;
  };

  Id first_part() const { return file_.start("PartOffsets"); }

  Id part_count() const {
    const Id stored = file_.rows("NumberOfPoints", 0, {}).values.size();
    const Id count = file_.is_series() ? file_.start("NumberOfParts") : stored;
    if (count > stored) fail("a step has {} parts, and the file {}", count, stored);
    return count;
  }

  /// Of the step's first parts.
  std::vector<Id> counts_of(const std::string& path, Id parts) const {
    const Array<Id> counts =
        file_.rows(path, first_part(), parts, ValueType::int64).values.as<Id>();
    return {counts.host().begin(), counts.host().begin() + parts};
  }

  void pass_over(Id parts) {
    const auto total = [&](const std::string& path) {
      const std::vector<Id> counts = counts_of(path, parts);
      return std::accumulate(counts.begin(), counts.end(), Id{0}, [](Id sum, Id count) {
        return checked_product(sum + checked_product(count, 1), 1);
      });
    };
    points_ = total("NumberOfPoints");
    for (List& list : lists_) {
      list.cells = total(list.group + "NumberOfCells");
      list.ids = total(list.group + "NumberOfConnectivityIds");
      cells_ += list.cells;
    }
  }

  Cells read_cells(int index, Id part, Id point_count) {
    List& list = lists_[index];
    const Id count = file_.number(list.group + "NumberOfCells", part);
    const Id size = file_.number(list.group + "NumberOfConnectivityIds", part);
    const Id first_cell =
        file_.start("CellOffsets", index) + std::exchange(list.cells, list.cells + count);
    const Id first_id =
        file_.start("ConnectivityIdOffsets", index) + std::exchange(list.ids, list.ids + size);
    if (count == 0) return {};
    const ValueType type = index_type_for(std::max(size, point_count));
    AnyArray offsets =
        file_.rows(list.group + "Offsets", first_cell + part, count + 1, type).values;
    const Cells layout =
        is_surface() ? lay_out_cells(surface_parts[index], offsets)
                     : lay_out_cells(file_.rows("Types", first_cell, count, ValueType::uint8)
                                         .values.as<std::uint8_t>(),
                                     offsets);
    offsets = {};
    release_spare_host_memory();
    return with_connectivity(layout,
                             file_.rows(list.group + "Connectivity", first_id, size, type).values);
  }

  void collect(FieldCollector& fields, Association association, Id earlier, Id count) const {
    const std::string group = association == Association::point ? "PointData" : "CellData";
    for (const std::string& name : file_.members(group)) {
      fields.add(association, {.name = name, .role = file_.role_of(group, name)},
                 [=, this](Field& field) {
                   const Id first = file_.start(fmt::format("{}Offsets/{}", group, name)) + earlier;
                   const Field stored = file_.rows(fmt::format("{}/{}", group, name), first, count);
                   field.values = stored.values;
                   field.components = stored.components;
                 });
    }
  }

  Dataset read_part(Id part) {
    const Id point_count = file_.number("NumberOfPoints", part);
    std::array<Cells, 4> cells;
    for (int list = 0; list < std::ssize(lists_); ++list)
      cells[list] = read_cells(list, part, point_count);
    Mesh mesh{.cells = is_surface() ? surface_cells(cells) : cells[0], .is_surface = is_surface()};
    cells = {};
    const Field points = file_.rows("Points", file_.start("PointOffsets") + points_, point_count);
    if (points.components != 3) throw Unusual();
    mesh.points = as_coordinates(points.values);
    FieldCollector fields(options_);
    collect(fields, Association::point, std::exchange(points_, points_ + point_count), point_count);
    collect(fields, Association::cell, std::exchange(cells_, cells_ + mesh.cells.count),
            mesh.cells.count);
    return fields.finish(mesh);
  }

  bool is_surface() const { return lists_.size() > 1; }

  HdfInput file_;
  const ReadOptions& options_;
  std::vector<List> lists_;
  /// How many the step's earlier parts have.
  Id points_ = 0;
  Id cells_ = 0;
};

}  // namespace

std::optional<Block> read_hdf_mesh(const HdfGroup& group, const ReadOptions& options, Span parts) {
  const auto lock = lock_libraries();
  try {
    return HdfMeshReader(group, options).read(parts);
  } catch (const Unusual&) {
    return std::nullopt;
  }
}

std::optional<HdfParts> describe_hdf_mesh(const HdfGroup& group, const ReadOptions& options) {
  const auto lock = lock_libraries();
  try {
    return HdfMeshReader(group, options).describe();
  } catch (const Unusual&) {
    return std::nullopt;
  }
}

}  // namespace sluice::io
