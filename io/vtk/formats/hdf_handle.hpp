#pragma once

#include <sluice/algorithms/value_type.hpp>

#include <vtk_hdf5.h>

#include <utility>

namespace sluice::io {

/// Owns an identifier of any kind, which is negative if HDF5 failed to make it.
class HdfHandle {
 public:
  explicit HdfHandle(hid_t id) : id_(id) {}
  ~HdfHandle() { close(); }
  HdfHandle(const HdfHandle&) = delete;
  HdfHandle& operator=(const HdfHandle&) = delete;

  operator hid_t() const { return id_; }
  /// Negative if what was left to write could not be.
  int close() { return id_ < 0 ? 0 : H5Idec_ref(std::exchange(id_, -1)); }

 private:
  hid_t id_;
};

inline hid_t hdf_type(ValueType type) {
  const std::array types{H5T_NATIVE_INT8,  H5T_NATIVE_UINT8,  H5T_NATIVE_INT16, H5T_NATIVE_UINT16,
                         H5T_NATIVE_INT32, H5T_NATIVE_UINT32, H5T_NATIVE_INT64, H5T_NATIVE_UINT64,
                         H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE};
  return types[static_cast<int>(type)];
}

}  // namespace sluice::io
