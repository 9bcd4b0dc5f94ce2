// Reading and writing beside VTK at its default settings. Both read the file that VTK wrote.

#include <sluice/algorithms/error.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/filters/contour.hpp>
#include <sluice/filters/generate.hpp>
#include <sluice/io/files.hpp>
#include <sluice/io/vtk/bridge.hpp>

#include "harness.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vtkDataSet.h>
#include <vtkDataSetReader.h>
#include <vtkDataSetWriter.h>
#include <vtkSMPTools.h>
#include <vtkXMLDataSetWriter.h>
#include <vtkXMLGenericDataObjectReader.h>

#include <fstream>
#include <random>

namespace sluice::bench {
namespace {

namespace fs = std::filesystem;

/// Like a scan: smooth shapes under noise, which compresses badly.
Dataset noisy_scan(Id size) {
  Dataset image = generate({.size = {size}});
  const auto smooth = image.point_fields[0].values.as<float>();
  Array<std::int16_t> samples(smooth.size());
  std::minstd_rand random;
  std::ranges::transform(smooth.host(), samples.write(cpu()), [&](float value) {
    return static_cast<std::int16_t>(600 * value + static_cast<float>(random() % 64));
  });
  image.point_fields[0].values = samples;
  return image;
}

/// With the 64-bit ids that VTK's own filters make.
Dataset with_wide_ids(Dataset dataset) {
  Cells& cells = std::get<Mesh>(dataset.geometry).cells;
  cells.connectivity = converted(cells.connectivity, ValueType::int64);
  return dataset;
}

Dataset scan() {
  return noisy_scan(384);
}

Dataset small_scan() {
  return noisy_scan(48);
}

Dataset tetrahedra() {
  return with_wide_ids(generate({.size = {104}, .cells = GeneratedCells::tetrahedra}));
}

Dataset triangles() {
  return with_wide_ids(
      contour(generate({.size = {512}}), {.values = {0.1}, .carry = FieldNames::none()}));
}

struct FileKind {
  std::string name;
  std::string file;
  Dataset (*make)();
  Encoding encoding;
  double read_target;
  double write_target;
};

bool write_with_vtk(vtkDataSet* data, const fs::path& path, Encoding encoding) {
  const auto write = [&](auto& writer) {
    writer->SetFileName(path.c_str());
    writer->SetInputData(data);
    return writer->Write() != 0;
  };
  if (encoding == Encoding::compressed) {
    const vtkNew<vtkXMLDataSetWriter> writer;
    return write(writer);
  }
  const vtkNew<vtkDataSetWriter> writer;
  if (encoding == Encoding::binary) writer->SetFileTypeToBinary();
  return write(writer);
}

template <class VtkReader>
vtkSmartPointer<vtkDataObject> read_with(const fs::path& path) {
  const vtkNew<VtkReader> reader;
  reader->SetFileName(path.c_str());
  reader->Update();
  return reader->GetOutputDataObject(0);
}

/// Runs a program to its end, and throws if it fails.
bool run(std::vector<std::string> words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  int status = posix_spawnp(&child, pointers[0], nullptr, nullptr, pointers.data(), environ);
  if (status == 0) waitpid(child, &status, 0);
  if (status != 0) throw Error(words[0] + " failed");
  return true;
}

double peak_bytes_of_process() {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word && word != "VmHWM:";) continue;
  status >> kibibytes;
  return 1024 * kibibytes;
}

/// What reading adds to the peak of a fresh process, over the size of the arrays that it gives.
void save_peak_ratio(const fs::path& file, const fs::path& answer) {
  const double before = peak_bytes_of_process();
  const Dataset dataset = open_reader(file)->read({}).dataset.value();
  const double added = peak_bytes_of_process() - before;
  Id bytes = 0;
  for (const Field& field : dataset.point_fields) bytes += field.values.bytes().size();
  for (const Field& field : dataset.cell_fields) bytes += field.values.bytes().size();
  if (const auto* mesh = std::get_if<Mesh>(&dataset.geometry)) {
    bytes += mesh->points.bytes().size() + mesh->cells.connectivity.bytes().size();
  }
  std::ofstream(answer) << added / static_cast<double>(bytes);
}

class FilesSuite {
 public:
  explicit FilesSuite(Suite& suite) : suite_(suite) { fs::create_directories(folder_); }
  ~FilesSuite() { fs::remove_all(folder_); }

  void time_file(const FileKind& kind) {
    Row writing{.job = "write " + kind.name, .peer = "VTK", .target_ratio = kind.write_target};
    Row reading{.job = "read " + kind.name, .peer = "VTK", .target_ratio = kind.read_target};
    if (!suite_.wants(writing.job) && !suite_.wants(reading.job)) return;
    const Dataset dataset = kind.make();
    const auto object = to_vtk(dataset);
    const fs::path theirs = folder_ / kind.file;
    // VTK takes so long that the run which makes the file to be read has to serve as its time.
    const auto start = std::chrono::steady_clock::now();
    write_with_vtk(object, theirs, kind.encoding);
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - start;
    writing.peer_milliseconds = taken.count();
    if (suite_.wants(writing.job)) time_writing(writing, dataset, theirs, kind.encoding);
    if (suite_.wants(reading.job)) time_reading(reading, theirs);
    fs::remove(theirs);
  }

  void time_job(const std::string& name, const std::string& file, Dataset (*make)(),
                const std::string& value) {
    Row row{.job = "contour job, " + name, .peer = "VTK Python script", .target_ratio = 5};
    if (!suite_.wants(row.job)) return;
    const fs::path input = folder_ / file;
    const fs::path output = folder_ / "surface.vtp";
    write_with_vtk(to_vtk(make()), input, Encoding::compressed);
    row.milliseconds = suite_.time([&] {
      return run({SLUICE_PROGRAM, "contour", input, "--values", value, "--quiet", "-o", output});
    });
    if (suite_.wants_peer()) {
      row.peer_milliseconds =
          suite_.time([&] { return run({"python", PEER_SCRIPT, input, value, output}); });
    }
    suite_.print(row);
  }

 private:
  void time_writing(Row row, const Dataset& dataset, const fs::path& theirs, Encoding encoding) {
    const fs::path ours = folder_ / ("ours" + theirs.extension().string());
    // Like VTK's, each run makes a new file, which is removed outside the timed region.
    const auto remove = [](const fs::path* path) { fs::remove(*path); };
    double size = 0;
    row.milliseconds = suite_.time([&] {
      const auto writer = open_writer(ours, {.encoding = encoding});
      writer->write(Block{.dataset = dataset}, std::nullopt);
      writer->commit();
      size = static_cast<double>(fs::file_size(ours));
      return std::shared_ptr<const fs::path>(&ours, remove);
    });
    row.remark =
        fmt::format("{:.2f}x VTK's size", size / static_cast<double>(fs::file_size(theirs)));
    suite_.print(row);
  }

  void time_reading(Row row, const fs::path& file) {
    row.milliseconds = suite_.time([&] { return open_reader(file)->read({}); });
    const auto peer = file.extension() == ".vtk" ? read_with<vtkDataSetReader>
                                                 : read_with<vtkXMLGenericDataObjectReader>;
    if (suite_.wants_peer()) row.peer_milliseconds = suite_.time([&] { return peer(file); });
    run({"/proc/self/exe", "--peak", file, folder_ / "peak"});
    double peak = 0;
    std::ifstream(folder_ / "peak") >> peak;
    row.remark = fmt::format("peak {:.2f}x the dataset", peak);
    suite_.print(row);
  }

  Suite& suite_;
  fs::path folder_ = fs::temp_directory_path() / fmt::format("sluice-bench-{}", getpid());
};

void run_jobs(Suite& suite) {
  vtkSMPTools::SetBackend("TBB");
  FilesSuite files(suite);
  files.time_file({".vti, noisy int16", "a.vti", scan, Encoding::compressed, 3, 4});
  files.time_file({".vtu, tetrahedra", "a.vtu", tetrahedra, Encoding::compressed, 3, 10});
  files.time_file({".vtp, triangles", "a.vtp", triangles, Encoding::compressed, 3, 8});
  files.time_file({".vtk, ASCII", "a.vtk", tetrahedra, Encoding::ascii, 4, 3});
  files.time_file({".vtk, binary", "a.vtk", tetrahedra, Encoding::binary, 1.5, 3});
  files.time_job("small image", "small.vti", small_scan, "60.5");
  files.time_job("large image", "large.vti", scan, "60.5");
  files.time_job("large mesh", "large.vtu", tetrahedra, "0.1");
}

}  // namespace
}  // namespace sluice::bench

int main(int argc, char** argv) {
  using namespace sluice::bench;
  const bool measures_peak = argc == 4 && std::string_view(argv[1]) == "--peak";
  Suite suite(measures_peak ? 1 : argc, argv);
  return suite.run([&] { measures_peak ? save_peak_ratio(argv[2], argv[3]) : run_jobs(suite); });
}
