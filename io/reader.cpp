#include <sluice/io/common/messages.hpp>
#include <sluice/io/common/source.hpp>

namespace sluice {
namespace {

namespace fs = std::filesystem;

bool has_field(const Block& tree, const std::string& name) {
  const FieldNames wanted{std::set{name}};
  for (const Dataset* dataset : tree.leaves()) {
    for (const Association association : {Association::point, Association::cell}) {
      for (const Field& field : dataset->fields(association)) {
        const bool is_other_ghost = field.name == ghost::field_name && !name.ends_with(field.name);
        if (wanted.contains(association, field.name) && !is_other_ghost) return true;
      }
    }
  }
  return false;
}

bool lacks_a_field(const Block& tree, const FieldNames& fields) {
  return fields.names && std::ranges::any_of(*fields.names, [&](const std::string& name) {
           return !name.empty() && !has_field(tree, name);
         });
}

class FileReader final : public Reader {
 public:
  explicit FileReader(fs::path path)
      : path_(std::move(path)), source_(io::open_source(path_)), times_(source_->times()) {}

  std::vector<double> times() const override { return times_; }

  std::vector<fs::path> files(std::size_t step) const override {
    return io::in_file(path_, [&] {
      check_step(step);
      std::vector<fs::path> files = source_->parts(step, {});
      if (fs::exists(path_)) files.insert(files.begin(), path_);
      return files;
    });
  }

  Block read(const ReadOptions& options) const override {
    std::vector<std::string> notes;
    std::set<std::string> seen;
    const auto collect = [&](const std::string& note) {
      if (seen.insert(note).second) notes.push_back(note);
    };
    Block tree = io::in_file(path_, [&] {
      check_step(options.step);
      Block found = source_->read({options.step, options.fields, collect, options.welds}, {});
      if (!lacks_a_field(found, options.fields)) return found;
      found = {};
      return source_->read({options.step, FieldNames::all(), collect, options.welds}, {});
    });
    for (const std::string& note : notes) io::remark(options.note, path_.native() + ": " + note);
    return tree;
  }

  std::shared_ptr<Division> divide(const ReadOptions& options) const override {
    return io::in_file(path_, [&] {
      check_step(options.step);
      return source_->divide(options, {});
    });
  }

 private:
  void check_step(std::size_t step) const {
    const std::size_t last = std::max<std::size_t>(times_.size(), 1) - 1;
    if (step > last) io::fail("there is no step {}; the steps are 0 to {}", step, last);
  }

  fs::path path_;
  std::unique_ptr<io::Source> source_;
  std::vector<double> times_;
};

}  // namespace

std::unique_ptr<Reader> open_reader(const fs::path& path) {
  return io::in_file(path, [&] { return std::make_unique<FileReader>(path); });
}

}  // namespace sluice
