#include <sluice/algorithms/monitor.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/messages.hpp>
#include <sluice/io/vtk/formats/hdf_file.hpp>
#include <sluice/io/vtk/formats/hdf_handle.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <ranges>
#include <utility>

namespace sluice::io {
namespace {

constexpr hsize_t chunk_bytes = 1 << 20;

template <class Status>
Status checked(Status status) {
  if (status >= 0) return status;
  const bool is_of_disk = errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO;
  fail("cannot be written: {}",
       is_of_disk ? std::generic_category().message(errno) : "HDF5 failed");
}

/// One that was made without fault.
struct Handle : HdfHandle {
  explicit Handle(hid_t id) : HdfHandle(checked(id)) {}
  void finish() { checked(close()); }
};

hid_t make_space(const std::vector<hsize_t>& shape, const hsize_t* limits = nullptr) {
  return H5Screate_simple(static_cast<int>(shape.size()), shape.data(), limits);
}

}  // namespace

HdfFile::HdfFile(const std::filesystem::path& path, bool compresses) : compresses_(compresses) {
  const Handle creation(H5Pcreate(H5P_FILE_CREATE));
  H5Pset_obj_track_times(creation, false);
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_fapl_sec2(access);
  file_ = checked(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation, access));
}

HdfFile::~HdfFile() {
  if (file_ >= 0) H5Fclose(file_);
}

int HdfFile::descriptor() const {
  void* handle = nullptr;
  checked(H5Fget_vfd_handle(file_, H5P_DEFAULT, &handle));
  return *static_cast<int*>(handle);
}

Id HdfFile::size() const {
  hsize_t bytes = 0;
  checked(H5Fget_filesize(file_, &bytes));
  return static_cast<Id>(bytes);
}

void HdfFile::reserve(Id bytes) {
  // For the unused ends of chunks, and for what describes them.
  const Id needed = size() + bytes + bytes / 8 + 4 * Id{chunk_bytes};
  if (needed <= reserved_) return;
  errno = posix_fallocate(descriptor(), reserved_, needed - reserved_);
  checked(-errno);
  reserved_ = needed;
}

void HdfFile::close() {
  checked(H5Fflush(file_, H5F_SCOPE_LOCAL));
  checked(ftruncate(descriptor(), size()));
  checked(H5Fclose(std::exchange(file_, -1)));
}

void HdfFile::add_group(const std::string& path) {
  reserve(0);
  const Handle creation(H5Pcreate(H5P_GROUP_CREATE));
  H5Pset_obj_track_times(creation, false);
  H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
  Handle(H5Gcreate2(file_, path.c_str(), H5P_DEFAULT, creation, H5P_DEFAULT)).finish();
}

void HdfFile::add_link(const std::string& path, const std::string& target) {
  checked(H5Lcreate_soft(target.c_str(), file_, path.c_str(), H5P_DEFAULT, H5P_DEFAULT));
}

void HdfFile::write_attribute(const std::string& path, const std::string& name, hid_t type,
                              hid_t space, const void* data) {
  const Handle owner(H5Oopen(file_, path.c_str(), H5P_DEFAULT));
  const Handle attribute(H5Acreate2(owner, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute, type, data));
}

void HdfFile::set_attribute(const std::string& path, const std::string& name,
                            const AnyArray& values) {
  write_attribute(path, name, hdf_type(values.type()),
                  Handle(make_space({static_cast<hsize_t>(values.size())})),
                  values.bytes().read(cpu()));
}

void HdfFile::set_attribute(const std::string& path, const std::string& name,
                            const std::string& text) {
  const Handle type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type, text.size()));
  H5Tset_strpad(type, H5T_STR_NULLPAD);
  write_attribute(path, name, type, Handle(H5Screate(H5S_SCALAR)), text.data());
}

void HdfFile::create_array(const std::string& path, const Stored& stored, hsize_t first_rows) {
  std::vector<hsize_t> limits = stored.shape;
  limits[0] = H5S_UNLIMITED;
  std::vector<hsize_t> chunk = stored.shape;
  // The first step of a series may be much smaller than those that follow.
  constexpr hsize_t least_rows = 128;
  chunk[0] = chunk.size() > 2 ? first_rows : std::max(first_rows, least_rows);
  hsize_t room = chunk_bytes / size_of(stored.type);
  for (hsize_t& size : std::views::reverse(chunk)) {
    // Chunks of one size, so that the last is not mostly empty.
    size =
        std::max<Id>(divide_rounding_up(size, std::max<Id>(divide_rounding_up(size, room), 1)), 1);
    room /= size;
  }
  const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_obj_track_times(creation, false);
  checked(H5Pset_chunk(creation, static_cast<int>(chunk.size()), chunk.data()));
  if (compresses_) checked(H5Pset_deflate(creation, 1));
  Handle(H5Dcreate2(file_, path.c_str(), hdf_type(stored.type),
                    Handle(make_space(stored.shape, limits.data())), H5P_DEFAULT, creation,
                    H5P_DEFAULT))
      .finish();
}

Id HdfFile::append(const std::string& path, const AnyArray& values, const std::vector<Id>& row) {
  std::vector<hsize_t> shape{0};
  shape.insert(shape.end(), row.begin(), row.end());
  hsize_t row_values = 1;
  for (const Id size : row) row_values *= size;
  const hsize_t rows = values.size() / row_values;
  const auto [entry, is_new] = arrays_.try_emplace(path, Stored{values.type(), shape});
  Stored& stored = entry->second;
  reserve(values.size() * static_cast<Id>(size_of(stored.type)));
  if (is_new) create_array(path, stored, rows);
  const hsize_t earlier = shape[0] = stored.shape[0];
  if (rows == 0) return static_cast<Id>(earlier);
  if (shape != stored.shape || common_type(stored.type, values.type()) != stored.type) {
    fail("{} changes in type or components between steps; write .pvd", path);
  }

  Handle array(H5Dopen2(file_, path.c_str(), H5P_DEFAULT));
  stored.shape[0] += rows;
  checked(H5Dset_extent(array, stored.shape.data()));
  const Handle place(H5Dget_space(array));
  const hsize_t row_bytes = row_values * size_of(values.type());
  const hsize_t slab = std::max<hsize_t>(8 * chunk_bytes / row_bytes, 1);
  std::vector<hsize_t> start(shape.size());
  for (hsize_t done = 0; done < rows; done += slab) {
    check_cancelled();
    start[0] = earlier + done;
    shape[0] = std::min(slab, rows - done);
    checked(
        H5Sselect_hyperslab(place, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr));
    checked(H5Dwrite(array, hdf_type(values.type()), Handle(make_space(shape)), place, H5P_DEFAULT,
                     values.bytes().read(cpu()) + done * row_bytes));
  }
  array.finish();
  return static_cast<Id>(earlier);
}

}  // namespace sluice::io
