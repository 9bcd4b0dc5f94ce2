#include <sluice/data/host_arrays.hpp>
#include <sluice/data/validate.hpp>
#include <sluice/io/common/field_collector.hpp>
#include <sluice/io/vtk/formats/readers.hpp>
#include <sluice/io/vtk/formats/write_hdf.hpp>

namespace sluice::io {
namespace {

namespace fs = std::filesystem;

/// Makes a dataset from VTK like one from any other reader.
void settle(Dataset& dataset, const ReadOptions& options) {
  FieldCollector fields(options);
  for (const Association association : {Association::point, Association::cell}) {
    for (const Field& field : dataset.fields(association)) fields.add(association, field);
  }
  for (const Field& field : dataset.global_fields) fields.add_global(field);
  dataset = fields.finish(dataset.geometry);
  validate(dataset);
  auto* mesh = std::get_if<Mesh>(&dataset.geometry);
  if (mesh == nullptr) return;
  Cells& cells = mesh->cells;
  const ValueType type = index_type_for(std::max(dataset.point_count(), cells.connectivity.size()));
  cells.connectivity = converted(cells.connectivity, type);
  if (!cells.is_uniform()) cells.offsets = converted(cells.offsets, type);
}

class VtkSource final : public Source {
 public:
  VtkSource(VtkFormat format, std::vector<fs::path> files)
      : format_(format), files_(std::move(files)) {}

  std::vector<double> times() const override {
    if (is_scan() || format_ == VtkFormat::obj) return {};
    std::vector<double> times = mesh_times(format_, files_[0]);
    // Solvers give even a lone mesh a time.
    if (times.size() == 1) times.clear();
    return times;
  }

  std::vector<fs::path> parts(std::size_t /*step*/, const Nesting& /*nesting*/) const override {
    return files_.size() > 1 ? files_ : std::vector<fs::path>();
  }

  Block read(const ReadOptions& options, const Nesting& /*nesting*/) const override {
    Block tree = is_scan() ? Block{.dataset = read_scan(format_, files_)}
                           : read_mesh(format_, files_[0], options);
    for (Dataset* dataset : tree.leaves()) settle(*dataset, options);
    return tree;
  }

 private:
  bool is_scan() const {
    return format_ == VtkFormat::nifti || format_ == VtkFormat::tiff || format_ == VtkFormat::dicom;
  }

  VtkFormat format_;
  std::vector<fs::path> files_;
};

class Module final : public VtkModule {
 public:
  std::unique_ptr<Source> open(VtkFormat format, std::vector<fs::path> files) const override {
    return std::make_unique<VtkSource>(format, std::move(files));
  }

  std::unique_ptr<HdfWriter> create_hdf(const fs::path& path,
                                        const WriteOptions& options) const override {
    return create_hdf_writer(path, options);
  }
};

}  // namespace
}  // namespace sluice::io

const sluice::io::VtkModule* sluice_vtk_module() {
  static const sluice::io::Module module;
  return &module;
}
