#include <sluice/algorithms/memory_limit.hpp>
#include <sluice/io/common/pieces.hpp>
#include <sluice/io/vtk/bridge.hpp>
#include <sluice/io/vtk/formats/read_hdf.hpp>
#include <sluice/io/vtk/formats/session.hpp>
#include <sluice/io/vtk/formats/settle.hpp>

#include <vtkDataArraySelection.h>
#include <vtkHDFReader.h>

namespace sluice::io {
namespace {

namespace fs = std::filesystem;

/// The cache takes the arrays of one block for those of an earlier one, and then leaves them out.
struct UncachedHdfReader final : vtkHDFReader {
  static UncachedHdfReader* New() {
    auto* reader = new UncachedHdfReader;
    reader->InitializeObjectBase();
    reader->UseCache = false;
    return reader;
  }
};

Block read_with_vtk(const fs::path& path, const ReadOptions& options) {
  VtkSession session(Warnings::remark, options.note);
  const vtkNew<UncachedHdfReader> reader;
  reader->SetFileName(path.c_str());
  const std::vector<double> times = session.inform(reader);
  select(reader->GetPointDataArraySelection(), Association::point, options.fields);
  select(reader->GetCellDataArraySelection(), Association::cell, options.fields);
  // It does not list the global fields of blocks.
  reader->GetFieldDataArraySelection()->SetUnknownArraySetting(1);
  // Or it repeats only part of its first pass, and forgets that blocks have steps.
  reader->Modified();
  if (times.empty()) return block_from_vtk(session.update(reader), Lending::frozen);
  Block tree = block_from_vtk(session.update(reader, times.at(options.step)), Lending::frozen);
  for (Dataset* leaf : tree.leaves()) {
    // The reader adds this, which the file does not hold.
    std::erase_if(leaf->global_fields, [](const Field& field) { return field.name == "Time"; });
  }
  return tree;
}

class HdfSource final : public Source {
 public:
  explicit HdfSource(fs::path path) : path_(std::move(path)) {}

  std::vector<double> times() const override {
    VtkSession session(Warnings::remark);
    const vtkNew<UncachedHdfReader> reader;
    reader->SetFileName(path_.c_str());
    std::vector<double> times = session.inform(reader);
    if (times.size() == 1) times.clear();
    return times;
  }

  Block read(const ReadOptions& options, const Nesting& nesting) const override {
    std::optional<Block> mesh = read_hdf_mesh({path_}, options);
    // What VTK allocates is out of the engine's sight.
    if (const auto pieces = mesh ? nullptr : divide(options, nesting)) {
      check_host_room(pieces->bytes({0, pieces->units()}));
    }
    Block tree = mesh ? std::move(*mesh) : read_with_vtk(path_, options);
    for (Dataset* dataset : tree.leaves()) settle(*dataset, options);
    if (!mesh || tree.dataset || !options.welds) return tree;
    const std::optional<HdfParts> parts = describe_hdf_mesh({path_}, options);
    if (!parts || !parts->tell_of_neighbours) return tree;
    return {.dataset = join_stored_meshes(take_leaves(std::move(tree)), options)};
  }

  std::optional<GridFile> open_grid(const ReadOptions& options) const override {
    return open_hdf_image({path_}, options);
  }

  std::shared_ptr<Division> divide(const ReadOptions& options,
                                   const Nesting& nesting) const override {
    const std::shared_ptr<Division> slabs = Source::divide(options, nesting);
    return slabs != nullptr ? slabs : divide_hdf(path_, options);
  }

 private:
  fs::path path_;
};

}  // namespace

std::unique_ptr<Source> open_hdf_source(const fs::path& path) {
  return std::make_unique<HdfSource>(path);
}

}  // namespace sluice::io
