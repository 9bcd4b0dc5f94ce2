#pragma once

#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/cursor.hpp>
#include <sluice/io/common/step.hpp>
#include <sluice/io/vtk/formats/hdf_handle.hpp>
#include <sluice/io/xml/names.hpp>

namespace sluice::io {

/// The file holds something that only VTK's reader knows.
struct Unusual {};

/// One step of a dataset's group in a file. Paths are relative to the group. The caller holds
/// lock_libraries().
class HdfInput {
 public:
  HdfInput(const std::filesystem::path& path, const std::string& group, std::size_t step)
      : file_(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT)),
        root_(H5Gopen2(file_, group.c_str(), H5P_DEFAULT)),
        step_(static_cast<Id>(step)) {}

  bool is_series() const { return is_series_; }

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

  std::vector<std::string> members(const std::string& path,
                                   H5_index_t order = H5_INDEX_NAME) const {
    std::vector<std::string> names;
    const auto add = [](hid_t, const char* name, const H5L_info_t*, void* list) {
      static_cast<std::vector<std::string>*>(list)->emplace_back(name);
      return 0;
    };
    if (has(path) && H5Literate_by_name(root_, path.c_str(), order, H5_ITER_INC, nullptr, add,
                                        static_cast<void*>(&names), H5P_DEFAULT) < 0) {
      fail("{} is damaged", path);
    }
    return names;
  }

  /// Leaves `values` as they are if the group has no such attribute.
  void read_attribute(const char* name, std::span<double> values) const {
    const HdfHandle attribute(H5Aopen(root_, name, H5P_DEFAULT));
    if (attribute < 0) return;
    if (H5Sget_simple_extent_npoints(HdfHandle(H5Aget_space(attribute))) != std::ssize(values) ||
        H5Aread(attribute, H5T_NATIVE_DOUBLE, values.data()) < 0) {
      throw Unusual();
    }
  }

  std::vector<hsize_t> shape_of(const std::string& path) const {
    const HdfHandle place(H5Dget_space(HdfHandle(H5Dopen2(root_, path.c_str(), H5P_DEFAULT))));
    std::vector<hsize_t> shape(std::max(H5Sget_simple_extent_ndims(place), 0));
    H5Sget_simple_extent_dims(place, shape.data(), nullptr);
    return shape;
  }

  /// The values in a box of an array of any rank.
  AnyArray box(const std::string& path, const std::vector<hsize_t>& corner,
               const std::vector<hsize_t>& size) const {
    const HdfHandle array(H5Dopen2(root_, path.c_str(), H5P_DEFAULT));
    const ValueType type = type_of(array);
    Id count = 1;
    for (const hsize_t side : size) count = checked_product(count, static_cast<Id>(side));
    const AnyArray values(type, count);
    if (count == 0) return values;
    const HdfHandle place(H5Dget_space(array));
    H5Sselect_hyperslab(place, H5S_SELECT_SET, corner.data(), nullptr, size.data(), nullptr);
    const HdfHandle room(H5Screate_simple(static_cast<int>(size.size()), size.data(), nullptr));
    if (H5Dread(array, hdf_type(type), room, place, H5P_DEFAULT, bytes_for_writing(values)) < 0) {
      fail("{} is damaged, or packed with a filter that HDF5 lacks", path);
    }
    return values;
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

  /// The step's entry in one of the arrays that say where the steps begin.
  Id start(const std::string& name, Id column = 0) const {
    if (!is_series_) return 0;
    if (!has("Steps/" + name)) throw Unusual();
    return number("Steps/" + name, step_, column);
  }

  Fields global_fields() const {
    Fields fields;
    for (const std::string& name : members("FieldData")) {
      std::optional<Id> tuples;
      if (is_series_) tuples = start("FieldDataSizes/" + name, 1);
      Field field = rows("FieldData/" + name, start("FieldDataOffsets/" + name), tuples);
      if (is_series_ && field.components != start("FieldDataSizes/" + name)) throw Unusual();
      field.name = name;
      fields.push_back(std::move(field));
    }
    return fields;
  }

  Role role_of(const std::string& group, const std::string& name) const {
    const std::string own = text(group + "/" + name, "Attribute");
    for (std::size_t role = 1; role < xml_role_names.size(); ++role) {
      if (equal_ignoring_case(own, xml_role_names[role]) ||
          text(group, xml_role_names[role]) == name) {
        return static_cast<Role>(role);
      }
    }
    return Role::none;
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
  Id step_;
  bool is_series_ = has("Steps");
};

}  // namespace sluice::io
