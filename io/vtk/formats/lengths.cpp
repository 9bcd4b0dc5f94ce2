#include <sluice/io/collections/collections.hpp>
#include <sluice/io/common/cursor.hpp>
#include <sluice/io/vtk/formats/readers.hpp>

#include <vtk_netcdf.h>
#include <vtk_tiff.h>

#include <cstring>

namespace sluice::io {
namespace {

using Name = std::array<char, NC_MAX_NAME + 1>;

/// The header is made of 4-byte words.
constexpr Id word = 4;

Id padded(Id bytes) {
  return divide_rounding_up(bytes, word) * word;
}

Id name_bytes(const Name& name) {
  return word + padded(static_cast<Id>(std::strlen(name.data())));
}

Id value_bytes(int file, nc_type type, std::size_t count) {
  std::size_t width = 0;
  nc_inq_type(file, type, nullptr, &width);
  return checked_product(static_cast<Id>(count), static_cast<Id>(width));
}

Id attribute_bytes(int file, int variable) {
  int count = 0;
  nc_inq_varnatts(file, variable, &count);
  Id bytes = 2 * word;
  for (int index = 0; index < count; ++index) {
    Name name{};
    nc_type type = NC_CHAR;
    std::size_t length = 0;
    nc_inq_attname(file, variable, index, name.data());
    nc_inq_att(file, variable, name.data(), &type, &length);
    bytes += name_bytes(name) + 2 * word + padded(value_bytes(file, type, length));
  }
  return bytes;
}

/// The header and the values, without the padding that may lie between them.
Id least_length(int file, Id offset_bytes) {
  int dimensions = 0;
  int variables = 0;
  nc_inq(file, &dimensions, &variables, nullptr, nullptr);
  Id bytes = 6 * word + attribute_bytes(file, NC_GLOBAL);
  std::vector<std::size_t> lengths(dimensions);
  Name name{};
  for (int dimension = 0; dimension < dimensions; ++dimension) {
    nc_inq_dim(file, dimension, name.data(), &lengths[dimension]);
    bytes += name_bytes(name) + word;
  }
  for (int variable = 0; variable < variables; ++variable) {
    int rank = 0;
    nc_inq_varndims(file, variable, &rank);
    std::vector<int> axes(rank);
    nc_type type = NC_CHAR;
    nc_inq_var(file, variable, name.data(), &type, nullptr, axes.data(), nullptr);
    Id values = value_bytes(file, type, 1);
    for (const int axis : axes) values = checked_product(values, static_cast<Id>(lengths.at(axis)));
    bytes += name_bytes(name) + (3 + rank) * word + offset_bytes + attribute_bytes(file, variable);
    bytes = checked_product(bytes + values, 1);
  }
  return bytes;
}

void check_ensight_ending(const std::filesystem::path& path) {
  const InputFile file(path);
  const std::string_view bytes = file.bytes();
  const bool is_text = bytes.substr(0, 1024).find('\0') == std::string_view::npos;
  if (is_text ? !bytes.ends_with('\n') : bytes.size() % word != 0) {
    fail("the file ends early, within a {}", is_text ? "line" : "number");
  }
}

}  // namespace

void check_ensight_lengths(const std::filesystem::path& case_file) {
  const InputFile file(case_file);
  for (const std::string_view line : split_words(file.text(), "\r\n")) {
    const bool names_file = line.starts_with("model:") || line.find(" per node:") < line.size() ||
                            line.find(" per element:") < line.size();
    if (!names_file || line.starts_with('#')) continue;
    std::string name(split_words(line, " \t:\"").back());
    name.erase(
        std::unique(name.begin(), name.end(), [](char a, char b) { return a == '*' && b == '*'; }),
        name.end());
    const auto path = file.neighbour(name);
    const auto check = [](const auto& part) { in_file(part, [&] { check_ensight_ending(part); }); };
    if (path.filename().native().find('*') != std::string::npos) {
      for (const auto& step : in_file(path, [&] { return numbered_files(path); }))
        check(step.second);
    } else if (std::filesystem::exists(path)) {
      check(path);
    }
  }
}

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
  const Id needed = least_length(file, input.bytes().starts_with("CDF\x01") ? word : 2 * word);
  if (std::ssize(input.bytes()) < needed) {
    fail("the file ends early: it has {} of {} bytes", input.bytes().size(), needed);
  }
}

}  // namespace sluice::io
