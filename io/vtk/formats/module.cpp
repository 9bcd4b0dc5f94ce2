#include <sluice/io/vtk/formats/read_hdf.hpp>
#include <sluice/io/vtk/formats/write_hdf.hpp>

namespace sluice::io {
namespace {

class Module final : public VtkModule {
 public:
  std::unique_ptr<Source> open_hdf(const std::filesystem::path& path) const override {
    return open_hdf_source(path);
  }

  std::unique_ptr<HdfWriter> create_hdf(const std::filesystem::path& path,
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
