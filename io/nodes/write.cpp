#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/declare.hpp>
#include <sluice/io/files.hpp>

#include <fmt/format.h>

namespace sluice {
namespace {

struct Options {
  std::string path;
  std::optional<Encoding> encoding;
};

class FileSink final : public Sink {
 public:
  FileSink(const Options& options, const SinkContext& context)
      : writer_(open_writer(options.path,
                            {options.encoding, context.inputs, context.note, context.is_series})),
        is_series_(context.is_series),
        keeps_time_(output_format(options.path).holds_series) {}

  void take(const Data& data, std::optional<double> time) override {
    // A single step is an ordinary table, with no column of times.
    if (!keeps_time_ || (!is_series_ && type_of(data) == PortType::table)) time.reset();
    std::visit([&](const auto& content) { writer_->write(content, time); }, data);
  }

  PieceSink* in_pieces() override { return writer_->in_pieces(); }
  void commit() override { writer_->commit(); }

 private:
  std::unique_ptr<Writer> writer_;
  bool is_series_;
  bool keeps_time_;
};

void check(const Options& options) {
  output_format(options.path);
}

void check_input(const Options& options, PortType type) {
  const OutputFormat format = output_format(options.path);
  if (type == PortType::mesh ? format.holds_meshes : format.holds_tables) return;
  throw UsageError(fmt::format("the path {} cannot hold a {}; {}", options.path, name_of(type),
                               type == PortType::mesh ? "any mesh can be written as .vtu"
                                                      : "tables are written as .csv or .json"));
}

std::unique_ptr<Sink> open(const Options& options, const SinkContext& context) {
  if (context.is_series && !output_format(options.path).holds_series) {
    throw UsageError(
        fmt::format("{} holds one step, and the data is a series; pick one with --step or --time, "
                    "or write .pvd or .vtkhdf",
                    options.path));
  }
  return std::make_unique<FileSink>(options, context);
}

const Registration node =
    Declare<Options>("write", "Writes a mesh or a table, once the whole run has succeeded")
        .output_path(&Options::path, "The file to write, whose extension picks the format")
        .choice("encoding", &Options::encoding, {"compressed", "binary", "ascii"},
                "How arrays are stored; by default the format's most compact")
        .checked_by(check)
        .writes(open, check_input);

}  // namespace
}  // namespace sluice
