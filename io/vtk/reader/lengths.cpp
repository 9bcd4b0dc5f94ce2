#include <sluice/io/common/cursor.hpp>
#include <sluice/io/vtk/reader/readers.hpp>

#include <vtk_netcdf.h>
#include <vtk_tiff.h>

#include <cstring>
#include <utility>

namespace sluice::io {
namespace {

using Name = std::array<char, NC_MAX_NAME + 1>;

/// Walks the header of a classic netCDF file, since the library does not say where a variable
/// begins.
class NetcdfLayout {
 public:
  NetcdfLayout(int file, std::string_view bytes) : file_(file), bytes_(bytes) {}

  /// Where the last value ends.
  Id length() {
    int dimensions = 0;
    int variables = 0;
    nc_inq(file_, &dimensions, &variables, nullptr, &record_axis_);
    position_ = 2 * word + 2 * count_bytes_;
    lengths_.resize(dimensions);
    for (int dimension = 0; dimension < dimensions; ++dimension) {
      nc_inq_dim(file_, dimension, name_.data(), &lengths_[dimension]);
      position_ += name_bytes() + count_bytes_;
    }
    pass_attributes(NC_GLOBAL);
    position_ += word + count_bytes_;
    for (int variable = 0; variable < variables; ++variable) pass_variable(variable);
    const Id records = record_axis_ < 0 ? 0 : static_cast<Id>(lengths_.at(record_axis_));
    if (records == 0) return fixed_end_;
    // A lone record variable is not padded.
    const Id stride = record_variables_ == 1 ? last_record_bytes_ : record_bytes_;
    return std::max(fixed_end_, first_record_end_ + checked_product(records - 1, stride));
  }

 private:
  static constexpr Id word = 4;

  static Id padded(Id bytes) { return divide_rounding_up(bytes, word) * word; }
  Id name_bytes() const {
    return count_bytes_ + padded(static_cast<Id>(std::strlen(name_.data())));
  }

  Id value_bytes(nc_type type, std::size_t count) const {
    std::size_t width = 0;
    nc_inq_type(file_, type, nullptr, &width);
    return checked_product(static_cast<Id>(count), static_cast<Id>(width));
  }

  void pass_attributes(int variable) {
    int count = 0;
    nc_inq_varnatts(file_, variable, &count);
    position_ += word + count_bytes_;
    for (int index = 0; index < count; ++index) {
      nc_type type = NC_CHAR;
      std::size_t length = 0;
      nc_inq_attname(file_, variable, index, name_.data());
      nc_inq_att(file_, variable, name_.data(), &type, &length);
      position_ += name_bytes() + word + count_bytes_ + padded(value_bytes(type, length));
    }
  }

  Id take_offset() {
    const ValueType type = bytes_[3] == 1 ? ValueType::int32 : ValueType::int64;
    const Id first = std::exchange(position_, position_ + size_of(type));
    if (position_ > std::ssize(bytes_)) fail("the file ends early, within its header");
    Id offset = 0;
    decode_numbers(bytes_.data() + first, {type, ByteOrder::big}, &offset, ValueType::int64, 1);
    return checked_product(offset, 1);
  }

  void pass_variable(int variable) {
    int rank = 0;
    nc_inq_varndims(file_, variable, &rank);
    std::vector<int> axes(rank);
    nc_type type = NC_CHAR;
    nc_inq_var(file_, variable, name_.data(), &type, nullptr, axes.data(), nullptr);
    position_ += name_bytes() + (rank + 2) * count_bytes_ + word;
    pass_attributes(variable);
    const bool has_records = std::erase(axes, record_axis_) > 0;
    Id size = value_bytes(type, 1);
    for (const int axis : axes) size = checked_product(size, static_cast<Id>(lengths_.at(axis)));
    Id& end = has_records ? first_record_end_ : fixed_end_;
    end = std::max(end, take_offset() + size);
    if (!has_records) return;
    ++record_variables_;
    record_bytes_ = checked_product(record_bytes_ + padded(size), 1);
    last_record_bytes_ = size;
  }

  int file_;
  std::string_view bytes_;
  Id count_bytes_ = bytes_[3] == 5 ? 2 * word : word;
  Name name_{};
  Id position_ = 0;
  std::vector<std::size_t> lengths_;
  int record_axis_ = -1;
  int record_variables_ = 0;
  Id record_bytes_ = 0;
  Id last_record_bytes_ = 0;
  Id first_record_end_ = 0;
  Id fixed_end_ = 0;
};

}  // namespace

void check_tiff_length(const std::filesystem::path& path) {
  const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(path.c_str(), "r"), TIFFClose);
  if (!tiff) fail("the header is damaged or cut short");
  const std::uint64_t size = std::filesystem::file_size(path);
  for (int page = 1;; ++page) {
    TIFF* open = tiff.get();
    const auto parts = TIFFIsTiled(open) != 0 ? TIFFNumberOfTiles(open) : TIFFNumberOfStrips(open);
    for (std::uint32_t part = 0; part < parts; ++part) {
      const std::uint64_t first = TIFFGetStrileOffset(open, part);
      if (first > size || TIFFGetStrileByteCount(open, part) > size - first) {
        fail("the file ends early, within page {}", page);
      }
    }
    if (TIFFLastDirectory(open) != 0) return;
    if (TIFFReadDirectory(open) == 0) fail("page {} is damaged or cut off", page + 1);
  }
}

void check_netcdf_length(const std::filesystem::path& path) {
  const InputFile input(path);
  if (!input.bytes().starts_with("CDF")) return;
  int file = 0;
  // An absolute path cannot be taken for the address of a server.
  const int status = nc_open(std::filesystem::absolute(path).c_str(), NC_NOWRITE, &file);
  if (status != NC_NOERR) fail("the header is damaged or cut short: {}", nc_strerror(status));
  const std::unique_ptr<int, void (*)(int*)> closer(&file, [](int* open) { nc_close(*open); });
  const Id needed = NetcdfLayout(file, input.bytes()).length();
  if (std::ssize(input.bytes()) < needed) {
    fail("the file ends early: it has {} of {} bytes", input.bytes().size(), needed);
  }
}

}  // namespace sluice::io
