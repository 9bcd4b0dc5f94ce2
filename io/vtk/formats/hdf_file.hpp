#pragma once

#include <sluice/algorithms/array.hpp>

#include <vtk_hdf5.h>

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace sluice::io {

/// An HDF5 file whose arrays grow at their ends. Paths are absolute. The caller holds
/// lock_libraries(), and every function throws Error. No time stamps are written.
class HdfFile {
 public:
  HdfFile(const std::filesystem::path& path, bool compresses);
  ~HdfFile();
  HdfFile(const HdfFile&) = delete;
  HdfFile& operator=(const HdfFile&) = delete;

  /// Its members keep the order in which they are made.
  void add_group(const std::string& path);
  void add_link(const std::string& path, const std::string& target);
  void set_attribute(const std::string& path, const std::string& name, const AnyArray& values);
  void set_attribute(const std::string& path, const std::string& name, const std::string& text);

  /// Adds rows of that shape to the array, which the first call makes. Returns how many it had.
  Id append(const std::string& path, const AnyArray& values, const std::vector<Id>& row = {});

  void close();

 private:
  struct Stored {
    ValueType type;
    std::vector<hsize_t> shape;
  };

  int descriptor() const;
  Id size() const;
  /// Takes room on the disk before HDF5 needs it. After a write of its own has failed, it cannot
  /// close the file, and complains or crashes when the process exits.
  void reserve(Id bytes);
  void create_array(const std::string& path, const Stored& stored, hsize_t first_rows);
  void write_attribute(const std::string& path, const std::string& name, hid_t type, hid_t space,
                       const void* data);

  hid_t file_;
  bool compresses_;
  Id reserved_ = 0;
  std::map<std::string, Stored> arrays_;
};

}  // namespace sluice::io
