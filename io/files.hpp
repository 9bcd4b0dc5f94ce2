#pragma once

#include <sluice/data/blocks.hpp>
#include <sluice/data/field_choice.hpp>
#include <sluice/data/table.hpp>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace sluice {

/// Takes a remark for the user, such as what a format left out.
using NoteSink = std::function<void(const std::string&)>;

class Division;
class PieceSink;

struct ReadOptions {
  std::size_t step = 0;
  /// The point and cell fields to decode. An empty name among them stands for the default field
  /// (see choose_field). If a name is in no block, every field is read, so that whoever wanted it
  /// can list the choices.
  FieldNames fields;
  NoteSink note;
  /// Makes one mesh without ghosts of a file's pieces, if ghosts or global ids say how they meet.
  bool welds = false;
};

/// An open file, or series of files. Several threads may read steps at once.
class Reader {
 public:
  virtual ~Reader() = default;

  /// The time of each step, ascending; empty if the data is not a series.
  virtual std::vector<double> times() const = 0;
  /// Every file that a step is read from, as far as can be told without reading the data.
  virtual std::vector<std::filesystem::path> files(std::size_t step) const = 0;
  /// One step, validated. Throws Error with the file, the place and the cause.
  virtual Block read(const ReadOptions& options) const = 0;
  /// The same step piece by piece; null if the file can only be read whole.
  virtual std::shared_ptr<Division> divide(const ReadOptions& options) const = 0;
};

/// Opens a file by its content, reading no arrays yet. Throws Error.
std::unique_ptr<Reader> open_reader(const std::filesystem::path& path);

enum class Encoding : std::uint8_t { compressed, binary, ascii };

struct WriteOptions {
  /// No value for the format's most compact.
  std::optional<Encoding> encoding;
  /// Files that must not be replaced: the run's own inputs.
  std::vector<std::filesystem::path> inputs;
  NoteSink note;
  /// Whether more than one step will come, which has to be known if they come in pieces.
  bool is_series = false;
};

/// What a format can hold.
struct OutputFormat {
  bool holds_meshes = false;
  bool holds_tables = false;
  bool holds_series = false;
};

/// By the path's extension. Throws UsageError with the valid ones.
OutputFormat output_format(const std::filesystem::path& path);

/// Takes one step, or each step of a series in order. Nothing appears under the path, and nothing
/// there is replaced, until commit; a writer that is destroyed before that leaves no file.
class Writer {
 public:
  virtual ~Writer() = default;

  virtual void write(const Block& data, std::optional<double> time) = 0;
  virtual void write(const Table& table, std::optional<double> time) = 0;
  /// Null unless the format can take a step in pieces.
  virtual PieceSink* in_pieces() = 0;
  virtual void commit() = 0;
};

/// Throws Error at once if the path cannot be written, or is one of the inputs.
std::unique_ptr<Writer> open_writer(const std::filesystem::path& path,
                                    const WriteOptions& options = {});

/// Removes what every writer of the process has not committed, and makes them fail from now on. For
/// a program that is about to exit without unwinding. Any thread may call it, but no signal
/// handler.
void abandon_drafts();

}  // namespace sluice
