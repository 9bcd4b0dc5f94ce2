#pragma once

#include <sluice/io/common/input_file.hpp>
#include <sluice/io/common/output_files.hpp>
#include <sluice/io/common/source.hpp>

namespace sluice::io {

/// A .pvd, .vtm, .vtpc, .vthb or .pvt* file.
std::unique_ptr<Source> open_xml_collection(const InputFile& file);

/// ParaView's list of files and times, such as flow.vtk.series.
std::unique_ptr<Source> open_json_series(const InputFile& file);

/// The files whose names have a number where the pattern's has a *, and those numbers, ascending.
std::vector<std::pair<double, std::filesystem::path>> numbered_files(
    const std::filesystem::path& pattern);

/// Those files as a series, whose times are the numbers.
std::unique_ptr<Source> open_numbered_series(const std::filesystem::path& pattern);

/// Writes the tree to `index`, which is to become the .vtm file `path`, and its datasets into a
/// folder named after that.
void write_vtm(OutputFiles& files, OutputFile& index, const std::filesystem::path& path,
               const Block& tree, const WriteOptions& options);

/// A .pvd file, whose steps go into a folder named after it as they come.
class PvdWriter {
 public:
  PvdWriter(OutputFiles& files, std::filesystem::path path, const WriteOptions& options)
      : files_(files), path_(std::move(path)), options_(options) {}

  void add(const Block& data, double time);
  void finish(OutputFile& index) const;

 private:
  OutputFiles& files_;
  std::filesystem::path path_;
  const WriteOptions& options_;
  std::size_t steps_ = 0;
  std::string entries_;
};

}  // namespace sluice::io
