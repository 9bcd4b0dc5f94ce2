#include <sluice/algorithms/spare_memory.hpp>
#include <sluice/data/cell_lists.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/cursor.hpp>
#include <sluice/io/common/field_collector.hpp>
#include <sluice/io/common/step.hpp>
#include <sluice/io/vtk/formats/hdf_handle.hpp>
#include <sluice/io/vtk/formats/read_hdf.hpp>
#include <sluice/io/vtk/formats/session.hpp>
#include <sluice/io/xml/names.hpp>

namespace sluice::io {
namespace {

/// The file holds something that only VTK's reader knows.
struct Unusual {};

/// The group /VTKHDF of a file. Paths are relative to it.
class HdfInput {
 public:
  explicit HdfInput(const std::filesystem::path& path)
      : file_(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT)),
        root_(H5Gopen2(file_, "VTKHDF", H5P_DEFAULT)) {}

  bool has(const std::string& path) const {
    return H5Lexists(root_, path.c_str(), H5P_DEFAULT) > 0;
  }

  /// Empty if there is no such attribute.
  std::string text(const std::string& path, std::string_view name) const {
    const HdfHandle attribute(
        H5Aopen_by_name(root_, path.c_str(), std::string(name).c_str(), H5P_DEFAULT, H5P_DEFAULT));
    if (attribute < 0) return {};
    const HdfHandle type(H5Aget_type(attribute));
    if (H5Tget_class(type) != H5T_STRING ||
        H5Sget_simple_extent_npoints(HdfHandle(H5Aget_space(attribute))) != 1) {
      throw Unusual();
    }
    std::string found(H5Tget_size(type), '\0');
    char* allocated = nullptr;
    H5Aread(attribute, type,
            H5Tis_variable_str(type) > 0 ? static_cast<void*>(&allocated) : found.data());
    if (allocated != nullptr) found = allocated;
    H5free_memory(allocated);
    return found.substr(0, found.find('\0'));
  }

  std::vector<std::string> members(const std::string& path) const {
    std::vector<std::string> names;
    const auto add = [](hid_t, const char* name, const H5L_info_t*, void* list) {
      static_cast<std::vector<std::string>*>(list)->emplace_back(name);
      return 0;
    };
    if (has(path) && H5Literate_by_name(root_, path.c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr,
                                        add, static_cast<void*>(&names), H5P_DEFAULT) < 0) {
      fail("{} is damaged", path);
    }
    return names;
  }

  /// Rows of an array, or all from `first` on, as `type` or else as they are stored.
  Field rows(const std::string& path, Id first, std::optional<Id> count,
             std::optional<ValueType> type = {}) const {
    const HdfHandle array(H5Dopen2(root_, path.c_str(), H5P_DEFAULT));
    if (array < 0) fail("{} is missing or damaged", path);
    const HdfHandle place(H5Dget_space(array));
    std::array<hsize_t, H5S_MAX_RANK> shape{0, 1};
    const int rank = H5Sget_simple_extent_dims(place, shape.data(), nullptr);
    if (rank < 1 || rank > 2 || shape[1] < 1 || shape[1] > INT32_MAX) throw Unusual();
    const auto stored = static_cast<Id>(shape[0]);
    const Id wanted = count.value_or(stored - first);
    if (first < 0 || wanted < 0 || wanted > stored - first) {
      fail("{} has {} rows, and not {} from row {} on", path, stored, wanted, first);
    }
    const auto width = static_cast<Id>(shape[1]);
    const ValueType result = type ? *type : type_of(array);
    const Id row_bytes = width * static_cast<Id>(size_of(result));
    check_fits_memory(checked_product(wanted, row_bytes));
    const AnyArray values(result, wanted * width);
    const Step step("read", wanted);
    const Id slab = std::max<Id>((Id{16} << 20) / row_bytes, 1);
    for (Id done = 0; done < wanted; done += slab) {
      const std::array<hsize_t, 2> start{static_cast<hsize_t>(first + done)};
      shape[0] = std::min(slab, wanted - done);
      H5Sselect_hyperslab(place, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr);
      // Ids that do not fit are clamped, and then fail validation.
      if (H5Dread(array, hdf_type(result), HdfHandle(H5Screate_simple(rank, shape.data(), nullptr)),
                  place, H5P_DEFAULT, bytes_for_writing(values) + done * row_bytes) < 0) {
        fail("{} is damaged, or packed with a filter that HDF5 lacks", path);
      }
      step.advance(shape[0]);
    }
    return {.values = values, .components = static_cast<int>(width)};
  }

  /// A count or an offset.
  Id number(const std::string& path, Id row, Id column = 0) const {
    const AnyArray values = rows(path, row, 1, ValueType::int64).values;
    if (column >= values.size()) fail("{} has only {} columns", path, values.size());
    return checked_product(IdView(values)[column], 1);
  }

 private:
  static ValueType type_of(hid_t array) {
    const HdfHandle native(H5Tget_native_type(HdfHandle(H5Dget_type(array)), H5T_DIR_ASCEND));
    for (int number = 0; number <= static_cast<int>(ValueType::float64); ++number) {
      const auto type = static_cast<ValueType>(number);
      if (H5Tequal(native, hdf_type(type)) > 0) return type;
    }
    throw Unusual();
  }

  HdfHandle file_;
  HdfHandle root_;
};

/// The parts of one step lie one after another in the same arrays.
class HdfMeshReader {
 public:
  HdfMeshReader(const std::filesystem::path& path, const ReadOptions& options)
      : file_(path), options_(options), step_(static_cast<Id>(options.step)) {
    const std::string type = file_.text(".", "Type");
    if (type == "PolyData") lists_ = {{"Vertices/"}, {"Lines/"}, {"Polygons/"}, {"Strips/"}};
    if (type == "UnstructuredGrid") lists_ = {{""}};
    if (lists_.empty() || file_.has("NumberOfFaces")) throw Unusual();
  }

  Block read() {
    const Id first = start("PartOffsets");
    const Id parts = file_.has("Steps/NumberOfParts") ? file_.number("Steps/NumberOfParts", step_)
                     : is_series_ ? throw Unusual()
                                  : file_.rows("NumberOfPoints", 0, {}).values.size();
    const Fields globals = global_fields();
    Block tree;
    for (Id part = first; part < first + parts; ++part) {
      tree.children.push_back({.dataset = read_part(part)});
      tree.children.back().dataset->global_fields = globals;
    }
    return parts == 1 ? tree.children[0] : tree;
  }

 private:
  struct List {
    std::string group;
    /// How many the step's earlier parts have.
    Id cells = 0;
    Id ids = 0;
  };

  Id start(const std::string& name, Id column = 0) const {
    if (!is_series_) return 0;
    if (!file_.has("Steps/" + name)) throw Unusual();
    return file_.number("Steps/" + name, step_, column);
  }

  Fields global_fields() const {
    Fields fields;
    for (const std::string& name : file_.members("FieldData")) {
      std::optional<Id> tuples;
      if (is_series_) tuples = start("FieldDataSizes/" + name, 1);
      Field field = file_.rows("FieldData/" + name, start("FieldDataOffsets/" + name), tuples);
      if (is_series_ && field.components != start("FieldDataSizes/" + name)) throw Unusual();
      field.name = name;
      fields.push_back(std::move(field));
    }
    return fields;
  }

  Cells read_cells(int index, Id part, Id point_count) {
    List& list = lists_[index];
    const Id count = file_.number(list.group + "NumberOfCells", part);
    const Id size = file_.number(list.group + "NumberOfConnectivityIds", part);
    const Id first_cell =
        start("CellOffsets", index) + std::exchange(list.cells, list.cells + count);
    const Id first_id =
        start("ConnectivityIdOffsets", index) + std::exchange(list.ids, list.ids + size);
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

  Role role_of(const std::string& group, const std::string& name) const {
    const std::string own = file_.text(group + "/" + name, "Attribute");
    for (std::size_t role = 1; role < xml_role_names.size(); ++role) {
      if (equal_ignoring_case(own, xml_role_names[role]) ||
          file_.text(group, xml_role_names[role]) == name) {
        return static_cast<Role>(role);
      }
    }
    return Role::none;
  }

  void collect(FieldCollector& fields, Association association, Id earlier, Id count) const {
    const std::string group = association == Association::point ? "PointData" : "CellData";
    for (const std::string& name : file_.members(group)) {
      fields.add(association, {.name = name, .role = role_of(group, name)},
                 [=, this](Field& field) {
                   const Id first = start(fmt::format("{}Offsets/{}", group, name)) + earlier;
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
    const Field points = file_.rows("Points", start("PointOffsets") + points_, point_count);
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
  Id step_;
  bool is_series_ = file_.has("Steps");
  std::vector<List> lists_;
  /// How many the step's earlier parts have.
  Id points_ = 0;
  Id cells_ = 0;
};

}  // namespace

std::optional<Block> read_hdf_mesh(const std::filesystem::path& path, const ReadOptions& options) {
  const auto lock = lock_libraries();
  try {
    return HdfMeshReader(path, options).read();
  } catch (const Unusual&) {
    return std::nullopt;
  }
}

}  // namespace sluice::io
