#include <sluice/dataflow/declare.hpp>
#include <sluice/io/files.hpp>

namespace sluice {
namespace {

struct Options {
  std::string path;
};

class FileSource final : public Source {
 public:
  explicit FileSource(const std::string& path) : reader_(open_reader(path)) {}

  std::vector<double> times() const override { return reader_->times(); }

  std::vector<std::filesystem::path> files(std::size_t step) const override {
    return reader_->files(step);
  }

  Block read(const ReadRequest& request) const override {
    return reader_->read({request.step, request.fields, request.note, request.welds});
  }

  std::shared_ptr<Division> divide(const ReadRequest& request) const override {
    return reader_->divide({request.step, request.fields, request.note, request.welds});
  }

 private:
  std::unique_ptr<Reader> reader_;
};

std::shared_ptr<const Source> open(const Options& options) {
  return std::make_shared<FileSource>(options.path);
}

const Registration node = Declare<Options>("read", "Reads a file, or a series of files")
                              .input_path(&Options::path, "The file to read")
                              .reads(open);

}  // namespace
}  // namespace sluice
